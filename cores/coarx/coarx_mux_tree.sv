// coarx_mux for 6-input LUTs. Synthesis maps it alone, and never merges it with its neighbours.
(* keep_hierarchy *)
module coarx_mux_tree #(
    parameter int INPUTS = 4
) (
    input  coarx_pkg::word_t [        INPUTS-1:0] words_i,
    input  logic             [$clog2(INPUTS)-1:0] select_i,
    output coarx_pkg::word_t                      word_o
);
  assign word_o = words_i[select_i];
endmodule
