// The top of the FuseSoC target `sim`.
module aes_gcm_pipe_tb #(
    parameter int KEY_BITS = 128,
    parameter int SBOX_TABLE = 0
);
  localparam int W = 128, SW = 32;
  `include "lwc_testbench.svh"
  aes_gcm_pipe #(.KEY_BITS(KEY_BITS), .SBOX_TABLE(SBOX_TABLE)) u_core (.*);
endmodule
