// MixColumns and AddRoundKey. Neighbouring rows share three of their five terms, which leaves
// four inputs for each output bit. With WIDE_LUTS, a bit that has only six inputs in all shares none.
(* keep_hierarchy *)
module aes_mix_key #(
    parameter int COLUMNS   = 4,
    parameter bit WIDE_LUTS = 1'b0
) (
    input  aes_pkg::word_t [COLUMNS-1:0] state_i,
    input  aes_pkg::word_t [COLUMNS-1:0] key_i,
    output aes_pkg::word_t [COLUMNS-1:0] state_o
);
  import aes_pkg::*;

  // Doubling is a rotation, but for three bits.
  localparam logic [7:0] Shared = WIDE_LUTS ? 8'h1A : 8'hFF;

  word_t [COLUMNS-1:0] terms;

  aes_mix_terms #(
      .COLUMNS(COLUMNS),
      .USED   (WIDE_LUTS ? {2{8'h00, Shared}} : '1)
  ) u_terms (
      .state_i,
      .terms_o(terms)
  );

  for (genvar column = 0; column < COLUMNS; column++) begin : gen_column
    logic [7:0] a, b, c, d, twice_a, twice_c, upper, lower;

    assign {a, b, c, d} = state_i[column];
    assign twice_a = WIDE_LUTS ? xtime(a) : terms[column][3];
    assign twice_c = WIDE_LUTS ? xtime(c) : terms[column][1];
    assign upper = terms[column][2] & Shared | (xtime(b) ^ c ^ d) & ~Shared;
    assign lower = terms[column][0] & Shared | (xtime(d) ^ a ^ b) & ~Shared;
    assign state_o[column] = {upper, upper, lower, lower} ^ key_i[column] ^
        ({twice_a, twice_c, twice_c, twice_a} ^ {b, a, d, c});
  end
endmodule
