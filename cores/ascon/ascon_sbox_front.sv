// The first of ascon_sbox's two layers: the two outputs that depend on only four inputs, and one
// sum. It keeps its hierarchy so that synthesis builds the second layer on these.
(* keep_hierarchy *)
module ascon_sbox_front (
    input  ascon_pkg::state_t x_i,
    output ascon_pkg::word_t  y2_o,
    output ascon_pkg::word_t  y4_o,
    output ascon_pkg::word_t  ends_o  // x0 + x4
);
  assign ends_o = x_i[0] ^ x_i[4];
  assign y2_o   = ~(x_i[1] ^ x_i[2] ^ (x_i[4] & ~x_i[3]));
  assign y4_o   = x_i[3] ^ x_i[4] ^ (x_i[1] & ~ends_o);
endmodule
