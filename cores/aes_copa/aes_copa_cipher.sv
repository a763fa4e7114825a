// AES-COPA behind cipher_if, on two layers of AES that each work both ways. The AD passes only the
// upper layer, and always forward.
module aes_copa_cipher #(
    parameter int W          = 32,
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    cipher_if.cipher api
);
  import aes_copa_pkg::*;

  block_pkg::operation_t operation;
  block_pkg::block_label_t label;
  aes_layer_pkg::keys_t keys;
  logic [W-1:0] block_word;
  logic takes_key, expanded, subkey_done, block_valid, label_valid, room, finished;

  assign api.key_ready = operation.idle;
  assign takes_key = api.key_valid && operation.idle;

  aes_key_schedule #(
      .SBOX_TABLE(SBOX_TABLE),
      .ONE_SBOX  (W == 32)
  ) u_key_schedule (
      .clk_i,
      .rst_i,
      .key_i      (api.key_data),
      .key_valid_i(takes_key),
      .keys_o     (keys),
      .done_o     (expanded)
  );

  logic [W-1:0] data;
  logic [W/8-1:0] keep;
  logic last, valid, ready, framer_busy, closed, unused_tail;

  assign unused_tail = ^operation.tail_keep;

  aes_copa_nonce_appender #(
      .W(W)
  ) u_appender (
      .clk_i,
      .rst_i,
      .is_nonce_i(api.in_item.nonce),
      .is_ad_i   (api.in_item.ad),
      .data_i    (api.in_data),
      .keep_i    (api.in_keep),
      .last_i    (api.in_last),
      .valid_i   (api.in_valid),
      .ready_o   (api.in_ready),
      .data_o    (data),
      .keep_o    (keep),
      .last_o    (last),
      .valid_o   (valid),
      .ready_i   (ready)
  );

  block_sequencer #(
      .W(W),
      .EXPANDING(1'b1)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .data_i         (data),
      .keep_i         (keep),
      .last_i         (last),
      .decrypt_i      (api.in_segment.decrypt),
      .valid_i        (valid),
      .ready_o        (ready),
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
  logic [127:0] subkey;
  logic [W-1:0] masked, upper, mixed, lower, plaintext, sum;
  kind_t masked_kind, upper_kind;
  logic masked_valid, upper_valid, upper_moves, upper_ends, lower_valid, lower_last, lower_tag;
  logic upper_ready, lower_ready, output_ready, output_ready_next, plaintext_valid;

  assign upper_moves = upper_valid && lower_ready;

  aes_copa_upper_input #(
      .W(W)
  ) u_upper_input (
      .clk_i,
      .rst_i,
      .clear_i        (operation.clear),
      .subkey_i       (subkey),
      .decrypt_i      (operation.decrypt),
      .awaits_flag_i  (operation.awaits_flag),
      .word_i         (block_word),
      .valid_i        (block_valid),
      .label_i        (label),
      .label_valid_i  (label_valid),
      .room_o         (room),
      .word_o         (masked),
      .kind_o         (masked_kind),
      .valid_o        (masked_valid),
      .ready_i        (upper_ready),
      .summand_i      (upper_valid && upper_kind.ad ? upper : plaintext),
      .summand_valid_i((upper_moves && upper_kind.ad) || plaintext_valid),
      .ad_returns_i   (upper_ends && upper_kind.ad),
      .sum_o          (sum)
  );

  aes_layer #(
      .W(W),
      .WAY(aes_layer_pkg::TwoWay),
      .LABEL_BITS($bits(kind_t)),
      .SBOX_TABLE(SBOX_TABLE)
  ) u_upper (
      .clk_i,
      .rst_i,
      .keys_i      (keys),
      .word_i      (masked),
      .label_i     (masked_kind),
      .inverse_i   (operation.decrypt && masked_kind.message),
      .valid_i     (masked_valid),
      .ready_o     (upper_ready),
      .word_o      (upper),
      .label_o     (upper_kind),
      .valid_o     (upper_valid),
      .ready_i     (lower_ready),
      .ready_next_i(output_ready_next)
  );

  // The stages of a pipeline lie far apart, so each has its own copy of the direction.
  logic mix_decrypts, output_decrypts;

  optional_delay #(.LAG(W == 128))
      u_mix_direction (.clk_i, .early_i(operation.decrypt), .late_o(mix_decrypts)),
      u_output_direction (.clk_i, .early_i(operation.decrypt), .late_o(output_decrypts));

  aes_copa_mix #(
      .W(W)
  ) u_mix (
      .clk_i,
      .rst_i,
      .decrypt_i    (mix_decrypts),
      .word_i       (upper),
      .kind_i       (upper_kind),
      .step_i       (upper_moves),
      .word_o       (mixed),
      .block_ends_o (upper_ends),
      .subkey_o     (subkey),
      .subkey_done_o(subkey_done)
  );

  aes_layer #(
      .W(W),
      .WAY(aes_layer_pkg::TwoWay),
      .LABEL_BITS(2),
      .SBOX_TABLE(SBOX_TABLE)
  ) u_lower (
      .clk_i,
      .rst_i,
      .keys_i      (keys),
      .word_i      (mixed),
      .label_i     ({upper_kind.last, upper_kind.tag}),
      .inverse_i   (mix_decrypts),
      .valid_i     (upper_valid && upper_kind.message),
      .ready_o     (lower_ready),
      .word_o      (lower),
      .label_o     ({lower_last, lower_tag}),
      .valid_o     (lower_valid),
      .ready_i     (output_ready),
      .ready_next_i(output_ready_next)
  );

  logic [5:0] closing_bytes;
  logic closing_known;

  aes_copa_lower_output #(
      .W(W)
  ) u_lower_output (
      .clk_i,
      .rst_i,
      .clear_i          (operation.clear),
      .subkey_i         (subkey),
      .decrypt_i        (output_decrypts),
      .padded_i         (operation.padded),
      .malformed_i      (operation.malformed),
      .word_i           (lower),
      .last_i           (lower_last),
      .tag_i            (lower_tag),
      .valid_i          (lower_valid),
      .ready_o          (output_ready),
      .ready_next_o     (output_ready_next),
      .plaintext_o      (plaintext),
      .plaintext_valid_o(plaintext_valid),
      .sum_i            (sum),
      .word_o           (api.out_data),
      .reject_o         (api.out_reject),
      .valid_o          (api.out_valid),
      .ready_i          (api.out_ready),
      .closing_bytes_o  (closing_bytes),
      .closing_known_o  (closing_known),
      .finished_o       (finished)
  );

  expanding_framer #(
      .W(W)
  ) u_framer (
      .clk_i,
      .clear_i        (operation.clear),
      .decrypt_i      (operation.decrypt),
      .takes_i        (api.in_valid && api.in_ready && api.in_item.message),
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
