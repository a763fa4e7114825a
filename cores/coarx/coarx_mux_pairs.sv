// The stages of coarx_mux's chain, side by side. They are joined outside this module, so that
// synthesis sees functions of four inputs and nothing to restructure.
(* keep_hierarchy *)
module coarx_mux_pairs #(
    parameter int PAIRS = 2
) (
    input  coarx_pkg::word_t [2*PAIRS-1:0] words_i,
    input  logic             [  PAIRS-1:0] chosen_i,
    input  coarx_pkg::word_t [  PAIRS-1:0] chain_i,
    /* verilator lint_off UNOPTFLAT */
    output coarx_pkg::word_t [  PAIRS-1:0] chain_o
    /* verilator lint_on UNOPTFLAT */
);
  for (genvar n = 0; n < PAIRS; n++) begin : gen_pair
    assign chain_o[n] = chosen_i[n] ? chain_i[n] & words_i[2*n+1] | ~chain_i[n] & words_i[2*n]
                                    : chain_i[n];
  end
endmodule
