// Unmasks the lower layer's blocks and queues the output words. An encryption ends in the tag and
// the flag, and a decryption in a word with the verdict. Its last two blocks wait in the queue until
// the padding has been found, and words with no plaintext are then dropped from the queue's head.
module aes_copa_lower_output #(
    parameter int W = 32
) (
    input logic clk_i,
    input logic rst_i,

    input logic         clear_i,
    input logic [127:0] subkey_i,
    input logic         decrypt_i,
    input logic         padded_i,
    input logic         malformed_i,

    input  logic [W-1:0] word_i,
    input  logic         last_i,
    input  logic         tag_i,
    input  logic         valid_i,
    output logic         ready_o,
    output logic         ready_next_o,

    output logic [W-1:0] plaintext_o,
    output logic         plaintext_valid_o,
    input  logic [W-1:0] sum_i,              // of the plaintext, a cycle later

    output logic [W-1:0] word_o,
    output logic         reject_o,
    output logic         valid_o,
    input  logic         ready_i,

    output logic [5:0] closing_bytes_o,  // the plaintext in the last two blocks
    output logic       closing_known_o,
    output logic       finished_o
);
  import aes_copa_pkg::*;

  localparam int Words = 128 / W;

  logic [W-1:0] mask, word_q;
  logic [Words-1:0] position;
  logic [3:0] length;
  logic [4:0] last_bytes;
  logic valid_q, last_q, tag_q, step, well_padded;

  field_mask #(
      .W(W),
      .FACTOR_BITS($bits(factor_t))
  ) u_mask (
      .clk_i,
      .subkey_i,
      .restart_i(clear_i),
      .step_i   (ready_o && valid_i),
      .factor_i (decrypt_i ? plain_factor(tag_i, padded_i && (last_i || tag_i)) : cipher_factor(tag_i)),
      .mask_o   (mask)
  );

  assign step = ready_o && valid_q;
  assign plaintext_o = word_q;
  assign plaintext_valid_o = step && decrypt_i;
  assign last_bytes = padded_i ? 5'(length) : 5'd16;

  word_position #(
      .WORDS(Words)
  ) u_position (
      .clk_i,
      .clear_i,
      .step_i    (step),
      .position_o(position)
  );

  block_unpadder #(
      .W(W)
  ) u_unpadder (
      .clk_i,
      .clear_i,
      .word_i       (word_q),
      .scan_i       (valid_q && last_q ? position : '0),
      .length_o     (length),
      .well_padded_o(well_padded),
      .done_o       (closing_known_o)
  );

  logic several_q;  // a block came before the last, so that one cannot be empty
  logic checks_q, ended_q, rejects;
  logic [3:0] mismatch_q;  // for each quarter of a word
  logic [1:0] ending_q;  // the cycles after the tag's block

  assign closing_bytes_o = 6'(last_bytes) + (several_q ? 6'd16 : '0);
  assign rejects = |mismatch_q || malformed_i ||
      (padded_i && (!well_padded || (several_q && length == '0)));

  always_ff @(posedge clk_i) begin
    if (ready_o) begin
      {word_q, valid_q, last_q, tag_q} <= {word_i ^ mask, valid_i, last_i, tag_i};
      ending_q <= {ending_q[0], valid_q && tag_q && position[Words-1]};
      if (ending_q[1]) ended_q <= 1'b1;
    end
    checks_q <= step && tag_q;
    for (int i = 0; i < 4; i++) if (checks_q && sum_i[i*W/4+:W/4] != '0) mismatch_q[i] <= 1'b1;
    if (valid_q && !last_q && !tag_q) several_q <= 1'b1;
    if (clear_i) {several_q, mismatch_q, ended_q} <= '0;
    if (rst_i) {valid_q, ending_q} <= '0;
  end

  logic [W-1:0] entering;
  logic [Words-1:0] wanted_q;  // a one for each further word of the last block that has plaintext
  logic counted_q, is_closing, queued, leaves;

  always_comb begin
    entering = word_q;
    if (ending_q[1]) entering[W-1-:8] = 8'(padded_i);
  end

  output_queue #(
      .WIDTH(W + 2),
      .DEPTH(W == 128 ? 4 : 16)
  ) u_queue (
      .clk_i,
      .rst_i,
      .data_i ({decrypt_i && valid_q && last_q, decrypt_i && ending_q[1] && rejects, entering}),
      .valid_i(ending_q[1] || (valid_q && !(decrypt_i && tag_q))),
      .ready_o,
      .ready_next_o,
      .data_o ({is_closing, reject_o, word_o}),
      .valid_o(queued),
      .ready_i(leaves)
  );

  assign valid_o = queued && (!is_closing || wanted_q[0]);
  assign leaves = !is_closing || wanted_q[0] ? ready_i : counted_q;

  always_ff @(posedge clk_i) begin
    counted_q <= closing_known_o;
    for (int i = 0; i < Words; i++) begin
      if (!counted_q) wanted_q[i] <= closing_known_o && last_bytes > 5'(i * W / 8);
    end
    if (counted_q && queued && is_closing && ready_i) wanted_q <= wanted_q >> 1;
    finished_o <= ended_q && !queued && !clear_i;
  end
endmodule
