// Decides what enters the keystream pipeline, and follows it with a token for each stage.
// Everything moves at an edge where advance_i is high. Stage 0 is ARADI's input, and stage DEPTH
// its output, where a block of keystream meets its text.
//
// A message's counter blocks start at once, ahead of the text. Without LINES they go on until the
// last block of text is taken, and the surplus is dropped. S_0 takes the slot just before S_1,
// so that a message's terms reach the tag in one unbroken order.
//
// After a key has been expanded, the same pipeline derives the hash keys.
module llama_sequencer
  import llama_pkg::*;
#(
    parameter int DEPTH  = 4,
    parameter int MAX_L  = 96,
    parameter bit LINES  = 1'b0,
    parameter bit SHARED = 1'b1,  // the terms of the tag use this pipeline too, and come first

    localparam int IndexBits = $clog2(MAX_L + 1)
) (
    input logic clk_i,
    input logic rst_i,
    input logic advance_i,
    input logic text_last_i,

    input  logic expanding_i,  // the round keys are being replaced; no message is under way
    output logic in_setup_o,

    input  logic [95:0] nonce_i,
    input  logic        decrypt_i,
    input  logic        refuse_i,
    input  logic        sample_i,   // a message may start; this keeps start_i off the wide enable
    input  logic        start_i,
    output logic        ready_o,    // only for lines: otherwise, start after the tag has left

    output logic           [127:0] block_o,  // to enter ARADI; with SHARED, S_0's block too
    output counter_token_t         exit_o,
    output term_token_t            term_o,   // the term that enters ARADI in this cycle

    output logic [IndexBits-1:0] hash_index_o,
    output logic [          1:0] hash_write_o,
    output logic                 hash_unused_o  // the next slot is not a term
);
  counter_token_t [DEPTH:0] tokens;
  counter_token_t [DEPTH:1] tokens_q;
  counter_token_t issued;

  logic [95:0] nonce_q;
  logic [IndexBits:0] count_q;
  logic counting_q, first_q, decrypt_q, refused_q, s0_due_q, text_due_q;
  logic s0_slot, issues, line_ends, setup_ends, text_ends, drops;

  assign exit_o = tokens[DEPTH];
  assign s0_slot = tokens[DEPTH-1].first;
  assign line_ends = LINES && count_q[IndexBits-1:0] == IndexBits'(MAX_L);
  assign setup_ends = count_q == {IndexBits'(MAX_L), 1'b1};
  assign text_ends = exit_o.keystream && (LINES ? exit_o.last : text_last_i);
  assign drops = !LINES && advance_i && text_ends;

  // In a shared pipeline a line waits for the text of the one before. Otherwise its keystream
  // could come out first, and hold up the earlier tag while it waits for its own text.
  assign issues = counting_q && !expanding_i &&
      !(SHARED && (exit_o.keystream || s0_slot || (LINES && first_q && text_due_q)));

  // A line starts in a step that issues nothing, which leaves a slot for its S_0.
  assign ready_o = advance_i && !counting_q && (!s0_due_q || s0_slot);

  always_comb begin
    issued = '{setup: issues && in_setup_o, default: 1'b0};
    if (issues && !in_setup_o) begin
      issued.keystream = 1'b1;
      issued.first = first_q;
      issued.last = line_ends;
      issued.encrypt = !decrypt_q;
      issued.refused = refused_q;
    end

    block_o = {nonce_q, 32'b0};
    if (in_setup_o) block_o[64+:IndexBits+1] |= count_q;
    else if (!(SHARED && s0_slot)) block_o[IndexBits-1:0] = count_q[IndexBits-1:0];
  end

  assign term_o = '{
          valid: exit_o.keystream || s0_slot,
          first: s0_slot,
          last: text_ends,
          decrypt: !exit_o.encrypt,
          refused: exit_o.refused
      };

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      if (issues) begin
        count_q <= count_q + 1'b1;
        first_q <= 1'b0;
        if (in_setup_o ? setup_ends : line_ends) counting_q <= 1'b0;
      end
      if (s0_slot) s0_due_q <= 1'b0;
      if (text_ends) text_due_q <= 1'b0;
      if (issued.first) text_due_q <= 1'b1;
      if (exit_o.setup && !tokens[DEPTH-1].setup) in_setup_o <= 1'b0;
    end
    if (drops) counting_q <= 1'b0;

    if (sample_i) begin
      {nonce_q, decrypt_q, refused_q} <= {nonce_i, decrypt_i, refuse_i};
      count_q <= 1;
      first_q <= 1'b1;
    end
    if (start_i) {counting_q, s0_due_q} <= '1;
    if (expanding_i) begin
      nonce_q <= '0;
      count_q <= '0;
      {counting_q, in_setup_o} <= '1;
    end
    if (rst_i) {counting_q, in_setup_o, s0_due_q, text_due_q} <= '0;

    if (advance_i) tokens_q <= tokens[DEPTH-1:0];
    if (rst_i || drops) tokens_q <= '0;
  end

  // A shared pipeline has a register at stage 0, behind its input multiplexer.
  if (SHARED) begin : gen_input_stage
    counter_token_t input_q;

    always_ff @(posedge clk_i) begin
      if (advance_i) input_q <= issued;
      if (rst_i || drops) input_q <= '0;
    end
    assign tokens = {tokens_q, input_q};
  end else begin : gen_no_input_stage
    assign tokens = {tokens_q, issued};
  end

  // A hash key takes two steps to read, so the index is that of the slot at stage DEPTH - 2.
  logic lower_q;

  assign hash_write_o = {exit_o.setup && !lower_q, lower_q};
  assign hash_unused_o = !(tokens[DEPTH-1].keystream || tokens[DEPTH-2].first);

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      lower_q <= hash_write_o[1];
      if (lower_q || tokens[DEPTH-3].keystream) hash_index_o <= hash_index_o + 1'b1;
    end
    if (expanding_i || (advance_i && tokens[DEPTH-4].first)) hash_index_o <= '0;
  end
endmodule
