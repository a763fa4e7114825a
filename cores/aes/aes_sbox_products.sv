// The layer of aes_sbox that multiplies both coefficients by the norm's inverse. Each output is
// one 4-input LUT, and it keeps its hierarchy for the same reason as aes_sbox_norm_terms.
(* keep_hierarchy *)
module aes_sbox_products #(
    parameter int BYTES = 1
) (
    input  aes_sbox_pkg::tower_t [BYTES-1:0] tower_i,
    input  aes_sbox_pkg::split_t [BYTES-1:0] factor_i,
    output aes_sbox_pkg::tower_t [BYTES-1:0] products_o
);
  import aes_sbox_pkg::*;

  for (genvar i = 0; i < BYTES; i++) begin : gen_byte
    assign products_o[i].a = partial_products(tower_i[i].a, factor_i[i]);
    assign products_o[i].b = partial_products(tower_i[i].b, factor_i[i]);
  end
endmodule
