// AES in counter mode: a block every R cycles, for R = 10 or 14 rounds, read a word at a time.
//
// One round is cut into three stages and closed into a ring. The ring holds three blocks, each
// with its own round key, and a block goes round R times in 3R cycles. As R and 3 share no
// factor, every Rth cycle finds a different block finishing, and exchanges it for a new one.
// The ring stops before an exchange until the block before has been read.
//
// restart_i drops all blocks; the first new one is valid 3R + 2 cycles later. Nothing has a reset,
// so a restart must come before any use. Only key_i and nonce_i of an exchange's cycle count.
module aes_gcm_keystream #(
    parameter int KEY_BITS   = 128,
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic clk_i,

    input logic [KEY_BITS-1:0] key_i,
    input logic [        95:0] nonce_i,
    input logic                restart_i,
    input logic [         1:0] first_counter_i,

    output logic [127:0] block_o,       // the unread words, left-aligned
    output logic         valid_o,
    output logic         valid_next_o,  // valid_o of the next cycle, unless restart_i
    input  logic         next_i         // drop the top word; only while valid_o
);
  import aes_pkg::*;

  localparam int Rounds = KEY_BITS / 32 + 6;
  localparam int Stages = 3;

  logic run_q;  // a register, because it enables the whole ring
  logic [Rounds-1:0] phase_q;  // one-hot
  logic [Stages-1:0] filled_q;  // a one for each exchange since the restart
  logic [3:0] unread_q, unread_d;  // a one for each word of block_o
  logic [31:0] counter_q;
  logic exchange;

  assign exchange = phase_q[0];
  assign unread_d = run_q && exchange ? {4{filled_q[Stages-1]}} : next_i ? unread_q << 1 : unread_q;
  assign valid_o = unread_q[3];
  assign valid_next_o = unread_d[3];

  always_ff @(posedge clk_i) begin
    run_q <= !(valid_o && (phase_q[Rounds-1] || !run_q));
    unread_q <= unread_d;
    if (run_q) phase_q <= {phase_q[Rounds-2:0], phase_q[Rounds-1]};
    if (run_q && exchange) begin
      counter_q <= counter_q + 1'b1;
      filled_q  <= {filled_q[Stages-2:0], 1'b1};
    end
    if (restart_i) begin
      run_q <= 1'b1;
      phase_q <= Rounds'(1);
      filled_q <= '0;
      unread_q <= '0;
      counter_q <= 32'(first_counter_i);
    end
  end

  block_t state_q, shifted, mixed, round_key;

  aes_round #(
      .SBOX_TABLE(SBOX_TABLE),
      .PIPELINED (1'b1)
  ) u_round (
      .clk_i,
      .enable_i (run_q),
      .state_i  (state_q),
      .shifted_o(shifted),
      .mixed_o  (mixed)
  );

  if (KEY_BITS == 128) begin : gen_key128
    schedule_t schedule_q, schedule;

    aes_key_step #(
        .SBOX_TABLE(SBOX_TABLE),
        .PIPELINED (1'b1)
    ) u_key_step (
        .clk_i,
        .enable_i  (run_q),
        .schedule_i(schedule_q),
        .schedule_o(schedule)
    );

    assign round_key = schedule.key;

    always_ff @(posedge clk_i) begin
      if (run_q) schedule_q <= exchange ? {key_i, FirstRcon} : schedule;
    end
  end else begin : gen_key256
    block_t [1:0] keys_q, keys;
    logic [7:0] rcon_q, rcon;
    logic rotates_q, rotates;

    aes256_key_step #(
        .SBOX_TABLE(SBOX_TABLE)
    ) u_key_step (
        .clk_i,
        .enable_i (run_q),
        .keys_i   (keys_q),
        .rcon_i   (rcon_q),
        .rotates_i(rotates_q),
        .keys_o   (keys),
        .rcon_o   (rcon),
        .rotates_o(rotates)
    );

    assign round_key = keys[1];

    always_ff @(posedge clk_i) begin
      if (run_q)
        {keys_q, rcon_q, rotates_q} <= exchange ? {key_i, FirstRcon, 1'b1} : {keys, rcon, rotates};
    end
  end

  always_ff @(posedge clk_i) begin
    if (run_q)
      state_q <= exchange ? {nonce_i, counter_q} ^ key_i[KEY_BITS-1-:128] : mixed ^ round_key;
    // An empty buffer loads in every cycle, and so holds the right block after an exchange.
    if (!valid_o || next_i)
      block_o <= valid_o ? {block_o[95:0], block_o[31:0]} : shifted ^ round_key;
  end
endmodule
