// The top of the FuseSoC target `sim`.
module chacha20_iter_tb #(
    parameter logic [31:0] FIRST_COUNTER = '0
);
  localparam int W = 32, SW = 32;
  `include "lwc_testbench.svh"
  chacha20_iter #(.FIRST_COUNTER(FIRST_COUNTER)) u_core (.*);
endmodule
