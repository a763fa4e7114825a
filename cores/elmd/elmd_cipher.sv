// ELmD behind cipher_if: one datapath for both directions, and one key schedule for both layers.
// At W = 128 the layers are unrolled pipelines, and at W = 32 each is one round.
//
// Every stage's ready comes from a register. Operations do not overlap, so the direction and the
// flag are plain registers that all stages read.
module elmd_cipher #(
    parameter int W          = 32,
    parameter int ROUNDS     = 10,
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    cipher_if.cipher api
);
  import elmd_pkg::*;

  if (W != 32 && W != 128) begin : gen_bad_w
    $error("W must be 32 or 128");
  end
  if (ROUNDS != 6 && ROUNDS != 10) begin : gen_bad_rounds
    $error("ROUNDS must be 6 or 10");
  end

  key_word_t key_word;
  logic [127:0] first_key_q, last_key, subkey;
  logic idle, clear_q, takes_key, expanded, subkey_done;

  assign api.key_ready = idle;
  assign takes_key = api.key_valid && idle;

  elmd_key_schedule #(
      .ROUNDS(ROUNDS),
      .SBOX_TABLE(SBOX_TABLE),
      .ONE_SBOX(W == 32)
  ) u_key_schedule (
      .clk_i,
      .rst_i,
      .key_i      (api.key_data),
      .key_valid_i(takes_key),
      .word_o     (key_word),
      .last_key_o (last_key),
      .done_o     (expanded)
  );

  always_ff @(posedge clk_i) begin
    if (takes_key) first_key_q <= {first_key_q[95:0], api.key_data};
    clear_q <= idle || rst_i;
  end

  logic [W-1:0] block_word;
  label_t label;
  logic block_valid, label_valid, room, framer_busy, finished, closed;
  logic in_message, decrypt, awaits_flag, padded, malformed;

  elmd_sequencer #(
      .W(W),
      .ROUNDS(ROUNDS)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .data_i       (api.in_data),
      .keep_i       (api.in_keep),
      .last_i       (api.in_last),
      .decrypt_i    (api.in_segment.decrypt),
      .valid_i      (api.in_valid),
      .ready_o      (api.in_ready),
      .key_ends_i   (takes_key && api.key_last),
      .expanded_i   (expanded),
      .subkey_done_i(subkey_done),
      .room_i       (room),
      .framer_busy_i(framer_busy),
      .finished_i   (finished && closed),
      .word_o       (block_word),
      .valid_o      (block_valid),
      .label_o      (label),
      .label_valid_o(label_valid),
      .idle_o       (idle),
      .in_message_o (in_message),
      .decrypt_o    (decrypt),
      .awaits_flag_o(awaits_flag),
      .padded_o     (padded),
      .malformed_o  (malformed)
  );

  // The streams into and out of the upper layer, and into and out of the lower.
  logic [W-1:0] masked, encrypted, mixed, decrypted;
  kind_t masked_kind, encrypted_kind, decrypted_kind;
  logic masked_valid, encrypted_valid, mixed_valid, decrypted_valid;
  logic upper_ready, lower_ready, output_ready;

  elmd_upper_input #(
      .W(W)
  ) u_upper_input (
      .clk_i,
      .rst_i,
      .clear_i      (clear_q),
      .subkey_i     (subkey),
      .decrypt_i    (decrypt),
      .awaits_flag_i(awaits_flag),
      .word_i       (block_word),
      .valid_i      (block_valid),
      .label_i      (label),
      .label_valid_i(label_valid),
      .room_o       (room),
      .word_o       (masked),
      .kind_o       (masked_kind),
      .valid_o      (masked_valid),
      .ready_i      (upper_ready)
  );

  elmd_layer #(
      .W(W),
      .ROUNDS(ROUNDS),
      .INVERSE(1'b0),
      .SBOX_TABLE(SBOX_TABLE)
  ) u_upper (
      .clk_i,
      .rst_i,
      .key_word_i (key_word),
      .entry_key_i(first_key_q),
      .exit_key_i (last_key),
      .word_i     (masked),
      .kind_i     (masked_kind),
      .valid_i    (masked_valid),
      .ready_o    (upper_ready),
      .word_o     (encrypted),
      .kind_o     (encrypted_kind),
      .valid_o    (encrypted_valid),
      .ready_i    (lower_ready)
  );

  elmd_mix #(
      .W(W)
  ) u_mix (
      .clk_i,
      .rst_i,
      .clear_i      (clear_q),
      .decrypt_i    (decrypt),
      .word_i       (encrypted),
      .kind_i       (encrypted_kind),
      .step_i       (encrypted_valid && lower_ready),
      .word_o       (mixed),
      .subkey_o     (subkey),
      .subkey_done_o(subkey_done)
  );
  assign mixed_valid = encrypted_valid && encrypted_kind.message;

  elmd_layer #(
      .W(W),
      .ROUNDS(ROUNDS),
      .INVERSE(1'b1),
      .SBOX_TABLE(SBOX_TABLE)
  ) u_lower (
      .clk_i,
      .rst_i,
      .key_word_i (key_word),
      .entry_key_i(last_key),
      .exit_key_i (first_key_q),
      .word_i     (mixed),
      .kind_i     (encrypted_kind),
      .valid_i    (mixed_valid),
      .ready_o    (lower_ready),
      .word_o     (decrypted),
      .kind_o     (decrypted_kind),
      .valid_o    (decrypted_valid),
      .ready_i    (output_ready)
  );

  logic [W-1:0] output_word;
  logic [4:0] closing_bytes;
  logic output_valid, reject, closing_known, unused_half_empty;

  elmd_lower_output #(
      .W(W)
  ) u_lower_output (
      .clk_i,
      .rst_i,
      .clear_i        (clear_q),
      .subkey_i       (subkey),
      .decrypt_i      (decrypt),
      .padded_i       (padded),
      .malformed_i    (malformed),
      .word_i         (decrypted),
      .kind_i         (decrypted_kind),
      .valid_i        (decrypted_valid),
      .word_o         (output_word),
      .reject_o       (reject),
      .valid_o        (output_valid),
      .ready_i        (output_ready),
      .closing_bytes_o(closing_bytes),
      .closing_known_o(closing_known),
      .finished_o     (finished)
  );

  // The closing segment's first words wait here until its length is known.
  stream_fifo #(
      .WIDTH(W + 1),
      .DEPTH(4)
  ) u_output (
      .clk_i,
      .rst_i,
      .data_i      ({reject, output_word}),
      .valid_i     (output_valid),
      .ready_o     (output_ready),
      .half_empty_o(unused_half_empty),
      .data_o      ({api.out_reject, api.out_data}),
      .valid_o     (api.out_valid),
      .ready_i     (api.out_ready)
  );

  elmd_framer #(
      .W(W)
  ) u_framer (
      .clk_i,
      .clear_i        (clear_q),
      .decrypt_i      (decrypt),
      .takes_i        (api.in_valid && api.in_ready && in_message),
      .length_i       (api.in_segment.length),
      .eot_i          (api.in_segment.eot),
      .busy_o         (framer_busy),
      .closing_bytes_i(closing_bytes),
      .closing_known_i(closing_known),
      .frame_o        (api.frame),
      .valid_o        (api.frame_valid),
      .ready_i        (api.frame_ready),
      .closed_o       (closed)
  );
endmodule
