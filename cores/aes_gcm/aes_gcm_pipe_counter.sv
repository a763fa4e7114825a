// A 32-bit counter of blocks. restart_i wins over step_i.
module aes_gcm_pipe_counter (
    input  logic        clk_i,
    input  logic        restart_i,
    input  logic        first_i,    // the count after a restart
    input  logic        step_i,
    output logic [31:0] count_o
);
  always_ff @(posedge clk_i) begin
    if (step_i) count_o <= count_o + 1'b1;
    if (restart_i) count_o <= 32'(first_i);
  end
endmodule
