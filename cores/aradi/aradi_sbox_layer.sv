// The 32 S-boxes: one 4-input LUT for each output bit.
//
// The module keeps its hierarchy. Flattened into the XORs around it, it maps to a quarter more
// LUTs and a slower clock.
(* keep_hierarchy *)
module aradi_sbox_layer (
    input  aradi_pkg::block_t block_i,
    output aradi_pkg::block_t block_o
);
  assign block_o = aradi_pkg::sbox_layer(block_i);
endmodule
