// Ascon-AEAD128 behind cipher_if. One block is staged and one sent while the permutation runs.
module ascon_cipher #(
    parameter int ROUNDS = 1
) (
    input logic clk_i,
    input logic rst_i,

    cipher_if.cipher api
);
  import ascon_pkg::*;

  push_t push;
  job_t job;
  state_t staged, state;
  logic [31:0] echo_q;
  logic [3:0] words;
  logic twelve, free, reserve, is_tag, reserved, unused_middle;

  // With two rounds a block lasts four cycles, and each of them must take a word.
  ascon_sequencer #(
      .BACK_TO_BACK(ROUNDS > 1)
  ) u_sequencer (
      .clk_i,
      .rst_i,
      .key_valid_i      (api.key_valid),
      .key_ready_o      (api.key_ready),
      .keep_i           (api.in_keep),
      .is_ad_i          (api.in_item.ad),
      .is_message_i     (api.in_item.message),
      .last_i           (api.in_last),
      .decrypt_i        (api.in_segment.decrypt),
      .valid_i          (api.in_valid),
      .ready_o          (api.in_ready),
      .push_o           (push),
      .job_o            (job),
      .twelve_o         (twelve),
      .free_i           (free),
      .reserve_o        (reserve),
      .is_tag_o         (is_tag),
      .words_o          (words),
      .reserved_i       (reserved),
      .output_advances_i(!api.out_valid || api.out_ready)
  );

  // The sequencer learns a cycle late that a word has left.
  always_ff @(posedge clk_i) echo_q <= api.out_data;

  ascon_stager u_stager (
      .clk_i,
      .key_i      (api.key_data),
      .key_valid_i(api.key_valid && api.key_ready),
      .push_i     (push),
      .input_i    (api.in_data),
      .echo_i     (echo_q),
      .staged_o   (staged)
  );

  ascon_permutation #(
      .ROUNDS(ROUNDS)
  ) u_permutation (
      .clk_i,
      .rst_i,
      .job_i   (job),
      .twelve_i(twelve),
      .free_o  (free),
      .staged_i(staged),
      .state_o (state)
  );

  ascon_output u_output (
      .clk_i,
      .rst_i,
      .reserve_i (reserve),
      .is_tag_i  (is_tag),
      .words_i   (words),
      .reserved_o(reserved),
      .text_i    (state[1:0]),
      .tag_i     (state[4:3]),
      .data_o    (api.out_data),
      .valid_o   (api.out_valid),
      .ready_i   (api.out_ready)
  );

  assign api.out_reject = 1'b0;
  assign unused_middle  = ^state[2];
endmodule
