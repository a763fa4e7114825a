// Threefish-512's round ROW, or ROW + 4 with upper_i. The choice of rotation shares the XOR's LUT.
//
// It keeps its hierarchy, or synthesis would merge its adders with the subkey's into larger ones.
(* keep_hierarchy *)
module skein512_round
  import skein512_pkg::*;
#(
    parameter int ROW = 0
) (
    input  logic   upper_i,
    input  block_t state_i,
    output block_t state_o
);
  block_t mixed;

  for (genvar j = 0; j < 4; j++) begin : gen_mix
    long_t odd, sum, rotated;

    assign odd = state_i[2*j+1];
    assign sum = state_i[2*j] + odd;
    assign rotated = upper_i ? rotl(odd, Rotations[ROW+4][j]) : rotl(odd, Rotations[ROW][j]);
    assign mixed[2*j+:2] = {rotated ^ sum, sum};
  end

  for (genvar i = 0; i < 8; i++) begin : gen_permutation
    assign state_o[i] = mixed[Permutation[i]];
  end
endmodule
