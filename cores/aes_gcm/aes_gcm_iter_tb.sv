// The top of the FuseSoC target `sim`.
module aes_gcm_iter_tb #(
    parameter int KEY_BITS = 128,
    parameter int SBOX_TABLE = 0
);
  localparam int W = 32, SW = 32;
  `include "lwc_testbench.svh"
  aes_gcm_iter #(.KEY_BITS(KEY_BITS), .SBOX_TABLE(SBOX_TABLE)) u_core (.*);
endmodule
