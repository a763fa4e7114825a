// The first of arx_mux4's two LUTs a bit: the chosen word if it is one of the lower two, and
// otherwise the low bit of the choice. It keeps its hierarchy, or synthesis would undo the trick.
(* keep_hierarchy *)
module arx_mux4_front (
    input  arx_pkg::word_t [1:0] words_i,
    input  logic           [1:0] select_i,
    output arx_pkg::word_t       word_o
);
  assign word_o = select_i[1] ? {32{select_i[0]}} : words_i[select_i[0]];
endmodule
