// Runs one operation at a time, and cuts its input into blocks: the nonce, the AD, the message and
// a block for the tag. A short last block of AD or message is padded with 80 and zeros, and empty
// AD has no block. After a new key it sends the blocks that become the mode's subkey.
//
// A word leaves in the cycle in which it is taken. A block's label follows its last word.
//
// With EXPANDING the tag's segment passes too, and ends in a flag byte that says whether the
// plaintext was padded.
module block_sequencer #(
    parameter int           W                = 32,
    parameter int           NONCE_PREFIX     = 0,     // zero bytes before the nonce, in its block
    parameter logic [127:0] NONCE_FILL       = '0,    // is added to that block
    parameter int           PLAINTEXT_PREFIX = 0,     // only if the nonce has none
    parameter int           SUBKEY_PASSES    = 1,     // 1 or 2
    parameter bit           PADS_EMPTY       = 1'b1,  // an empty message has a block
    parameter bit           EXPANDING        = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [W-1:0]   data_i,
    input  logic [W/8-1:0] keep_i,
    input  logic           last_i,
    input  logic           decrypt_i,
    input  logic           valid_i,
    output logic           ready_o,

    input logic key_ends_i,
    input logic expanded_i,
    input logic subkey_done_i,
    input logic room_i,           // two more words would fit
    input logic message_waits_i,
    input logic finished_i,

    output logic [W-1:0]            word_o,
    output logic                    valid_o,
    output block_pkg::block_label_t label_o,
    output logic                    label_valid_o,
    output block_pkg::operation_t   operation_o
);
  localparam int Bytes = W / 8;
  localparam int Words = 128 / W;

  typedef struct packed {
    logic expand;
    logic subkey;
    logic subkey_wait;
    logic nonce;
    logic ad;
    logic message;
    logic tag;
    logic flag;
    logic drain;
  } state_t;

  state_t state_q, state_d;
  logic filling_q, filling_d;  // the item's input is over, but not its last block
  logic fills_q;  // filling_q, and there is room
  logic first_q, second_pass_q, kept_q, clear_q, decrypt_q, padded_q, malformed_q;
  logic [15:0] tail_keep_q;
  logic [Words-1:0] position;

  logic [W-1:0] given, data;
  logic [Bytes-1:0] given_keep, keep, follows_kept;
  logic ready_q, takes, inserts, spills;

  assign {given, given_keep} = filling_q ? '0 : {data_i, keep_i};
  assign ready_o = ready_q && !inserts;
  assign takes = valid_i && ready_q;

  if (NONCE_PREFIX + PLAINTEXT_PREFIX == 0) begin : gen_no_prefix
    assign {data, keep, inserts, spills} = {given, given_keep, 2'b00};
  end else begin : gen_prefix
    logic in_plaintext_q;

    always_ff @(posedge clk_i) in_plaintext_q <= state_d.message && !decrypt_q;

    word_prefixer #(
        .W(W),
        .BYTES(NONCE_PREFIX + PLAINTEXT_PREFIX),
        .ONE_WORD(NONCE_PREFIX > 0)
    ) u_prefixer (
        .clk_i,
        .rst_i,
        .applies_i(NONCE_PREFIX > 0 ? state_q.nonce : in_plaintext_q),
        .data_i   (given),
        .keep_i   (given_keep),
        .data_o   (data),
        .keep_o   (keep),
        .inserts_o(inserts),
        .spills_o (spills),
        .moves_i  (takes)
    );
  end

  logic last, ended, block_ends, item_ends, skips, is_short;

  assign last = last_i && !inserts;
  assign skips = takes && !keep_i[Bytes-1] && (state_q.ad || (!PADS_EMPTY && state_q.message));
  assign valid_o = fills_q || (takes && !skips && !state_q.flag);
  assign ended = filling_q || last;
  assign block_ends = valid_o && position[Words-1];
  assign item_ends = block_ends && (state_q.tag || (ended && !spills));

  word_position #(
      .WORDS(Words)
  ) u_position (
      .clk_i,
      .clear_i   (rst_i),
      .step_i    (valid_o),
      .position_o(position)
  );

  assign is_short = !keep[0];
  assign follows_kept = {kept_q || position[0], keep[Bytes-1:1]};

  always_comb begin
    word_o = data;
    for (int b = 0; b < Bytes; b++) begin
      word_o[8*b+7] |= (state_q.ad || state_q.message) && follows_kept[b] && !keep[b];
    end
    for (int i = 0; i < Words; i++) begin
      if (state_q.nonce && position[i]) word_o |= NONCE_FILL[127-W*i-:W];
    end
  end

  logic starts_pass, closes, tag_ends;

  assign starts_pass = expanded_i || (subkey_done_i && SUBKEY_PASSES == 2 && !second_pass_q);
  assign closes = item_ends || skips;
  assign tag_ends = state_q.tag && block_ends;

  always_comb begin
    state_d.expand = key_ends_i || (state_q.expand && !expanded_i);
    state_d.subkey = starts_pass || (state_q.subkey && !item_ends);
    state_d.subkey_wait = state_q.subkey ? item_ends : state_q.subkey_wait && !subkey_done_i;
    state_d.nonce = (subkey_done_i && !starts_pass) || (state_q.drain && finished_i) ||
        (state_q.nonce && !item_ends && !key_ends_i);
    state_d.ad = state_q.nonce ? item_ends : state_q.ad && !closes;
    state_d.message = state_q.ad ? closes : state_q.message && !closes;
    state_d.tag = state_q.message ? closes : state_q.tag && !block_ends;
    state_d.flag = EXPANDING && ((tag_ends && !ended) || (state_q.flag && !(takes && last)));
    state_d.drain = (tag_ends && ended) || (state_q.flag && takes && last) ||
        (state_q.drain && !finished_i);

    filling_d = valid_o ? ended && !item_ends : filling_q;
    if (starts_pass || (state_q.message && closes && !(EXPANDING && decrypt_q))) filling_d = 1'b1;
  end

  logic accepts, pauses;

  // A header follows an item's last word, so the pause costs a cycle only before an empty item.
  // A nonce that is a whole block in one word needs none.
  assign pauses = takes && last && !(Words == 1 && state_q.nonce);
  assign accepts = state_q.nonce || state_q.ad || (state_q.message && !message_waits_i) ||
      (EXPANDING && state_q.tag);

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    filling_q <= filling_d;
    fills_q <= filling_d && room_i;
    // The flag needs no room, and may have to be read before any is made.
    ready_q <= !pauses && !filling_q && ((accepts && room_i) || state_q.flag);
    label_valid_o <= block_ends;
    clear_q <= state_q.nonce || rst_i;
    if (rst_i) begin
      state_q <= '{nonce: 1'b1, default: 1'b0};
      {filling_q, fills_q, ready_q, label_valid_o} <= '0;
    end
  end

  logic is_flag, in_message_q;

  assign is_flag = last_i && keep_i[Bytes-1-:2] == 2'b10 && data_i[W-1-:7] == '0;

  always_ff @(posedge clk_i) begin
    label_o <= '{
        subkey: state_q.subkey,
        nonce: state_q.nonce,
        ad: state_q.ad,
        message: state_q.message,
        tag: state_q.tag,
        first: state_q.subkey ? !second_pass_q : state_q.ad ? first_q : !in_message_q,
        last: state_q.tag || (ended && !spills),
        padded: state_q.tag ? padded_q : (state_q.ad || state_q.message) && is_short
    };
    first_q <= !state_q.ad || (first_q && !block_ends);
    in_message_q <= state_q.message ? in_message_q || block_ends : in_message_q && state_q.tag;
    second_pass_q <= SUBKEY_PASSES == 2 && !state_q.expand && (second_pass_q || subkey_done_i);

    if (valid_o) kept_q <= keep[0];
    if (valid_o && state_q.message) tail_keep_q <= 16'({tail_keep_q, keep});
    if (state_q.nonce && valid_i) decrypt_q <= decrypt_i;
    if (state_q.message) padded_q <= is_short;
    if (state_q.flag) padded_q <= data_i[W-8];
    if (state_q.nonce) malformed_q <= 1'b0;
    else if (takes && (state_q.flag ? !is_flag : state_q.tag ? last_i : state_q.message &&
             (!keep_i[0] || (last_i && !position[Words-1]))))
      malformed_q <= decrypt_q;
  end

  assign operation_o = '{
          idle: state_q.nonce,
          clear: clear_q,
          decrypt: decrypt_q,
          tail_keep: tail_keep_q,
          awaits_flag: decrypt_q && (state_q.tag || state_q.flag),
          padded: padded_q,
          malformed: malformed_q
      };
endmodule
