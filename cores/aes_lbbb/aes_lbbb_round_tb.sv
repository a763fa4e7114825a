// The top of the FuseSoC target `sim`.
module aes_lbbb_round_tb #(
    parameter int SBOX_TABLE = 0
);
  localparam int W = 32, SW = 32;
  `include "lwc_testbench.svh"
  aes_lbbb_round #(.SBOX_TABLE(SBOX_TABLE)) u_core (.*);
endmodule
