// The engine's data path on two ARADI pipelines: one makes keystream, the other the tag's terms.
// The first stalls while text is late or cannot be stored.
//
// With LINES, the next line's text is ready before this line's tag, so it waits in a queue, and
// the second pipeline stalls behind a tag that cannot leave. Otherwise there is one message at a
// time, and the second pipeline never stalls.
//
// Short stages leave no time for a handshake to reach thousands of enables. With LAG the data
// therefore follows the handshakes by one cycle, and each stage takes its enable from a register
// of its own. The queue then catches the text that is on its way when the receiver stalls.
module llama_two_pipelines
  import aradi_pkg::*;
  import llama_pkg::*;
#(
    parameter int UNROLL = 4,
    parameter bit LINES  = 1'b0,
    parameter bit LAG    = 1'b0   // not with LINES
) (
    input logic        clk_i,
    input logic        rst_i,
    input round_keys_t round_keys_i,

    output logic        advance_o,
    input  block_t      block_i,      // a counter block, whose nonce also serves for S_0
    input  block_t      hash_key_i,
    input  logic        keystream_i,  // keystream is leaving ARADI
    input  logic        encrypt_i,
    input  term_token_t term_i,
    output logic [63:0] half_key_o,

    input  block_t text_i,
    input  logic   text_empty_i,
    input  logic   text_valid_i,
    output logic   text_ready_o,

    output result_t out_o,
    output logic    out_valid_o,
    input  logic    out_ready_i
);
  localparam int Depth = Rounds / UNROLL;

  typedef struct packed {
    logic   last;
    logic   empty;
    logic   refused;
    block_t data;
  } text_t;

  logic room, text_room, terms_advance, tag_turn_q, tag_valid_q;

  assign room = !out_valid_o || out_ready_i;
  assign terms_advance = !LINES || !tag_valid_q || (tag_turn_q && room);
  assign advance_o = terms_advance && (!keystream_i || (text_valid_i && text_room));
  assign text_ready_o = terms_advance && keystream_i && text_room;

  // What the handshakes decide for the data.
  term_token_t decided, entering;
  block_t block, text;
  logic [Depth-1:0] enable;
  logic has_text, encrypt, empty, takes, text_valid;

  assign takes = text_valid_i && text_ready_o;

  always_comb begin
    decided = term_i;
    decided.valid = term_i.valid && advance_o;
  end

  optional_delay #(.LAG(LAG), .WIDTH(256 + $bits(term_token_t) + 4)) u_lag (
      .clk_i,
      .early_i({block_i, text_i, decided, keystream_i, encrypt_i, text_empty_i, takes}),
      .late_o ({block, text, entering, has_text, encrypt, empty, text_valid})
  );

  for (genvar s = 0; s < Depth; s++) begin : gen_enable
    optional_delay #(.LAG(LAG)) u_lag (.clk_i, .early_i(advance_o), .late_o(enable[s]));
  end

  // The keystream.
  block_t keystream;
  text_t result, queued;
  logic queued_valid;

  aradi_rounds #(
      .UNROLL(UNROLL)
  ) u_keystream (
      .clk_i,
      .enable_i(enable),
      .round_keys_i,
      .block_i (block ^ round_keys_i[0]),
      .block_o (keystream)
  );

  assign half_key_o = keystream[127:64];
  assign result = '{
          last: entering.last,
          empty: empty,
          refused: entering.refused,
          data: text ^ keystream
      };

  if (LINES || LAG) begin : gen_queue
    logic has_room, half_empty;

    llama_text_queue #(
        .WIDTH($bits(text_t)),
        .DEPTH(LINES ? 2 * Depth : 8)
    ) u_queue (
        .clk_i,
        .rst_i,
        .data_i      (result),
        .valid_i     (text_valid),
        .ready_o     (has_room),
        .half_empty_o(half_empty),
        .data_o      (queued),
        .valid_o     (queued_valid),
        .tag_turn_i  (tag_turn_q),
        .out_valid_i (out_valid_o),
        .out_ready_i
    );
    assign text_room = LAG ? half_empty : has_room;
  end else begin : gen_no_queue
    assign {queued, queued_valid, text_room} = {result, text_valid, room};
  end

  // The tag.
  term_token_t [Depth:0] terms_q;
  term_token_t leaving;
  block_t input_q, term, tag_q;
  logic tag_decrypt_q, tag_refused_q;

  aradi_rounds #(
      .UNROLL(UNROLL)
  ) u_terms (
      .clk_i,
      .enable_i({Depth{terms_advance}}),
      .round_keys_i,
      .block_i (input_q),
      .block_o (term)
  );

  assign leaving = terms_q[Depth];

  always_ff @(posedge clk_i) begin
    if (tag_turn_q && room) tag_valid_q <= 1'b0;

    if (terms_advance) begin
      input_q <= (has_text ? text : {block[127:32], 32'b0}) ^ round_keys_i[0] ^ hash_key_i ^
          (encrypt ? keystream : '0);
      terms_q <= {terms_q[Depth-1:0], entering};
      if (leaving.valid) begin
        tag_q <= (leaving.first ? '0 : tag_q) ^ term;
        tag_valid_q <= leaving.last;
        tag_decrypt_q <= leaving.decrypt;
        tag_refused_q <= leaving.refused;
      end
    end

    if (room) begin
      out_o <= '{
          is_tag: tag_turn_q,
          decrypt: tag_decrypt_q,
          refused: tag_turn_q ? tag_refused_q : queued.refused,
          data: tag_turn_q ? tag_q : queued.data
      };
      out_valid_o <= tag_turn_q ? tag_valid_q : queued_valid && !queued.empty;
      tag_turn_q <= tag_turn_q ? !tag_valid_q : queued_valid && queued.last;
    end

    if (rst_i) begin
      terms_q <= '0;
      {tag_turn_q, tag_valid_q, out_valid_o} <= '0;
    end
  end
endmodule
