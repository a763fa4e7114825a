// Runs one operation at a time, and cuts its input into padded blocks: the nonce with the
// parameter string, the AD, the secret number with the message, and a block for the tag. After a
// new key it sends the empty blocks that become L. Words leave from a register, a cycle later.
module elmd_sequencer #(
    parameter int W      = 32,
    parameter int ROUNDS = 10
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
    input logic room_i,         // three more words would fit behind word_o
    input logic framer_busy_i,  // a new message segment must wait
    input logic finished_i,

    output logic [W-1:0]     word_o,
    output logic             valid_o,
    output elmd_pkg::label_t label_o,
    output logic             label_valid_o, // with a block's last word

    output logic idle_o,        // or taking the nonce
    output logic in_message_o,
    output logic decrypt_o,
    output logic awaits_flag_o,
    output logic padded_o,      // the flag, once the message has ended and awaits_flag_o is low
    output logic malformed_o    // a decryption's lengths or flag are such as no encryption gives
);
  import elmd_pkg::*;

  localparam int Bytes = W / 8;
  localparam int Words = 128 / W;
  localparam logic [127:0] Parameters = {64'h0, 8'(ROUNDS), 56'h000000_80000000};
  localparam bit TwoSubkeyPasses = ROUNDS == 6;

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
  logic offset_q;  // the item is a plaintext, which follows the secret number
  logic first_q, second_pass_q, kept_q;
  logic [63:0] held_q, held_d;
  logic [7:0] held_keep_q, held_keep_d;
  logic [Words-1:0] position;

  logic takes, step, ended, block_ends, item_ends, skips, is_short;
  logic [W-1:0] word, padding;
  logic [Bytes-1:0] keep, input_keep, follows_kept;

  assign takes = valid_i && ready_o;
  assign skips = takes && state_q.ad && !keep_i[Bytes-1];  // empty AD has no block
  assign step = fills_q || (takes && !skips && !state_q.flag);
  assign ended = filling_q || last_i;
  assign block_ends = step && position[Words-1];
  assign item_ends = block_ends && (state_q.tag || (ended && !(offset_q && held_keep_d[7])));

  elmd_position #(
      .WORDS(Words)
  ) u_position (
      .clk_i,
      .clear_i   (rst_i),
      .step_i    (step),
      .position_o(position)
  );

  assign input_keep = filling_q ? '0 : keep_i;
  assign is_short = !keep[0];
  assign follows_kept = {kept_q || position[0], keep[Bytes-1:1]};

  always_comb begin
    {word, held_d} = {held_q, filling_q ? W'(0) : data_i};
    {keep, held_keep_d} = {held_keep_q, input_keep};
    if (!offset_q) {word, keep} = {filling_q ? W'(0) : data_i, input_keep};
  end

  always_comb begin
    padding = '0;
    for (int b = 0; b < Bytes; b++) begin
      padding[8*b+7] = (state_q.ad || state_q.message) && follows_kept[b] && !keep[b];
    end
    for (int i = 0; i < Words; i++) begin
      if (state_q.nonce && position[i]) padding |= Parameters[127-W*i-:W];
    end
  end

  logic passes_again, ad_ends;

  assign passes_again = TwoSubkeyPasses && !second_pass_q;
  assign ad_ends = state_q.ad && (item_ends || skips);

  always_comb begin
    state_d.expand = key_ends_i || (state_q.expand && !expanded_i);
    state_d.subkey = expanded_i || (subkey_done_i && passes_again) || (state_q.subkey && !item_ends);
    state_d.subkey_wait = state_q.subkey ? item_ends : state_q.subkey_wait && !subkey_done_i;
    state_d.nonce = (subkey_done_i && !passes_again) || (state_q.drain && finished_i) ||
        (state_q.nonce && !item_ends && !key_ends_i);
    state_d.ad = state_q.nonce ? item_ends : state_q.ad && !ad_ends;
    state_d.message = ad_ends || (state_q.message && !item_ends);
    state_d.tag = state_q.message ? item_ends : state_q.tag && !block_ends;
    state_d.flag = state_q.tag ? block_ends && !ended : state_q.flag && !(takes && last_i);
    state_d.drain = (state_q.tag && block_ends && ended) || (state_q.flag && takes && last_i) ||
        (state_q.drain && !finished_i);

    filling_d = filling_q;
    if (step) filling_d = item_ends ? state_q.message && !decrypt_o : ended;
    if (expanded_i || (subkey_done_i && passes_again)) filling_d = 1'b1;
  end

  logic accepts, pauses;

  // A header follows an item's last word, so the pause costs a cycle only before an empty item.
  // A nonce that is a whole block in one word needs none.
  assign pauses = takes && last_i && !(Words == 1 && state_q.nonce);
  assign accepts = state_q.nonce || state_q.ad || (state_q.message && !framer_busy_i) || state_q.tag;

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    filling_q <= filling_d;
    fills_q <= filling_d && room_i;
    // The flag needs no room, and may have to be read before any is made.
    ready_o <= !pauses && !filling_q && ((accepts && room_i) || state_q.flag);
    valid_o <= step;
    label_valid_o <= block_ends;
    if (rst_i) begin
      state_q <= '{nonce: 1'b1, default: 1'b0};
      {filling_q, fills_q, ready_o, valid_o, label_valid_o} <= '0;
    end
  end

  assign idle_o = state_q.nonce;
  assign in_message_o = state_q.message;
  assign awaits_flag_o = decrypt_o && (state_q.tag || state_q.flag);

  logic is_flag, pads_plaintext;
  factor_t factor;

  assign is_flag = last_i && keep_i[Bytes-1-:2] == 2'b10 && data_i[W-1-:7] == '0;
  assign pads_plaintext = state_q.tag ? padded_o : is_short;

  always_comb begin
    if (state_q.subkey) factor = second_pass_q ? PlainFactor : '0;  // the block is L, or zero
    else if (state_q.nonce || state_q.ad) factor = state_q.ad && is_short ? PaddedAdFactor : AdFactor;
    else if (decrypt_o) factor = CipherFactor;
    else factor = pads_plaintext ? PaddedPlainFactor : PlainFactor;
  end

  always_ff @(posedge clk_i) begin
    word_o <= word | padding;
    label_o.kind <= '{
        subkey: state_q.subkey,
        message: state_q.message || state_q.tag,
        last: state_q.message && item_ends,
        tag: state_q.tag
    };
    label_o.factor <= factor;
    label_o.restart <= state_q.subkey || state_q.nonce || (state_q.message && first_q);

    if (step) {held_q, held_keep_q, kept_q} <= {held_d, held_keep_d, keep[0]};
    if (!offset_q) {held_q, held_keep_q} <= {64'h0, 8'hFF};
    offset_q <= state_d.message && !decrypt_o;
    first_q <= !state_q.message || (first_q && !block_ends);
    second_pass_q <= TwoSubkeyPasses && !state_q.expand && (second_pass_q || subkey_done_i);

    if (state_q.nonce && valid_i) decrypt_o <= decrypt_i;
    if (state_q.message) padded_o <= is_short;
    if (state_q.flag) padded_o <= data_i[W-8];
    if (state_q.nonce) malformed_o <= 1'b0;
    else if (takes && (state_q.flag ? !is_flag : state_q.tag ? last_i : state_q.message &&
             (!keep_i[0] || (last_i && !position[Words-1]))))
      malformed_o <= decrypt_o;
  end
endmodule
