// ELmD behind cipher_if: one datapath for both directions, and one key schedule for both layers.
// At W = 128 the layers are unrolled pipelines, and at W = 32 each is one round.
module elmd_cipher #(
    parameter int W            = 32,
    parameter int ROUNDS       = 10,
    parameter int ROUND_STAGES = 3,
    parameter bit SBOX_TABLE   = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    cipher_if.cipher api
);
  import elmd_pkg::*;

  block_pkg::operation_t operation;
  aes_layer_pkg::keys_t keys;
  logic [127:0] subkey;
  logic takes_key, expanded, subkey_done, unused_tail;

  assign api.key_ready = operation.idle;
  assign takes_key = api.key_valid && operation.idle;
  assign unused_tail = ^operation.tail_keep;

  aes_key_schedule #(
      .ROUNDS(ROUNDS),
      .SBOX_TABLE(SBOX_TABLE),
      .ONE_SBOX(W == 32)
  ) u_key_schedule (
      .clk_i,
      .rst_i,
      .key_i      (api.key_data),
      .key_valid_i(takes_key),
      .keys_o     (keys),
      .done_o     (expanded)
  );

  logic [W-1:0] block_word;
  block_pkg::block_label_t label;
  logic block_valid, label_valid, room, framer_busy, finished, closed;

  block_sequencer #(
      .W(W),
      .NONCE_FILL({64'h0, 8'(ROUNDS), 56'h000000_80000000}),
      .PLAINTEXT_PREFIX(8),  // the secret message number
      .SUBKEY_PASSES(ROUNDS == 6 ? 2 : 1),
      .EXPANDING(1'b1)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .data_i         (api.in_data),
      .keep_i         (api.in_keep),
      .last_i         (api.in_last),
      .decrypt_i      (api.in_segment.decrypt),
      .valid_i        (api.in_valid),
      .ready_o        (api.in_ready),
      .key_ends_i     (takes_key && api.key_last),
      .expanded_i     (expanded),
      .subkey_done_i  (subkey_done),
      .room_i         (room),
      .message_waits_i(framer_busy),
      .finished_i     (finished && closed),
      .word_o         (block_word),
      .valid_o        (block_valid),
      .label_o        (label),
      .label_valid_o  (label_valid),
      .operation_o    (operation)
  );

  // The streams into and out of the upper layer, and into and out of the lower.
  logic [W-1:0] masked, encrypted, mixed, decrypted;
  kind_t masked_kind, encrypted_kind, decrypted_kind;
  logic masked_valid, encrypted_valid, mixed_valid, decrypted_valid;
  logic upper_ready, lower_ready, output_ready, output_ready_next;

  elmd_upper_input #(
      .W(W)
  ) u_upper_input (
      .clk_i,
      .rst_i,
      .clear_i      (operation.clear),
      .subkey_i     (subkey),
      .decrypt_i    (operation.decrypt),
      .awaits_flag_i(operation.awaits_flag),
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

  aes_layer #(
      .W(W),
      .WAY(aes_layer_pkg::Forward),
      .ROUNDS(ROUNDS),
      .ROUND_STAGES(ROUND_STAGES),
      .LABEL_BITS($bits(kind_t)),
      .SBOX_TABLE(SBOX_TABLE)
  ) u_upper (
      .clk_i,
      .rst_i,
      .keys_i      (keys),
      .word_i      (masked),
      .label_i     (masked_kind),
      .inverse_i   (1'b0),
      .valid_i     (masked_valid),
      .ready_o     (upper_ready),
      .word_o      (encrypted),
      .label_o     (encrypted_kind),
      .valid_o     (encrypted_valid),
      .ready_i     (lower_ready),
      .ready_next_i(output_ready_next)
  );

  // The stages of a pipeline lie far apart, so each has its own copy of the direction.
  logic mix_decrypts, output_decrypts;

  optional_delay #(.LAG(W == 128))
      u_mix_direction (.clk_i, .early_i(operation.decrypt), .late_o(mix_decrypts)),
      u_output_direction (.clk_i, .early_i(operation.decrypt), .late_o(output_decrypts));

  elmd_mix #(
      .W(W)
  ) u_mix (
      .clk_i,
      .rst_i,
      .clear_i      (operation.clear),
      .decrypt_i    (mix_decrypts),
      .word_i       (encrypted),
      .kind_i       (encrypted_kind),
      .step_i       (encrypted_valid && lower_ready),
      .word_o       (mixed),
      .subkey_o     (subkey),
      .subkey_done_o(subkey_done)
  );
  assign mixed_valid = encrypted_valid && encrypted_kind.message;

  aes_layer #(
      .W(W),
      .WAY(aes_layer_pkg::Inverse),
      .ROUNDS(ROUNDS),
      .ROUND_STAGES(ROUND_STAGES),
      .LABEL_BITS($bits(kind_t)),
      .SBOX_TABLE(SBOX_TABLE)
  ) u_lower (
      .clk_i,
      .rst_i,
      .keys_i      (keys),
      .word_i      (mixed),
      .label_i     (encrypted_kind),
      .inverse_i   (1'b1),
      .valid_i     (mixed_valid),
      .ready_o     (lower_ready),
      .word_o      (decrypted),
      .label_o     (decrypted_kind),
      .valid_o     (decrypted_valid),
      .ready_i     (output_ready),
      .ready_next_i(output_ready_next)
  );

  logic [W-1:0] output_word;
  logic [4:0] closing_bytes;
  logic output_valid, reject, closing_known;

  elmd_lower_output #(
      .W(W)
  ) u_lower_output (
      .clk_i,
      .rst_i,
      .clear_i        (operation.clear),
      .subkey_i       (subkey),
      .decrypt_i      (output_decrypts),
      .padded_i       (operation.padded),
      .malformed_i    (operation.malformed),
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
  output_queue #(
      .WIDTH(W + 1)
  ) u_output (
      .clk_i,
      .rst_i,
      .data_i      ({reject, output_word}),
      .valid_i     (output_valid),
      .ready_o     (output_ready),
      .ready_next_o(output_ready_next),
      .data_o      ({api.out_reject, api.out_data}),
      .valid_o     (api.out_valid),
      .ready_i     (api.out_ready)
  );

  expanding_framer #(
      .W(W),
      .LEAD_BYTES(8)
  ) u_framer (
      .clk_i,
      .clear_i        (operation.clear),
      .decrypt_i      (operation.decrypt),
      .takes_i        (api.in_valid && api.in_ready && api.in_item.message),
      .length_i       (api.in_segment.length),
      .eot_i          (api.in_segment.eot),
      .busy_o         (framer_busy),
      .closing_bytes_i(6'(closing_bytes)),
      .closing_known_i(closing_known),
      .frame_o        (api.frame),
      .valid_o        (api.frame_valid),
      .ready_i        (api.frame_ready),
      .closed_o       (closed)
  );
endmodule
