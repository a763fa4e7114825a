// The queue between llama_two_pipelines' text and its output register. The receiver's ready comes
// late, so the module keeps its hierarchy, and that signal passes only two LUTs on its way in.
(* keep_hierarchy *)
module llama_text_queue #(
    parameter int WIDTH = 8,
    parameter int DEPTH = 8
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [WIDTH-1:0] data_i,
    input  logic             valid_i,
    output logic             ready_o,
    output logic             half_empty_o,

    output logic [WIDTH-1:0] data_o,
    output logic             valid_o,
    input  logic             tag_turn_i,   // the output register waits for the tag instead
    input  logic             out_valid_i,  // that register's own handshake
    input  logic             out_ready_i
);
  stream_fifo #(
      .WIDTH(WIDTH),
      .DEPTH(DEPTH)
  ) u_words (
      .ready_i(!tag_turn_i && (!out_valid_i || out_ready_i)),
      .*
  );
endmodule
