// OCB3 (RFC 7253) with AES-128 behind the hardware API. The nonce has 96 bits and the tag 128.
module ocb3 #(
    parameter int W          = 32,  // 32 for one AES round, 128 for a pipeline
    parameter int SBOX_TABLE = 0    // 1 for table S-boxes, 0 for tower-field logic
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

  localparam int CountBits = 32;  // of the whole blocks in the AD or the message

  cipher_if #(.W(W), .SW(32)) cipher ();
  lwc_api #(
      .W(W), .SW(32), .KEY_BYTES(16), .TAG_BYTES(16),
      .NONCE_BYTES(12), .BLOCK_BYTES(16), .SKID(W == 128),
      .MAX_BLOCKS((64'd1 << CountBits) - 1), .LIMITS_AD(1'b1)
  ) u_api (.*);

  ocb3_cipher #(
      .W(W),
      .COUNT_BITS(CountBits),
      .SBOX_TABLE(SBOX_TABLE == 1)
  ) u_cipher (
      .clk_i(clk),
      .rst_i(rst),
      .api  (cipher)
  );
endmodule
