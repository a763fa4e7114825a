// An enable, a cycle later. Each part of a large pipeline takes its own copy, which the placer can
// put beside it. The hierarchy is kept so that synthesis does not merge the copies.
(* keep_hierarchy *)
module aes_local_enable (
    input  logic clk_i,
    input  logic enable_next_i,
    output logic enable_o
);
  always_ff @(posedge clk_i) enable_o <= enable_next_i;
endmodule
