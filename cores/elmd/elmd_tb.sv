// The top of the FuseSoC target `sim`.
module elmd_tb #(
    parameter int W = 32,
    parameter int ROUNDS = 10,
    parameter int SBOX_TABLE = 0
);
  localparam int SW = 32;
  `include "lwc_testbench.svh"
  elmd #(.W(W), .ROUNDS(ROUNDS), .SBOX_TABLE(SBOX_TABLE)) u_core (.*);
endmodule
