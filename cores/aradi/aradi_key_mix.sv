// The maps M0 and M1 of a key step, on PAIRS pairs of words. Combinational.
//
// The input is the XOR of SOURCES vectors. Callers hold all but one at zero with their registers'
// synchronous resets, which makes a multiplexer that needs no select inputs: with three sources a
// pair of bits takes three 4-input LUTs, or two 6-input ones.
module aradi_key_mix
  import aradi_pkg::*;
#(
    parameter int SOURCES = 1,
    parameter int PAIRS   = 4
) (
    input  word_t [SOURCES-1:0][2*PAIRS-1:0] sources_i,
    output word_t [2*PAIRS-1:0]              mixed_o
);
  word_t [SOURCES-1:0][PAIRS-1:0] x_rotated, y, y_rotated;
  word_t [PAIRS-1:0] x_mixed, y_mixed;

  for (genvar j = 0; j < PAIRS; j++) begin : g_pair
    for (genvar s = 0; s < SOURCES; s++) begin : g_source
      assign x_rotated[s][j] = rotate32(sources_i[s][2*j], mix_p(j));
      assign y[s][j] = sources_i[s][2*j+1];
      assign y_rotated[s][j] = rotate32(y[s][j], mix_q(j));
    end
    assign mixed_o[2*j+:2] = {y_mixed[j], x_mixed[j]};
  end

  aradi_xor #(.TERMS(2 * SOURCES), .WIDTH(32 * PAIRS)) u_x (
      .terms_i({x_rotated, y}),
      .sum_o  (x_mixed)
  );
  aradi_xor #(.TERMS(SOURCES + 1), .WIDTH(32 * PAIRS)) u_y (
      .terms_i({y_rotated, x_mixed}),
      .sum_o  (y_mixed)
  );
endmodule
