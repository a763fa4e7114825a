// One step of the AES-128 key schedule: from a round key and its round constant to the next
// pair. It has the latency of aes_round: none, or with PIPELINED two enabled clock edges.
module aes_key_step #(
    parameter bit SBOX_TABLE = 1'b0,
    parameter bit PIPELINED  = 1'b0
) (
    input  logic               clk_i,
    input  logic               enable_i,
    input  aes_pkg::schedule_t schedule_i,
    output aes_pkg::schedule_t schedule_o
);
  import aes_pkg::*;

  word_t w0, w1, w2, w3, substituted;

  assign {w0, w1, w2, w3} = schedule_i.key;

  aes_sbox #(
      .BYTES(4),
      .SBOX_TABLE(SBOX_TABLE),
      .PIPELINED(PIPELINED)
  ) u_sbox (
      .clk_i,
      .enable_i,
      .data_i({w3[2:0], w3[3]}),
      .data_o(substituted)
  );

  // The first sums are made beside the S-boxes, which leaves one 4-input XOR behind them.
  word_t first;
  schedule_t partial, next;

  assign first = w0 ^ {schedule_i.rcon, 24'h0};

  aes_stage #(
      .WIDTH($bits(schedule_t)),
      .PIPELINED(PIPELINED)
  ) u_partial (
      .clk_i,
      .enable_i,
      .data_i({first, first ^ w1, w2, w3, xtime(schedule_i.rcon)}),
      .data_o(partial)
  );

  assign next.rcon = partial.rcon;
  assign next.key = {4{substituted}} ^ {
    partial.key[3],
    partial.key[2],
    partial.key[2] ^ partial.key[1],
    partial.key[2] ^ partial.key[1] ^ partial.key[0]
  };

  aes_stage #(
      .WIDTH($bits(schedule_t)),
      .PIPELINED(PIPELINED)
  ) u_next (
      .clk_i,
      .enable_i,
      .data_i(next),
      .data_o(schedule_o)
  );
endmodule
