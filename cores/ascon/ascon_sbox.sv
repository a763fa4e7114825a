// Ascon's S-box on all 64 columns, in two layers of three 4-input LUTs a column.
(* keep_hierarchy *)
module ascon_sbox (
    input  ascon_pkg::state_t x_i,
    output ascon_pkg::state_t y_o
);
  ascon_pkg::word_t y2, y4, ends;

  ascon_sbox_front u_front (
      .x_i,
      .y2_o  (y2),
      .y4_o  (y4),
      .ends_o(ends)
  );

  assign y_o[0] = y4 ^ ends ^ (x_i[2] & ~x_i[1]);
  assign y_o[1] = ends ^ ((x_i[1] ^ x_i[2]) | (x_i[1] ^ x_i[3]));
  assign y_o[2] = y2;
  assign y_o[3] = ~y2 ^ (x_i[4] & ~x_i[3]) ^ (x_i[0] | (x_i[3] ^ x_i[4]));
  assign y_o[4] = y4;
endmodule
