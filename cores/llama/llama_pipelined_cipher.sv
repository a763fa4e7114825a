// Fits llama_engine to the API's 128-bit cipher interface, one message at a time, and refuses what
// is outside LLAMA's limits or longer than MAX_L. A refused message still runs through the engine,
// which gives it the usual number of words, and the API sends zeros for them.
module llama_pipelined_cipher #(
    parameter int UNROLL     = 4,
    parameter int PIPELINES  = 1,
    parameter int MAX_L      = 96,
    parameter int BANK_DEPTH = 16
) (
    input logic clk_i,
    input logic rst_i,
    input logic status_i,  // the status word leaves the core
    input logic success_i,

    cipher_if.cipher api
);
  logic waiting, key_ready, cmd_ready, text_ready, nonce_ready_q, takes;
  logic [$clog2(MAX_L+1)-1:0] unused_index;

  // The engine is ready for a nonce or for text, never both, and they arrive in its order.
  assign api.in_ready = nonce_ready_q || text_ready || api.in_item.ad;
  assign api.key_ready = key_ready && !waiting;
  assign takes = api.in_valid && api.in_ready;

  // A register, to shorten the API's ready path. It falls two cycles after a key's last word,
  // when the next operation has not yet got past its headers.
  always_ff @(posedge clk_i) begin
    nonce_ready_q <= cmd_ready && !waiting && !(api.in_valid && nonce_ready_q);
  end

  llama_guard #(
      .W    (128),
      .MAX_L(MAX_L)
  ) u_guard (
      .clk_i,
      .rst_i,
      .new_key_i   (api.key_valid && !waiting),
      .take_i      (takes),
      .item_i      (api.in_item),
      .data_i      (api.in_data),
      .empty_i     (!api.in_keep[15]),
      .partial_i   (api.in_segment.length[3:0] != '0),
      .block_ends_i(1'b1),
      .last_i      (api.in_last),
      .status_i,
      .success_i,
      .index_o     (unused_index),
      .refused_o   (api.out_reject),
      .waiting_o   (waiting)
  );

  llama_pkg::result_t result;
  logic unused_flags;

  assign api.out_data = result.data;
  assign unused_flags = ^{result.is_tag, result.decrypt, result.refused};

  llama_engine #(
      .UNROLL    (UNROLL),
      .PIPELINES (PIPELINES),
      .MAX_L     (MAX_L),
      .BANK_DEPTH(BANK_DEPTH)
  ) u_engine (
      .clk_i,
      .rst_i,
      .key_i        (api.key_data),
      .key_valid_i  (api.key_valid && !waiting),
      .key_ready_o  (key_ready),
      .cmd_nonce_i  (api.in_data[127:32]),
      .cmd_decrypt_i(api.in_segment.decrypt),
      .cmd_refuse_i (1'b0),
      .cmd_valid_i  (api.in_valid && nonce_ready_q),
      .cmd_ready_o  (cmd_ready),
      .text_i       (api.in_data),
      .text_last_i  (api.in_last),
      .text_empty_i (!api.in_keep[15]),
      .text_valid_i (api.in_valid && api.in_item.message),
      .text_ready_o (text_ready),
      .out_o        (result),
      .out_valid_o  (api.out_valid),
      .out_ready_i  (api.out_ready)
  );
endmodule
