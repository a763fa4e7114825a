// AES-LBBB behind cipher_if: the key, the collector, the engine and an output buffer. One piece
// is gathered and one block sent while AES runs. AD in several segments is refused.
module aes_lbbb_cipher #(
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    cipher_if.cipher api
);
  aes_lbbb_pkg::piece_t piece;
  logic piece_valid, piece_taken, refused;
  logic [127:0] key_q, out_block, out_block_q;
  logic [3:0] out_words, out_words_q;

  // The engine reads the key only with the nonce, and the API offers no key that early.
  assign api.key_ready = 1'b1;

  always_ff @(posedge clk_i) begin
    if (api.key_valid) key_q <= {key_q[95:0], api.key_data};
  end

  aes_lbbb_collector u_collector (
      .clk_i,
      .rst_i,
      .data_i   (api.in_data),
      .keep_i   (api.in_keep),
      .last_i   (api.in_last),
      .eoi_i    (api.in_eoi),
      .eot_i    (api.in_segment.eot),
      .decrypt_i(api.in_segment.decrypt),
      .valid_i  (api.in_valid),
      .ready_o  (api.in_ready),
      .piece_o  (piece),
      .valid_o  (piece_valid),
      .taken_i  (piece_taken),
      .refused_o(refused)
  );

  aes_lbbb_engine #(
      .SBOX_TABLE(SBOX_TABLE)
  ) u_engine (
      .clk_i,
      .rst_i,
      .key_i        (key_q),
      .piece_i      (piece),
      .piece_valid_i(piece_valid),
      .piece_taken_o(piece_taken),
      .out_free_i   (!api.out_valid),
      .out_block_o  (out_block),
      .out_words_o  (out_words)
  );

  assign api.out_data  = out_block_q[127:96];
  assign api.out_valid = out_words_q[3];

  always_ff @(posedge clk_i) begin
    if (!api.out_valid) begin
      out_block_q <= out_block;
      out_words_q <= out_words;
      api.out_reject <= refused;
    end else if (api.out_ready) begin
      out_block_q[127:32] <= out_block_q[95:0];
      out_words_q <= out_words_q << 1;
    end
    if (rst_i) out_words_q <= '0;
  end
endmodule
