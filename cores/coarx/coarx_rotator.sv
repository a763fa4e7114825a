// Rotates right by 0 to 63 bits. If narrow, each half rotates by itself, or shifts if the
// amount's top bit is set.
//
// Both halves always rotate by themselves. A wide rotation then exchanges the bits that wrapped
// round, and a shift clears them, so the three modes share every stage. With 4-input LUTs, that
// choice is made together with the rotation by whole bytes, which leaves four LUTs in all.
module coarx_rotator #(
    parameter bit LUT4 = 1'b0
) (
    input  coarx_pkg::word_t       word_i,
    input  logic             [5:0] amount_i,
    input  logic                   narrow_i,
    output coarx_pkg::word_t       word_o
);
  import coarx_pkg::*;

  localparam int FineBits = LUT4 ? 3 : 2;
  localparam int FineSteps = 2 ** FineBits;
  localparam int CoarseSteps = 32 / FineSteps;

  function automatic word_t rotate_halves(word_t word, int bits);
    return {32'({2{word[63:32]}} >> bits), 32'({2{word[31:0]}} >> bits)};
  endfunction

  function automatic word_t [1:0] straight_and_exchanged(word_t word);
    return {word, word[31:0], word[63:32]};
  endfunction

  function automatic word_t [1:0] masks_of(logic [5:0] amount, logic narrow);
    logic [31:0] wrapped, exchange, keep;
    wrapped = ~(32'hFFFF_FFFF >> amount[4:0]);
    exchange = narrow ? '0 : wrapped ^ {32{amount[5]}};
    keep = narrow ? ~(wrapped & {32{amount[5]}}) : ~exchange;
    return {{2{keep}}, {2{exchange}}};
  endfunction

  word_t [FineSteps-1:0] fine_choices;
  word_t [CoarseSteps-1:0] coarse_choices;
  word_t fine;

  always_comb for (int n = 0; n < FineSteps; n++) fine_choices[n] = rotate_halves(word_i, n);
  always_comb for (int n = 0; n < CoarseSteps; n++) coarse_choices[n] = rotate_halves(fine, FineSteps * n);

  coarx_mux #(.INPUTS(FineSteps), .LUT4(LUT4), .SHALLOW(1'b1)) u_fine (
      .words_i(fine_choices), .select_i(amount_i[FineBits-1:0]), .word_o(fine)
  );

  if (LUT4) begin : gen_together
    word_t [3:0][1:0] words, masks;
    word_t [3:0] pairs;

    for (genvar n = 0; n < 4; n++) begin : gen_step
      assign words[n] = straight_and_exchanged(coarse_choices[n]);
      assign masks[n] = amount_i[4:3] == n ? masks_of({amount_i[5], 2'(n), amount_i[2:0]}, narrow_i) : '0;
    end

    coarx_masked_pairs #(.PAIRS(4)) u_coarse (.words_i(words), .masks_i(masks), .words_o(pairs));

    assign word_o = pairs[0] | pairs[1] | pairs[2] | pairs[3];
  end else begin : gen_in_turn
    word_t halves;

    coarx_mux #(.INPUTS(CoarseSteps)) u_coarse (
        .words_i(coarse_choices), .select_i(amount_i[4:FineBits]), .word_o(halves)
    );
    coarx_masked_pairs u_exchange (
        .words_i(straight_and_exchanged(halves)),
        .masks_i(masks_of(amount_i, narrow_i)),
        .words_o(word_o)
    );
  end
endmodule
