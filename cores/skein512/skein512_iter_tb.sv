// The top of the FuseSoC target `sim`.
module skein512_iter_tb;
  localparam int W = 32, SW = 32;
  `include "lwc_testbench.svh"
  skein512_iter u_core (.*);
endmodule
