// Fits llama_engine to the API's 128-bit cipher interface, one message at a time, and refuses what
// is outside LLAMA's limits or longer than MAX_L. A refused message still runs through the engine,
// which gives it the usual number of words, and the API sends zeros for them.
//
// Synthesis lets every path in a module grow as long as its longest. So this module keeps its
// hierarchy, which parts it from the API, and so does its guard.
(* keep_hierarchy *)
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
  // Short stages leave no time for a handshake to reach the guard or the key schedule, so both follow
  // it by a cycle. The engine's text then passes a queue, and the guard is still ahead of the output.
  localparam bit Lag = PIPELINES == 2 && UNROLL < 4;

  logic waiting, key_ready, cmd_ready, text_ready, nonce_ready_q, key_taken;
  logic [31:0] key;

  // The engine is ready for a nonce or for text, never both, and they arrive in its order.
  assign api.in_ready = nonce_ready_q || text_ready || api.in_item.ad;

  // Registers, to shorten the API's ready paths. They fall at most three cycles after a key's last
  // word or a nonce, when the next key or operation has not yet got past its headers.
  always_ff @(posedge clk_i) begin
    nonce_ready_q <= cmd_ready && !waiting && !(api.in_valid && nonce_ready_q);
    api.key_ready <= key_ready && !waiting;
  end

  optional_delay #(.LAG(Lag), .WIDTH(33)) u_key_lag (
      .clk_i,
      .early_i({api.key_data, api.key_valid && api.key_ready}),
      .late_o ({key, key_taken})
  );

  typedef struct packed {
    logic           taken;
    lwc_pkg::item_t item;
    logic [5:0]     nonzero;  // each 16 bits of a nonce, since the guard only asks if it is zero
    logic           empty;
    logic           partial;
    logic           last;
  } summary_t;

  summary_t summary, judged;
  logic [$clog2(MAX_L+1)-1:0] unused_index;

  always_comb begin
    summary.taken = api.in_valid && api.in_ready;
    summary.item = api.in_item;
    for (int i = 0; i < 6; i++) summary.nonzero[i] = api.in_data[32+16*i+:16] != '0;
    summary.empty = !api.in_keep[15];
    summary.partial = api.in_segment.length[3:0] != '0;
    summary.last = api.in_last;
  end

  optional_delay #(.LAG(Lag), .WIDTH($bits(summary_t))) u_lag (.clk_i, .early_i(summary), .late_o(judged));

  (* keep_hierarchy *)
  llama_guard #(
      .W    (16),
      .MAX_L(MAX_L)
  ) u_guard (
      .clk_i,
      .rst_i,
      .new_key_i   (key_taken),
      .take_i      (judged.taken),
      .item_i      (judged.item),
      .data_i      (16'(judged.nonzero)),
      .empty_i     (judged.empty),
      .partial_i   (judged.partial),
      .block_ends_i(1'b1),
      .last_i      (judged.last),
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
      .key_i        (key),
      .key_valid_i  (key_taken),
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
