// One of four or eight words, in the form that takes the fewest LUTs.
module coarx_mux #(
    parameter int INPUTS = 4,
    parameter bit LUT4   = 1'b0
) (
    input  coarx_pkg::word_t [        INPUTS-1:0] words_i,
    input  logic             [$clog2(INPUTS)-1:0] select_i,
    output coarx_pkg::word_t                      word_o
);
  localparam int Pairs = INPUTS / 2;

  if (LUT4) begin : gen_chain
    // The select's low bit runs down a chain until the chosen pair replaces it with one of its
    // words. That is a LUT for two inputs, and the last two pass only one LUT.
    /* verilator lint_off UNOPTFLAT */
    coarx_pkg::word_t [Pairs:0] chain;
    /* verilator lint_on UNOPTFLAT */

    assign chain[0] = {64{select_i[0]}};
    assign word_o   = chain[Pairs];

    coarx_mux_pairs #(.PAIRS(Pairs)) u_pairs (
        .words_i,
        .chosen_i(Pairs'(1) << select_i[$clog2(INPUTS)-1:1]),
        .chain_i (chain[Pairs-1:0]),
        .chain_o (chain[Pairs:1])
    );
  end else begin : gen_tree
    coarx_mux_tree #(.INPUTS(INPUTS)) u_tree (.*);
  end
endmodule
