// The top of the FuseSoC target `sim`.
module toy_tb #(
    parameter int W            = 32,
    parameter int SW           = 32,
    parameter int KEY_BYTES    = 8,
    parameter int TAG_BYTES    = 16,
    parameter int DIGEST_BYTES = 0
);
  `include "lwc_testbench.svh"
  toy #(
      .W(W), .SW(SW), .KEY_BYTES(KEY_BYTES), .TAG_BYTES(TAG_BYTES), .DIGEST_BYTES(DIGEST_BYTES)
  ) u_core (.*);
endmodule
