// A layer of aes_sbox in which each output is one 4-input LUT. It keeps its hierarchy because
// synthesis otherwise merges it with the XORs on either side, into more LUTs.
(* keep_hierarchy *)
module aes_sbox_norm_terms #(
    parameter int BYTES = 1
) (
    input  aes_sbox_pkg::tower_t [BYTES-1:0] tower_i,
    output aes_sbox_pkg::split_t [BYTES-1:0] terms_o
);
  for (genvar i = 0; i < BYTES; i++) begin : gen_byte
    assign terms_o[i] = aes_sbox_pkg::norm_terms(tower_i[i].a, tower_i[i].b);
  end
endmodule
