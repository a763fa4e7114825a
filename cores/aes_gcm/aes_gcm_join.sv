// One level of Karatsuba's method, undone: the products of the low halves, the high halves and the
// sums become the product of two BITS-bit factors. Every bit is at most one 4-input LUT.
(* keep_hierarchy *)
module aes_gcm_join #(
    parameter int BITS  = 128,
    parameter int COUNT = 1
) (
    input  logic [3*COUNT-1:0][  BITS-2:0] parts_i,
    output logic [  COUNT-1:0][2*BITS-2:0] products_o
);
  for (genvar i = 0; i < COUNT; i++) begin : gen_product
    logic [BITS-2:0] low, high, sums;

    assign {sums, high, low} = parts_i[3*i+:3];
    assign products_o[i] = {high, 1'b0, low} ^ {(BITS / 2)'(0), sums ^ high ^ low, (BITS / 2)'(0)};
  end
endmodule
