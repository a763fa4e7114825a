// Catches a block of text or the tag two cycles after reserve_i, and sends it a word at a time.
// One block can wait while another leaves, so the state never depends on ready_i directly.
module ascon_output (
    input logic clk_i,
    input logic rst_i,

    input  logic       reserve_i,
    input  logic       is_tag_i,
    input  logic [3:0] words_i,    // a one for each word to send, from bit 3 down
    output logic       reserved_o, // until the block's first word is on data_o

    input ascon_pkg::word_t [1:0] text_i,
    input ascon_pkg::word_t [1:0] tag_i,

    output logic [31:0] data_o,
    output logic        valid_o,
    input  logic        ready_i
);
  import ascon_pkg::*;

  logic [127:0] text_q, tag_q, leaving_q;
  logic [3:0] words_q, leaving_words_q;
  logic reserves_q, is_tag_q, catches_text_q, catches_tag_q, caught_q;
  logic advances, refills;

  assign data_o   = leaving_q[127:96];
  assign valid_o  = leaving_words_q[3];
  assign advances = !valid_o || ready_i;
  assign refills  = !leaving_words_q[2];

  always_ff @(posedge clk_i) begin
    if (!reserved_o) {words_q, is_tag_q} <= {words_i, is_tag_i};
    reserves_q <= reserve_i;
    catches_text_q <= reserves_q && !is_tag_q;
    catches_tag_q <= reserves_q && is_tag_q;

    // One of the two is always zero, which saves a multiplexer.
    if (catches_text_q) text_q <= {swap_bytes(text_i[0]), swap_bytes(text_i[1])};
    if (catches_tag_q) tag_q <= {swap_bytes(tag_i[0]), swap_bytes(tag_i[1])};
    if (catches_tag_q) text_q <= '0;
    if (catches_text_q) tag_q <= '0;

    // The last word has moved on before a refill is due, so it need not load the path from ready_i.
    if (refills) leaving_q[31:0] <= text_q[31:0] | tag_q[31:0];
    if (advances) begin
      leaving_q[127:32] <= refills ? text_q[127:32] | tag_q[127:32] : leaving_q[95:0];
      leaving_words_q <= refills ? words_q & {4{caught_q}} : leaving_words_q << 1;
    end

    caught_q <= catches_text_q || catches_tag_q || (caught_q && !(advances && refills));
    reserved_o <= reserve_i || (reserved_o && !(caught_q && advances && refills));

    if (rst_i) {reserves_q, caught_q, reserved_o, leaving_words_q} <= '0;
  end
endmodule
