// The XOR of TERMS vectors.
//
// The module keeps its hierarchy, so each bit maps to its own small tree of LUTs, and the sum
// is shared by its readers instead of being copied into each.
(* keep_hierarchy *)
module aradi_xor #(
    parameter int TERMS = 2,
    parameter int WIDTH = 128
) (
    input  logic [TERMS-1:0][WIDTH-1:0] terms_i,
    output logic [WIDTH-1:0]            sum_o
);
  // A reduction gives synthesis a balanced tree. A chain of XORs maps to more LUTs.
  for (genvar b = 0; b < WIDTH; b++) begin : g_bit
    logic [TERMS-1:0] column;
    always_comb for (int i = 0; i < TERMS; i++) column[i] = terms_i[i][b];
    assign sum_o[b] = ^column;
  end
endmodule
