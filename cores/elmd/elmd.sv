// ELmD v2 behind the hardware API. The nonce has 64 bits, the secret message number is zero, and
// the tag's segment has 17 bytes: the tag, then the flag.
module elmd #(
    parameter int W            = 32,  // 32 for one round in each layer, 128 for two pipelines
    parameter int ROUNDS       = 10,  // of each layer: 6 or 10
    parameter int ROUND_STAGES = 3,   // or 1 at W = 128
    parameter int SBOX_TABLE   = 0    // 1 for table S-boxes, 0 for tower-field logic
) (
    input  logic         clk,
    input  logic         rst,
    input  logic [W-1:0] pdi_data,
    input  logic         pdi_valid,
    output logic         pdi_ready,
    input  logic [ 31:0] sdi_data,
    input  logic         sdi_valid,
    output logic         sdi_ready,
    output logic [W-1:0] do_data,
    output logic         do_last,
    output logic         do_valid,
    input  logic         do_ready
);
  if (SBOX_TABLE != 0 && SBOX_TABLE != 1) begin : gen_bad_sbox_table
    $error("SBOX_TABLE must be 0 or 1");
  end

  cipher_if #(.W(W), .SW(32)) cipher ();
  lwc_api #(
      .W(W), .SW(32), .KEY_BYTES(16), .TAG_BYTES(17), .EXPANDING(1'b1),
      .NONCE_BYTES(8), .BLOCK_BYTES(16), .SKID(W == 128)
  ) u_api (.*);

  elmd_cipher #(
      .W(W),
      .ROUNDS(ROUNDS),
      .ROUND_STAGES(ROUND_STAGES),
      .SBOX_TABLE(SBOX_TABLE == 1)
  ) u_cipher (
      .clk_i(clk),
      .rst_i(rst),
      .api  (cipher)
  );
endmodule
