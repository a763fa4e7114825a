// AES-GCM behind cipher_if: the order of the steps, and the words between the API, the
// keystream and GHASH. The nonce has 96 bits; the AD and the message are under 2^36 bytes each.
//
// A block's four words have ten cycles or more, so each gets two: one to take it into registers,
// and one to shift the keystream and GHASH's buffer. No handshake then reaches a wide register.
//
// The keystream restarts three times: for the hash subkey after a new key, for the message while
// the AD is hashed, and for the tag's mask while the last blocks are hashed.
module aes_gcm_cipher #(
    parameter int KEY_BITS   = 128,
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    cipher_if.cipher api
);
  localparam int WordCountBits = 34;

  typedef struct packed {
    logic nonce;  // also between operations, when a key may come
    logic subkey;
    logic ad;
    logic ad_padding;
    logic message;
    logic message_padding;
    logic [3:0] lengths;  // a bit for each word, as for the tag
    logic [3:0] tag;
  } state_t;

  state_t state_q, state_d;
  logic [KEY_BITS-1:0] key_q;
  logic [127:0] subkey_q, keystream, hash;
  logic [95:0] nonce_q;
  logic [31:0] hash_word_q;
  logic restart_q, next_q, push_q, in_tag_q;
  logic keystream_valid, keystream_valid_next, hash_full, hash_full_next, hash_aligned, hash_done;

  aes_gcm_keystream #(
      .KEY_BITS  (KEY_BITS),
      .SBOX_TABLE(SBOX_TABLE)
  ) u_keystream (
      .clk_i,
      .key_i          (key_q),
      .nonce_i        (nonce_q),
      .restart_i      (restart_q),
      .first_counter_i({state_q.ad, state_q.message_padding}),
      .block_o        (keystream),
      .valid_o        (keystream_valid),
      .valid_next_o   (keystream_valid_next),
      .next_i         (next_q)
  );

  // The smallest digit that keeps up with the keystream.
  aes_gcm_ghash #(
      .DIGIT_BITS(KEY_BITS == 128 ? 16 : 12)
  ) u_ghash (
      .clk_i,
      .clear_i    (state_q.nonce),
      .subkey_i   (subkey_q),
      .word_i     (hash_word_q),
      .push_i     (push_q),
      .full_o     (hash_full),
      .full_next_o(hash_full_next),
      .aligned_o  (hash_aligned),
      .hash_o     (hash),
      .done_o     (hash_done)
  );

  logic takes, takes_data, item_ends, key_ends, has_bytes;
  logic hash_room, padding, padded, sends_tag, sends, out_held;

  assign api.key_ready = state_q.nonce;
  assign api.out_reject = 1'b0;

  assign takes = api.in_valid && api.in_ready;
  assign has_bytes = api.in_keep[3];
  assign takes_data = takes && has_bytes && !state_q.nonce;
  assign item_ends = takes && api.in_last;
  assign key_ends = state_q.nonce && api.key_valid && api.key_last;
  assign hash_room = !push_q && !hash_full;
  assign padding = state_q.ad_padding || state_q.message_padding;
  assign padded = !push_q && hash_aligned;
  assign sends_tag = in_tag_q && hash_done && keystream_valid && !api.out_valid;
  assign sends = (takes_data && state_q.message) || sends_tag;
  assign out_held = api.out_valid && !api.out_ready;

  always_comb begin
    state_d = state_q;
    if (key_ends) {state_d.nonce, state_d.subkey} = 2'b01;
    if (state_q.subkey && keystream_valid && !restart_q) {state_d.subkey, state_d.nonce} = 2'b01;
    if (state_q.nonce && item_ends) {state_d.nonce, state_d.ad} = 2'b01;
    if (state_q.ad && item_ends) {state_d.ad, state_d.ad_padding} = 2'b01;
    if (state_q.ad_padding && padded) {state_d.ad_padding, state_d.message} = 2'b01;
    if (state_q.message && item_ends) {state_d.message, state_d.message_padding} = 2'b01;
    if (hash_room) state_d.lengths = state_q.lengths << 1;
    if (state_q.message_padding && padded) {state_d.message_padding, state_d.lengths[0]} = 2'b01;
    if (sends_tag) state_d.tag = state_q.tag << 1;
    if (state_q.lengths[3] && hash_room) state_d.tag[0] = 1'b1;
    if (state_q.tag[3] && sends_tag) state_d.nonce = 1'b1;
  end

  // in_ready is decided a cycle ahead, because the API's longest paths start from it.
  logic message_ready;

  // An empty message needs no keystream, and does not wait for it.
  assign message_ready = (keystream_valid_next && !out_held) || (api.in_valid && !has_bytes);

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    // A cycle behind the state, by when GHASH has the last word of the lengths.
    in_tag_q <= |state_q.tag && !(state_q.tag[3] && sends_tag);
    restart_q <= key_ends || (item_ends && !state_q.ad);
    push_q <= takes_data || (hash_room && (|state_q.lengths || (padding && !hash_aligned)));
    next_q <= sends;
    api.out_valid <= sends || out_held;
    api.in_ready <= state_q.nonce ? !item_ends && !key_ends
        : !takes && !hash_full_next && (state_q.ad || (state_q.message && message_ready));
    if (rst_i) begin
      state_q <= '{nonce: 1'b1, default: '0};
      {in_tag_q, api.out_valid, api.in_ready} <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (api.key_valid && state_q.nonce) key_q <= {key_q[KEY_BITS-33:0], api.key_data};
    if (takes && state_q.nonce) nonce_q <= {nonce_q[63:0], api.in_data};
    if (state_q.subkey) begin
      nonce_q  <= '0;
      subkey_q <= keystream;
    end
  end

  // One counter measures the AD, then the message. length_q hands each to GHASH in turn.
  logic [WordCountBits-1:0] words_q;
  logic [1:0] tail_q;
  logic whole_word_q, ad_ends;
  logic [63:0] length_q;

  assign ad_ends = state_q.ad_padding && padded;

  always_ff @(posedge clk_i) begin
    whole_word_q <= takes_data && api.in_keep[0];
    if (whole_word_q) words_q <= words_q + 1'b1;
    if (state_q.nonce || ad_ends) words_q <= '0;
    if (state_q.ad || state_q.message) tail_q <= {api.in_keep[2] && !api.in_keep[0], ^api.in_keep};
    if (state_q.ad_padding || state_q.lengths[2]) length_q <= 64'({words_q, tail_q, 3'b000});
  end

  logic [31:0] tag_word, length_word, ciphertext_mask;

  assign length_word = state_q.lengths[0] || state_q.lengths[2] ? length_q[63:32] : length_q[31:0];

  always_comb begin
    tag_word = '0;
    for (int i = 0; i < 4; i++) begin
      tag_word |= hash[127-32*i-:32] & {32{state_q.tag[i]}};
      ciphertext_mask[8*i+:8] = {8{state_q.message && !api.in_segment.decrypt && api.in_keep[i]}};
    end
  end

  always_ff @(posedge clk_i) begin
    if (!api.out_valid) api.out_data <= keystream[127:96] ^ (in_tag_q ? tag_word : api.in_data);
    hash_word_q <= |state_q.lengths ? length_word
                                    : api.in_data ^ (keystream[127:96] & ciphertext_mask);
    if (padding) hash_word_q <= '0;
  end
endmodule
