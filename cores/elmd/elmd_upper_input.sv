// Queues each block until its label has come, then puts the checksum in place of an encryption's
// last block and tag, and adds the mask. The whole module stops while ready_i is low.
module elmd_upper_input #(
    parameter int W = 32
) (
    input logic clk_i,
    input logic rst_i,

    input logic         clear_i,
    input logic [127:0] subkey_i,
    input logic         decrypt_i,
    input logic         awaits_flag_i,  // the last block must wait: its lower mask is not known

    input  logic [W-1:0]     word_i,
    input  logic             valid_i,
    input  elmd_pkg::label_t label_i,
    input  logic             label_valid_i,
    output logic             room_o,         // for three more words

    output logic [W-1:0]    word_o,
    output elmd_pkg::kind_t kind_o,
    output logic            valid_o,
    input  logic            ready_i
);
  import elmd_pkg::*;

  localparam int Words = 128 / W;

  logic [W-1:0] queued_word;
  label_t queued_label;
  logic labelled, pops;
  logic [Words-1:0] position;
  logic [3:0] unused_flags;

  assign pops = ready_i && labelled && !(queued_label.kind.last && awaits_flag_i);

  // Half of it must hold the last block and the tag, which both come before the flag.
  stream_fifo #(
      .WIDTH(W),
      .DEPTH(Words == 1 ? 8 : 4 * Words)
  ) u_words (
      .clk_i,
      .rst_i,
      .data_i      (word_i),
      .valid_i,
      .ready_o     (unused_flags[0]),
      .half_empty_o(room_o),
      .data_o      (queued_word),
      .valid_o     (unused_flags[1]),
      .ready_i     (pops)
  );

  stream_fifo #(
      .WIDTH($bits(label_t)),
      .DEPTH(Words == 1 ? 8 : 4)
  ) u_labels (
      .clk_i,
      .rst_i,
      .data_i      (label_i),
      .valid_i     (label_valid_i),
      .ready_o     (unused_flags[2]),
      .half_empty_o(unused_flags[3]),
      .data_o      (queued_label),
      .valid_o     (labelled),
      .ready_i     (pops && position[Words-1])
  );

  elmd_position #(
      .WORDS(Words)
  ) u_position (
      .clk_i,
      .clear_i   (rst_i),
      .step_i    (pops),
      .position_o(position)
  );

  logic [127:0] checksum_q;
  logic [W-1:0] word_q, summed_q, sum, mask;
  label_t label_q;
  factor_t factor_q;
  logic valid_q, sums_q, replaces_q;

  assign sum = checksum_q[127-:W] ^ word_q;

  always_ff @(posedge clk_i) begin
    if (ready_i) begin
      word_q <= queued_word;
      label_q <= queued_label;
      label_q.restart <= pops && position[0] && queued_label.restart;
      valid_q <= pops;
      sums_q <= pops && queued_label.kind.message;
      replaces_q <= !decrypt_i && (queued_label.kind.last || queued_label.kind.tag);

      if (sums_q) checksum_q <= 128'({checksum_q, sum});
      summed_q <= replaces_q ? sum : word_q;
      {kind_o, factor_q, valid_o} <= {label_q.kind, label_q.factor, valid_q};
    end
    if (clear_i) checksum_q <= '0;
    if (rst_i) {valid_q, valid_o} <= '0;
  end

  // A restart may overwrite the base only once the block before has left.
  elmd_mask #(
      .W(W)
  ) u_mask (
      .clk_i,
      .subkey_i,
      .restart_i(ready_i && label_q.restart),
      .step_i   (ready_i && valid_o),
      .factor_i (factor_q),
      .mask_o   (mask)
  );
  assign word_o = summed_q ^ mask;
endmodule
