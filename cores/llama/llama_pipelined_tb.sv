// The top of the FuseSoC target `sim`.
module llama_pipelined_tb #(
    parameter int UNROLL = 4,
    parameter int PIPELINES = 1,
    parameter int MAX_L = 96,
    parameter int BANK_DEPTH = 16
);
  localparam int W = 128, SW = 32;
  `include "lwc_testbench.svh"
  llama_pipelined #(
      .UNROLL(UNROLL), .PIPELINES(PIPELINES), .MAX_L(MAX_L), .BANK_DEPTH(BANK_DEPTH)
  ) u_core (.*);
endmodule
