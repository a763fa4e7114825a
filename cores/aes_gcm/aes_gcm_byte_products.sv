// COUNT carry-less products of two bytes, by long multiplication. Below a byte, another level of
// Karatsuba's method costs more LUTs than it saves.
(* keep_hierarchy *)
module aes_gcm_byte_products #(
    parameter int COUNT = 1
) (
    input  logic [COUNT-1:0][ 7:0] a_i,
    input  logic [COUNT-1:0][ 7:0] b_i,
    output logic [COUNT-1:0][14:0] products_o
);
  for (genvar i = 0; i < COUNT; i++) begin : gen_product
    for (genvar degree = 0; degree < 15; degree++) begin : gen_degree
      localparam int First = degree < 8 ? 0 : degree - 7;
      localparam int Terms = degree < 8 ? degree + 1 : 15 - degree;

      logic [Terms-1:0] terms;

      for (genvar t = 0; t < Terms; t++) begin : gen_term
        assign terms[t] = a_i[i][First+t] & b_i[i][degree-First-t];
      end
      assign products_o[i][degree] = ^terms;
    end
  end
endmodule
