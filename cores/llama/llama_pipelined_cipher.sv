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
  // A stage of four rounds leaves time for the API's handshakes to reach the pipeline's enables.
  // Shorter stages need a buffer on each side.
  localparam bit Buffered = UNROLL < 4;

  typedef struct packed {
    logic         decrypt;
    logic         last;
    logic [127:0] data;
  } word_t;

  logic waiting, key_ready, offers, accepts, takes;
  logic [$clog2(MAX_L+1)-1:0] unused_index;

  assign api.key_ready = key_ready && !waiting;
  assign api.in_ready = !waiting && (accepts || api.in_item.ad);
  assign offers = api.in_valid && !waiting && !api.in_item.ad;
  assign takes = api.in_valid && api.in_ready;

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

  word_t offered, word;
  llama_pkg::result_t result;
  logic word_valid, cmd_ready, text_ready, result_valid, result_ready, unused_flags;

  assign offered = '{decrypt: api.in_segment.decrypt, last: api.in_last, data: api.in_data};
  assign unused_flags = ^{result.is_tag, result.decrypt, result.refused};

  // The engine is ready for a nonce or for text, never both, and they arrive in its order.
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
      .cmd_nonce_i  (word.data[127:32]),
      .cmd_decrypt_i(word.decrypt),
      .cmd_refuse_i (1'b0),
      .cmd_valid_i  (word_valid),
      .cmd_ready_o  (cmd_ready),
      .text_i       (word.data),
      .text_last_i  (word.last),
      .text_valid_i (word_valid),
      .text_ready_o (text_ready),
      .out_o        (result),
      .out_valid_o  (result_valid),
      .out_ready_i  (result_ready)
  );

  // The engine sees an empty message as one block, whose output must be dropped.
  logic drop_q;

  always_ff @(posedge clk_i) begin
    if (rst_i || (result_valid && result_ready)) drop_q <= 1'b0;
    if (!rst_i && takes && api.in_item.message && !api.in_keep[15]) drop_q <= 1'b1;
  end

  if (Buffered) begin : gen_buffers
    stream_skid_buffer #(
        .WIDTH($bits(word_t))
    ) u_in (
        .clk_i,
        .rst_i,
        .data_i (offered),
        .valid_i(offers),
        .ready_o(accepts),
        .data_o (word),
        .valid_o(word_valid),
        .ready_i(cmd_ready || text_ready)
    );
    stream_skid_buffer #(
        .WIDTH(128)
    ) u_out (
        .clk_i,
        .rst_i,
        .data_i (result.data),
        .valid_i(result_valid && !drop_q),
        .ready_o(result_ready),
        .data_o (api.out_data),
        .valid_o(api.out_valid),
        .ready_i(api.out_ready)
    );
  end else begin : gen_direct
    assign word = offered;
    assign word_valid = offers;
    assign accepts = cmd_ready || text_ready;
    assign api.out_data = result.data;
    assign api.out_valid = result_valid && !drop_q;
    assign result_ready = api.out_ready;
  end
endmodule
