// An AES round or its inverse, as each block chooses, with its key. The outputs follow state_i
// after two enabled clock edges. inverse_i[n] is the choice of the block that has passed n of them.
//
// Both ways use the plain round keys: an inverse round adds its key before it mixes, and a forward
// round afterwards.
module aes_two_way_round #(
    parameter bit MIXES      = 1'b1,  // otherwise state_o is unmixed_o
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic       clk_i,
    input logic       enable_i,
    input logic [2:0] inverse_i,

    input  aes_pkg::block_t state_i,
    input  aes_pkg::block_t inverse_key_i,  // for the block that has passed one edge
    input  aes_pkg::block_t forward_key_i,  // for the one that has passed two; zero if it is inverse
    output aes_pkg::block_t state_o,
    output aes_pkg::block_t unmixed_o       // for the final round
);
  import aes_pkg::*;

  block_t substituted, substituted_q;

  aes_two_way_sbox #(
      .SBOX_TABLE(SBOX_TABLE)
  ) u_sbox (
      .clk_i,
      .enable_i,
      .inverse_i (inverse_i[1:0]),
      .forward_i (shift_rows(state_i)),
      .backward_i(unshift_rows(state_i)),
      .key_i     (inverse_key_i),
      .data_o    (substituted)
  );

  always_ff @(posedge clk_i) begin
    if (enable_i) substituted_q <= substituted;
  end
  assign unmixed_o = substituted_q ^ forward_key_i;

  if (MIXES) begin : gen_mixed
    block_t prepared;

    aes_two_way_premix u_premix (
        .inverse_i(inverse_i[2]),
        .state_i  (substituted_q),
        .state_o  (prepared)
    );

    aes_mix_key #(
        .WIDE_LUTS(SBOX_TABLE)
    ) u_mix (
        .state_i(prepared),
        .key_i  (forward_key_i),
        .state_o
    );
  end else begin : gen_unmixed
    logic unused_inverse;

    assign unused_inverse = inverse_i[2];
    assign state_o = unmixed_o;
  end
endmodule
