// One step of the AES-256 key schedule: from two round keys in a row to the second and the next.
// Like the pipelined aes_round, it answers after two enabled clock edges.
module aes256_key_step #(
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic clk_i,
    input logic enable_i,

    input  aes_pkg::block_t [1:0] keys_i,     // the earlier key on top
    input  logic            [7:0] rcon_i,
    input  logic                  rotates_i,  // the first step rotates, and then every second one
    output aes_pkg::block_t [1:0] keys_o,
    output logic            [7:0] rcon_o,
    output logic                  rotates_o
);
  import aes_pkg::*;

  block_t earlier_q, sums_q;
  block_t [1:0] later_q;
  word_t substituted, substituted_q;
  logic [7:0] rcon_q;
  logic rotates_q;

  aes_sbox #(
      .BYTES(4),
      .SBOX_TABLE(SBOX_TABLE),
      .PIPELINED(1'b1)
  ) u_sbox (
      .clk_i,
      .enable_i,
      .data_i(keys_i[0][0]),
      .data_o(substituted)
  );

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      earlier_q <= keys_i[1] ^ {rotates_i ? rcon_i : 8'h00, 120'h0};
      later_q <= {later_q[0], keys_i[0]};
      rcon_q <= rotates_i ? xtime(rcon_i) : rcon_i;
      rotates_q <= rotates_i;

      // Each column of the next key is the sum of the earlier key's columns up to it.
      sums_q <= earlier_q ^ earlier_q >> 32 ^ earlier_q >> 64 ^ earlier_q >> 96;
      substituted_q <= substituted;
      rcon_o <= rcon_q;
      rotates_o <= !rotates_q;
    end
  end

  // RotWord commutes with the S-boxes, and here it is off their path.
  word_t term;

  assign term   = rotates_o ? substituted_q : {substituted_q[2:0], substituted_q[3]};
  assign keys_o = {later_q[1], sums_q ^ {4{term}}};
endmodule
