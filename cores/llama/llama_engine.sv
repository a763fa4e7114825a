// LLAMA on one or two ARADI pipelines of UNROLL rounds a stage, with stored round keys and hash
// keys. A block takes two cycles on one pipeline, and one cycle on two.
//
// All streams are valid/ready. A message is a command and its blocks of text. Out come as many
// blocks and then the tag, in both directions. The caller compares tags and enforces LLAMA's
// limits; cmd_refuse_i is only handed on, to every word of that message.
//
// With LINES, every message has MAX_L blocks, and messages overlap. Otherwise text_last_i ends a
// message, and the next starts when the tag has left. A message longer than MAX_L then gives the
// right number of words, but they must not be shown: its keystream repeats.
//
// A key is taken while no message is under way. With LINES it goes before a waiting command;
// otherwise the two must not be offered together.
module llama_engine
  import aradi_pkg::*;
  import llama_pkg::*;
#(
    parameter int UNROLL     = 4,     // 1, 2 or 4
    parameter int PIPELINES  = 1,     // 1 or 2
    parameter int MAX_L      = 96,
    parameter bit LINES      = 1'b0,
    parameter int KEY_WIDTH  = 32,
    parameter int BANK_DEPTH = 16     // of the hash keys' RAM
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [KEY_WIDTH-1:0] key_i,
    input  logic                 key_valid_i,
    output logic                 key_ready_o,

    input  logic [95:0] cmd_nonce_i,
    input  logic        cmd_decrypt_i,
    input  logic        cmd_refuse_i,
    input  logic        cmd_valid_i,
    output logic        cmd_ready_o,

    input  block_t text_i,
    input  logic   text_last_i,
    input  logic   text_empty_i,  // stands for an empty message, and gives no text out
    input  logic   text_valid_i,
    output logic   text_ready_o,

    output result_t out_o,
    output logic    out_valid_o,
    input  logic    out_ready_i
);
  if (UNROLL != 1 && UNROLL != 2 && UNROLL != 4) begin : gen_bad_unroll
    $error("UNROLL must be 1, 2 or 4");
  end
  if (PIPELINES != 1 && PIPELINES != 2) begin : gen_bad_pipelines
    $error("PIPELINES must be 1 or 2");
  end
  if (MAX_L < 2 || MAX_L > 4095) begin : gen_bad_length
    $error("The number of blocks must be from 2 to 4095");
  end

  // See llama_two_pipelines. A stage of four rounds is long enough to do without.
  localparam bit Lag = PIPELINES == 2 && !LINES && UNROLL < 4;
  // Messages between their command and their tag. The pipelines hold fewer than 16 lines.
  localparam int OpenBits = LINES ? 4 : 1;

  logic [OpenBits-1:0] open_q;
  logic keys_valid, schedule_ready, in_setup, sequencer_ready, idle, starts, ends;
  round_keys_t round_keys;

  assign idle = open_q == '0 && !in_setup;
  assign key_ready_o = idle && schedule_ready;
  assign cmd_ready_o = keys_valid && (LINES ? sequencer_ready && !in_setup && !key_valid_i : idle);
  assign starts = cmd_valid_i && cmd_ready_o;
  assign ends = out_valid_o && out_ready_i && out_o.is_tag;

  always_ff @(posedge clk_i) begin
    open_q <= rst_i ? '0 : open_q + OpenBits'(starts) - OpenBits'(ends);
  end

  aradi_round_keys #(
      .KEY_WIDTH(KEY_WIDTH)
  ) u_round_keys (
      .clk_i,
      .rst_i,
      .key_i,
      .key_valid_i (key_valid_i && idle),
      .key_ready_o (schedule_ready),
      .round_keys_o(round_keys),
      .keys_valid_o(keys_valid)
  );

  logic advance, hash_unused, unused_exit;
  logic [$clog2(MAX_L+1)-1:0] hash_index;
  logic [1:0] hash_write;
  logic [63:0] half_key;
  block_t block, hash_key;
  counter_token_t exit;
  term_token_t term;

  assign unused_exit = ^exit;

  llama_sequencer #(
      .DEPTH (Rounds / UNROLL),
      .MAX_L (MAX_L),
      .LINES (LINES),
      .SHARED(PIPELINES == 1)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .advance_i    (advance),
      .text_last_i,
      .expanding_i  (!schedule_ready),
      .in_setup_o   (in_setup),
      .nonce_i      (cmd_nonce_i),
      .decrypt_i    (cmd_decrypt_i),
      .refuse_i     (cmd_refuse_i),
      .sample_i     (cmd_ready_o),
      .start_i      (starts),
      .ready_o      (sequencer_ready),
      .block_o      (block),
      .exit_o       (exit),
      .term_o       (term),
      .hash_index_o (hash_index),
      .hash_write_o (hash_write),
      .hash_unused_o(hash_unused)
  );

  llama_hash_keys #(
      .MAX_L     (MAX_L),
      .BANK_DEPTH(BANK_DEPTH),
      .LAG       (Lag)
  ) u_hash_keys (
      .clk_i,
      .index_i(hash_index),
      .write_i(hash_write),
      .half_i (half_key),
      .step_i (advance),
      .blank_i(PIPELINES == 1 && hash_unused),
      .key_o  (hash_key)
  );

  if (PIPELINES == 1) begin : gen_one
    llama_one_pipeline #(
        .UNROLL(UNROLL)
    ) u_path (
        .round_keys_i(round_keys),
        .advance_o   (advance),
        .block_i     (block),
        .hash_key_i  (hash_key),
        .keystream_i (exit.keystream),
        .encrypt_i   (exit.encrypt),
        .term_i      (term),
        .half_key_o  (half_key),
        .*
    );
  end else begin : gen_two
    llama_two_pipelines #(
        .UNROLL(UNROLL),
        .LINES (LINES),
        .LAG   (Lag)
    ) u_path (
        .round_keys_i(round_keys),
        .advance_o   (advance),
        .block_i     (block),
        .hash_key_i  (hash_key),
        .keystream_i (exit.keystream),
        .encrypt_i   (exit.encrypt),
        .term_i      (term),
        .half_key_o  (half_key),
        .*
    );
  end
endmodule
