// The top of the FuseSoC target `sim`.
module llama_iter_tb;
  localparam int W = 32, SW = 32;
  `include "lwc_testbench.svh"
  llama_iter u_core (.*);
endmodule
