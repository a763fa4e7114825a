// The top of the FuseSoC target `sim`.
module ascon_iter_tb #(
    parameter int ROUNDS = 1
);
  localparam int W = 32, SW = 32;
  `include "lwc_testbench.svh"
  ascon_iter #(.ROUNDS(ROUNDS)) u_core (.*);
endmodule
