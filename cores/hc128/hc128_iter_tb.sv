// The top of the FuseSoC target `sim`.
module hc128_iter_tb;
  localparam int W = 32, SW = 32;
  `include "lwc_testbench.svh"
  hc128_iter u_core (.*);
endmodule
