// The top of the FuseSoC target `sim`.
module chacha20_poly1305_iter_tb;
  localparam int W = 32, SW = 32;
  `include "lwc_testbench.svh"
  chacha20_poly1305_iter u_core (.*);
endmodule
