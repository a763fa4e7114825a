// The masks of one side of the cipher, a word at a time: factor_i times a base that restart_i
// sets to L / 2, and that doubles with each block.
module elmd_mask #(
    parameter int W = 32
) (
    input  logic              clk_i,
    input  logic [127:0]      subkey_i,
    input  logic              restart_i,
    input  logic              step_i,
    input  elmd_pkg::factor_t factor_i,
    output logic [W-1:0]      mask_o
);
  logic [3:0][W-1:0] multiples;
  logic unused_last;

  elmd_field_register #(
      .W(W)
  ) u_base (
      .clk_i,
      .load_i     (restart_i),
      .value_i    (elmd_pkg::halve(subkey_i)),
      .step_i,
      .word_i     (multiples[1]),
      .multiples_o(multiples),
      .last_o     (unused_last)
  );

  always_comb begin
    mask_o = '0;
    for (int n = 0; n < 4; n++) mask_o ^= multiples[n] & {W{factor_i[n]}};
  end
endmodule
