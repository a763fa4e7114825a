// One of four words, in two 4-input LUTs a bit where a tree of multiplexers takes three.
module arx_mux4 (
    input  arx_pkg::word_t [3:0] words_i,
    input  logic           [1:0] select_i,
    output arx_pkg::word_t       word_o
);
  arx_pkg::word_t front;

  arx_mux4_front u_front (
      .words_i(words_i[1:0]),
      .select_i,
      .word_o (front)
  );

  assign word_o = select_i[1] ? front & words_i[3] | ~front & words_i[2] : front;
endmodule
