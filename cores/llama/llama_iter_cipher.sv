// LLAMA on one round-per-cycle ARADI, for any L, with no stored hash keys.
//
// Block i takes four calls, back to back: its keystream, the two halves of H_i, and its term S_i.
// The nonce is block 0, which needs no keystream. A 32-bit path works in the calls' shadow: it
// moves the text while the second half of H_i is computed, and adds S_i to the tag during the
// next keystream call. Only late text stalls ARADI.
//
// Each source of ARADI's input is a register that its synchronous reset keeps at zero until its
// turn, so choosing among them takes one 4-input LUT a bit.
module llama_iter_cipher (
    input logic clk_i,
    input logic rst_i,
    input logic status_i,  // the status word leaves the core
    input logic success_i,

    cipher_if.cipher api
);
  typedef struct packed {
    logic keystream;
    logic upper;  // of the hash key
    logic lower;
    logic term;
  } call_t;

  localparam call_t FirstCall = '{upper: 1'b1, default: 1'b0};

  call_t next_q;  // one-hot: the call that enters ARADI next
  logic running_q;  // calls remain
  logic in_text_q, in_sum_q;  // the 32-bit path's job
  logic padding_q;  // the item ended before the block did
  logic [1:0] word_q;
  logic aradi_ready, aradi_done, starts, room, wants_text, has_text, steps, waiting;
  logic [31:0] index;

  assign starts = running_q && aradi_ready;
  assign room = !api.out_valid || api.out_ready;
  assign wants_text = in_text_q && !padding_q && room;
  assign has_text = wants_text && api.in_valid && !api.in_item.ad;
  // Only the last sum is sent, so the others need not wait for the receiver.
  assign steps = has_text || padding_q || (in_sum_q && (running_q || room));

  assign api.in_ready = wants_text || api.in_item.ad;
  assign api.key_ready = !waiting;

  llama_guard #(
      .W(32)
  ) u_guard (
      .clk_i,
      .rst_i,
      .new_key_i   (api.key_valid && api.key_ready),
      .take_i      (api.in_valid && api.in_ready),
      .item_i      (api.in_item),
      .data_i      (api.in_data),
      .empty_i     (!api.in_keep[3]),
      .partial_i   (api.in_segment.length[3:0] != '0),
      .block_ends_i(&word_q),
      .last_i      (api.in_last),
      .status_i,
      .success_i,
      .index_o     (index),
      .refused_o   (api.out_reject),
      .waiting_o   (waiting)
  );

  always_ff @(posedge clk_i) begin
    if (api.in_valid && !waiting) running_q <= 1'b1;
    if (starts && next_q.term && waiting) running_q <= 1'b0;
    if (starts) next_q <= {next_q.term, next_q.keystream, next_q.upper, next_q.lower};

    if (starts && next_q.lower) in_text_q <= 1'b1;
    if (aradi_done && next_q.keystream) in_sum_q <= 1'b1;
    if (aradi_done && !running_q) next_q <= FirstCall;
    if (has_text && api.in_last) padding_q <= 1'b1;
    if (steps) word_q <= word_q + 1'b1;
    if (steps && &word_q) {in_text_q, in_sum_q, padding_q} <= '0;

    if (room) begin
      api.out_valid <= in_sum_q ? !running_q : has_text && api.in_item.message && api.in_keep[3];
    end

    if (rst_i) begin
      next_q <= FirstCall;
      {running_q, in_text_q, in_sum_q, padding_q, word_q, api.out_valid} <= '0;
    end
  end

  // The 32-bit path. Its registers shift a word at a time, the first word ending on top.
  logic [7:0][31:0] key_q;
  logic [2:0][31:0] nonce_q;
  logic [3:0][31:0] result_q, tag_q, text_q;
  logic [127:0] result;
  logic [31:0] sum, ciphertext;
  logic [1:0] words_left;

  assign words_left = ~word_q;
  assign sum = (in_sum_q ? tag_q[3] : api.in_data) ^ result_q[words_left];
  assign ciphertext = padding_q ? '0
      : api.in_item.nonce || api.in_segment.decrypt ? api.in_data : sum;

  always_ff @(posedge clk_i) begin
    if (api.key_valid && api.key_ready) key_q <= {key_q[6:0], api.key_data};
    if (has_text && api.in_item.nonce) nonce_q <= {nonce_q[1:0], api.in_data};
    if (aradi_done && (next_q.upper || next_q.keystream)) result_q <= result;
    if (room) api.out_data <= sum;

    if (!running_q && !waiting) tag_q <= '0;
    else if (in_sum_q && steps) tag_q <= {tag_q[2:0], sum};

    if (!next_q.term) text_q <= '0;
    else if (in_text_q && steps) text_q <= {text_q[2:0], ciphertext};
  end

  // ARADI's input. The lower half of H_i comes straight from the call before.
  logic [127:0] counter_block_q, block;
  logic [32:0] half_index_q;
  logic [63:0] upper_q, lower;

  always_ff @(posedge clk_i) begin
    counter_block_q <= next_q.keystream ? {nonce_q, index} : '0;
    half_index_q <= next_q.upper || next_q.lower ? {index, next_q.lower} : '0;

    if (next_q.keystream || next_q.upper) upper_q <= '0;
    else if (aradi_done && next_q.lower) upper_q <= result[127:64];
  end

  assign lower = next_q.term ? result[127:64] : '0;
  assign block = counter_block_q | {64'(half_index_q), 64'b0} | (text_q ^ {upper_q, lower});

  aradi_engine u_aradi (
      .clk_i,
      .rst_i,
      .key_i      (key_q),
      .in_data_i  (block),
      .in_valid_i (running_q),
      .in_ready_o (aradi_ready),
      .out_data_o (result),
      .out_valid_o(aradi_done),
      .out_ready_i(!in_text_q)
  );
endmodule
