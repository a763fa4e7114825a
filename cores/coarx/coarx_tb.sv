// The top of the FuseSoC target `sim`.
module coarx_tb #(
    parameter int PROGRAM = 0,
    parameter int LUT4 = 0
);
  localparam int W = 32, SW = 32;
  `include "lwc_testbench.svh"
  coarx #(.PROGRAM(PROGRAM), .LUT4(LUT4)) u_core (.*);
endmodule
