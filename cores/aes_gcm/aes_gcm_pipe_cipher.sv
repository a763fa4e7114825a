// AES-GCM behind cipher_if at a block every cycle. The nonce has 96 bits; the AD and the message
// are under 2^36 bytes each.
//
// Handshakes only decide what is to happen. The data follows through stages that never stall, and
// a queue takes the words that are under way when the output does. So no handshake reaches a wide
// register. A register's number is the cycle, after the decision, in which it holds that word:
//
//   1  the enables are on their way     3  text goes to the queue, ciphertext to GHASH
//   2  the keystream moves              4  GHASH moves
module aes_gcm_pipe_cipher #(
    parameter int KEY_BITS   = 128,
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    cipher_if.cipher api
);
  localparam int Rounds = KEY_BITS / 32 + 6;
  localparam int Stages = 3 * Rounds;

  typedef struct packed {
    logic keying;
    logic nonce;  // also between operations, when a key may come
    logic ad;
    logic message;
    logic lengths;
  } state_t;

  typedef struct packed {
    logic        advance;      // the keystream
    logic        is_mask;      // its block is the one for the tag
    logic        sends;
    logic        hashes_text;  // rather than the input
    logic        ends_ad;
    logic        is_lengths;
    logic [15:0] keep;         // the bytes to hash
  } step_t;

  state_t state_q;
  step_t step1_q, step2_q;
  logic [5:0] fill_q;
  logic filling_q, fill_ends_q, restart1_q, word1_q, whole1_q, hash1_q, hash_last1_q;
  logic takes, takes_word, item_ends, key_ends;
  logic expanded, subkey_request, keyed, hash_busy, room;

  assign api.key_ready = state_q.nonce;
  assign api.out_reject = 1'b0;

  assign takes = api.in_valid && api.in_ready;
  assign takes_word = takes && api.in_keep[15] && !state_q.nonce;
  assign item_ends = takes && api.in_last;
  assign key_ends = state_q.nonce && api.key_valid && api.key_last;

  always_ff @(posedge clk_i) begin
    state_q <= '{
        keying: key_ends || (state_q.keying && !keyed),
        nonce: keyed || state_q.lengths || (state_q.nonce && !takes && !key_ends),
        ad: item_ends ? state_q.nonce : state_q.ad,
        message: item_ends ? state_q.ad : state_q.message,
        lengths: item_ends && state_q.message
    };
    // Even an empty message waits for the keystream, whose first block masks the tag.
    api.in_ready <= !item_ends && !key_ends && (state_q.nonce || (state_q.ad && !hash_busy) ||
        (state_q.message && room && (fill_ends_q || !filling_q)));

    // The nonce starts the keystream, which runs until its first block has left the pipeline.
    filling_q <= (takes && state_q.nonce) || (filling_q && !fill_ends_q);
    fill_q <= filling_q ? fill_q + 1'b1 : '0;
    fill_ends_q <= filling_q && fill_q == 6'(Stages - 2);

    if (rst_i) begin
      state_q <= '{nonce: 1'b1, default: 1'b0};
      {api.in_ready, filling_q} <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    step1_q <= '{
        advance: state_q.keying || filling_q || (takes && !state_q.ad),
        is_mask: fill_ends_q,
        sends: takes_word && state_q.message,
        hashes_text: state_q.keying || (state_q.message && !api.in_segment.decrypt),
        ends_ad: item_ends && state_q.ad,
        is_lengths: state_q.lengths,
        keep: api.in_keep
    };
    restart1_q <= state_q.nonce || state_q.keying;
    word1_q <= takes_word;
    whole1_q <= takes_word && api.in_keep[0];
    hash1_q <= takes_word || state_q.lengths || subkey_request;
    hash_last1_q <= state_q.lengths || subkey_request;

    step2_q <= step1_q;
    if (!word1_q) step2_q.keep <= {16{hash_last1_q}};
    if (rst_i) {step1_q.sends, step2_q.sends, hash_last1_q} <= '0;
  end

  // While a key is loading, every block in the pipeline is zero, and so becomes H.
  logic [Rounds:0][127:0] round_keys;
  logic [127:0] keystream;
  logic [95:0] nonce_q;
  logic [31:0] counter;

  always_ff @(posedge clk_i) begin
    if (state_q.nonce) nonce_q <= api.in_data[127:32];
    if (state_q.keying) nonce_q <= '0;
  end

  aes_gcm_pipe_counter u_counter (
      .clk_i,
      .restart_i(restart1_q),
      .first_i  (!state_q.keying),
      .step_i   (step2_q.advance),
      .count_o  (counter)
  );

  aes_round_keys #(
      .KEY_BITS  (KEY_BITS),
      .SBOX_TABLE(SBOX_TABLE)
  ) u_round_keys (
      .clk_i,
      .rst_i,
      .word_i      (api.key_data),
      .push_i      (api.key_valid && state_q.nonce),
      .last_i      (api.key_last),
      .round_keys_o(round_keys),
      .done_o      (expanded)
  );

  aes_pipeline #(
      .ROUNDS    (Rounds),
      .SBOX_TABLE(SBOX_TABLE)
  ) u_pipeline (
      .clk_i,
      .advance_next_i(step1_q.advance),
      .round_keys_i  (round_keys),
      .block_i       ({nonce_q, counter}),
      .block_o       (keystream)
  );

  // One counter measures the AD, then the message. Only an item's last segment has a partial block.
  logic [31:0] blocks;
  logic [3:0] tail1_q, tail2_q;
  logic [35:0] ad_bytes_q;
  logic [127:0] lengths3_q;
  logic recount2_q;

  aes_gcm_pipe_counter u_blocks (
      .clk_i,
      .restart_i(recount2_q),
      .first_i  (1'b0),
      .step_i   (whole1_q),
      .count_o  (blocks)
  );

  always_ff @(posedge clk_i) begin
    if (state_q.ad || state_q.message) tail1_q <= api.in_segment.length[3:0];
    tail2_q <= tail1_q;
    recount2_q <= step1_q.ends_ad || step1_q.is_lengths || expanded;
    if (step2_q.ends_ad) ad_bytes_q <= {blocks, tail2_q};
    lengths3_q <= step2_q.is_lengths ? {64'({ad_bytes_q, 3'b0}), 64'({blocks, tail2_q, 3'b0})} : '0;
  end

  logic [127:0] data1_q, data2_q, data3_q, message2_q, text3_q, block4_q, mask_q, hash;
  logic [15:0] drop3_q;
  logic is_mask3_q, sends3_q, hashes_text3_q, hash_valid;

  always_ff @(posedge clk_i) begin
    data1_q <= api.in_data;
    data2_q <= word1_q ? data1_q : '0;
    data3_q <= data2_q;
    message2_q <= step1_q.sends ? data1_q : '0;  // AD may pass as the mask leaves the pipeline
    text3_q <= message2_q ^ keystream;
    drop3_q <= ~step2_q.keep;
    is_mask3_q <= step2_q.is_mask;
    sends3_q <= step2_q.sends && !rst_i;
    hashes_text3_q <= step2_q.hashes_text;

    if (is_mask3_q) mask_q <= text3_q;
    block4_q <= hashes_text3_q ? text3_q : data3_q | lengths3_q;
    for (int b = 0; b < 16; b++) begin
      if (drop3_q[b]) block4_q[8*b+:8] <= '0;
    end
  end

  logic [127:0] queued;
  logic subkey_hash_q, queued_valid, out_room, unused_queue_ready;

  aes_gcm_pipe_ghash #(
      .SUBKEY_CYCLES(Stages)
  ) u_ghash (
      .clk_i,
      .rst_i,
      .new_key_i       (expanded),
      .subkey_request_o(subkey_request),
      .keyed_o         (keyed),
      .push_i          (hash1_q),
      .last_i          (hash_last1_q),
      .block_i         (block4_q),
      .busy_o          (hash_busy),
      .hash_o          (hash),
      .hash_valid_o    (hash_valid)
  );

  // Not state_q.keying, since the last tag of the old key may come after the new key's last word.
  always_ff @(posedge clk_i) subkey_hash_q <= !rst_i && (expanded || (subkey_hash_q && !keyed));

  // At most five words and a tag are under way once room falls.
  stream_fifo #(
      .WIDTH(128),
      .DEPTH(16)
  ) u_queue (
      .clk_i,
      .rst_i,
      .data_i      (sends3_q ? text3_q : hash ^ mask_q),
      .valid_i     (sends3_q || (hash_valid && !subkey_hash_q)),
      .ready_o     (unused_queue_ready),
      .half_empty_o(room),
      .data_o      (queued),
      .valid_o     (queued_valid),
      .ready_i     (out_room)
  );

  // A register keeps the queue's RAM off the path to the API's comparison of the tags.
  assign out_room = !api.out_valid || api.out_ready;

  always_ff @(posedge clk_i) begin
    if (out_room) {api.out_data, api.out_valid} <= {queued, queued_valid};
    if (rst_i) api.out_valid <= 1'b0;
  end
endmodule
