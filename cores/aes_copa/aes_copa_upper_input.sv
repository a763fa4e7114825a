// Queues the blocks, and masks them for the upper layer. Behind the queue, everything stops while
// ready_i is low.
//
// One register holds two sums in turn. The AD's results gather in it, and join the AD's last block.
// Then the plaintext does, which gives an encryption's checksum, or zero after a true tag.
module aes_copa_upper_input #(
    parameter int W = 32
) (
    input logic clk_i,
    input logic rst_i,

    input logic         clear_i,
    input logic [127:0] subkey_i,
    input logic         decrypt_i,
    input logic         awaits_flag_i,  // the last block must wait: its lower mask is not known

    input  logic [W-1:0]            word_i,
    input  logic                    valid_i,
    input  block_pkg::block_label_t label_i,
    input  logic                    label_valid_i,
    output logic                    room_o,

    output logic [W-1:0]        word_o,
    output aes_copa_pkg::kind_t kind_o,
    output logic                valid_o,
    input  logic                ready_i,

    input  logic [W-1:0] summand_i,
    input  logic         summand_valid_i,
    input  logic         ad_returns_i,
    output logic [W-1:0] sum_o             // the word that the latest summand made
);
  import aes_copa_pkg::*;

  localparam int Words = 128 / W;

  label_t entering, head, label;
  logic [W-1:0] word;
  logic [Words-1:0] position;
  logic valid, moves, head_valid, settled, unused;

  always_comb begin
    entering.kind = '{
        subkey: label_i.subkey,
        ad: label_i.ad && !label_i.last,
        ad_end: label_i.ad && label_i.last,
        message: label_i.message || label_i.tag,
        last: label_i.message && label_i.last,
        tag: label_i.tag
    };
    entering.restart = label_i.nonce || (label_i.message && label_i.first);

    if (label_i.subkey) entering.factor = '0;
    else if (label_i.ad) entering.factor = ad_factor(label_i.last, label_i.padded);
    else if (decrypt_i) entering.factor = cipher_factor(label_i.tag);
    else entering.factor = plain_factor(label_i.tag, label_i.padded);
  end

  // It must hold the last block and the tag, which both come before the flag.
  block_queue #(
      .W(W),
      .DEPTH(W == 128 ? 8 : 16),
      .LABEL_BITS($bits(label_t))
  ) u_queue (
      .clk_i,
      .rst_i,
      .word_i,
      .valid_i,
      .label_i     (entering),
      .label_valid_i,
      .room_o,
      .head_o      (head),
      .head_valid_o(head_valid),
      .waits_i     ((head.kind.last && awaits_flag_i) || (head.kind.ad_end && !settled)),
      .word_o      (word),
      .label_o     (label),
      .position_o  (position),
      .valid_o     (valid),
      .ready_i
  );
  assign moves  = valid && ready_i;
  assign unused = ^{head, head_valid, position};

  pending_counter #(
      .MOST(W == 128 ? 31 : 7)
  ) u_pending (
      .clk_i,
      .rst_i,
      .staged_i (valid),
      .issues_i (moves && label.kind.ad && position[Words-1]),
      .returns_i(ad_returns_i),
      .settled_o(settled)
  );

  logic [127:0] sum_q;
  logic [W-1:0] word_q, sum, mask;
  factor_t factor_q;
  logic valid_q, sums;

  assign sums  = label.kind.ad_end || (label.kind.message && !decrypt_i);
  assign sum   = sum_q[127-:W] ^ (valid && sums ? word : summand_i);
  assign sum_o = sum_q[W-1:0];

  always_ff @(posedge clk_i) begin
    if (summand_valid_i || (moves && sums)) sum_q <= 128'({sum_q, sum});
    if (clear_i || (moves && label.kind.ad_end && position[Words-1])) sum_q <= '0;
    if (ready_i) begin
      word_q <= label.kind.ad_end || (label.kind.tag && !decrypt_i) ? sum : word;
      {kind_o, factor_q, valid_q} <= {label.kind, label.factor, valid};
      valid_o <= valid && label.kind != '0;
    end
    if (rst_i) {valid_q, valid_o} <= '0;
  end

  field_mask #(
      .W(W),
      .FACTOR_BITS($bits(factor_t))
  ) u_mask (
      .clk_i,
      .subkey_i,
      .restart_i(moves && position[0] && label.restart),
      .step_i   (ready_i && valid_q),
      .factor_i (factor_q),
      .mask_o   (mask)
  );
  assign word_o = word_q ^ mask;
endmodule
