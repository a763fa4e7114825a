// The XOR of TERMS vectors.
//
// The module keeps its hierarchy, so each bit maps to the smallest tree of LUTs for that many
// inputs, and the sum is shared by its readers instead of being copied into each.
(* keep_hierarchy *)
module aradi_xor #(
    parameter int TERMS = 2,
    parameter int WIDTH = 128
) (
    input  logic [TERMS-1:0][WIDTH-1:0] terms_i,
    output logic [WIDTH-1:0]            sum_o
);
  always_comb begin
    sum_o = '0;
    for (int i = 0; i < TERMS; i++) sum_o ^= terms_i[i];
  end
endmodule
