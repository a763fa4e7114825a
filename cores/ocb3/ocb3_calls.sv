// Makes OCB3's AES calls from the queued blocks. It keeps the offset and the checksum, and gives
// each message block the addend that its result needs. Behind the queue, everything stops while
// ready_i is low.
module ocb3_calls #(
    parameter int W          = 32,
    parameter int COUNT_BITS = 32
) (
    input logic clk_i,
    input logic rst_i,

    input logic clear_i,
    input logic decrypt_i,

    input  logic [W-1:0]            word_i,
    input  logic                    valid_i,
    input  block_pkg::block_label_t label_i,
    input  logic                    label_valid_i,
    output logic                    room_o,

    output logic [W-1:0]    word_o,
    output logic [W-1:0]    addend_o,
    output ocb3_pkg::call_t call_o,
    output logic            valid_o,
    input  logic            ready_i,

    // The results, as they leave AES.
    input logic [W-1:0]    result_i,
    input logic [W-1:0]    text_i,    // a message block's result, with its addend
    input ocb3_pkg::call_t result_call_i,
    input logic            result_moves_i,
    input logic            result_ends_i
);
  import ocb3_pkg::*;

  localparam int Words = 128 / W;

  label_t entering, head, label;
  step_t choice;
  logic [W-1:0] word, step, nonce_offset;
  logic [Words-1:0] position;
  logic valid, moves, head_valid, doubling, stretched, settled, unused;

  assign entering = '{
          call: '{
              subkey: label_i.subkey,
              nonce: label_i.nonce,
              ad: label_i.ad,
              message: label_i.message,
              tail: label_i.message && label_i.padded,
              tag: label_i.tag
          },
          step: choice,
          continues: !label_i.first,
          starts: label_i.first && (label_i.message || label_i.tag),
          sums: label_i.tag || (label_i.message && !decrypt_i),
          awaits_sum: label_i.tag && decrypt_i
      };

  block_queue #(
      .W(W),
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
      .waits_i     ((head.starts && !stretched) || (head.awaits_sum && !settled) ||
                    ((head.step.is_far || head.step.prepares) && doubling)),
      .word_o      (word),
      .label_o     (label),
      .position_o  (position),
      .valid_o     (valid),
      .ready_i
  );
  assign moves  = valid && ready_i;
  assign unused = ^{head, head_valid, position, label.awaits_sum, result_call_i};

  ocb3_steps #(
      .W(W),
      .COUNT_BITS(COUNT_BITS)
  ) u_steps (
      .clk_i,
      .rst_i,
      .subkey_i      (result_i),
      .subkey_valid_i(result_moves_i && result_call_i.subkey),
      .label_i,
      .label_valid_i,
      .choice_o      (choice),
      .choice_i      (label.step),
      .moves_i       (moves),
      .step_o        (step),
      .busy_o        (doubling)
  );

  logic [5:0] bottom_q;
  logic has_bottom;

  assign has_bottom = label.call.nonce && position[Words-1];

  ocb3_stretch #(
      .W(W)
  ) u_stretch (
      .clk_i,
      .clear_i,
      .bottom_i(bottom_q),
      .word_i  (result_i),
      .step_i  ((result_moves_i && result_call_i.nonce) || (Words > 1 && moves && label.starts)),
      .loaded_i(result_ends_i && result_call_i.nonce),
      .word_o  (nonce_offset),
      .done_o  (stretched)
  );

  pending_counter #(
      .MOST(W == 128 ? 31 : 7)
  ) u_plaintexts (
      .clk_i,
      .rst_i,
      .staged_i (valid),
      .issues_i (moves && label.call.message && position[Words-1]),
      .returns_i(result_ends_i && result_call_i.message),
      .settled_o(settled)
  );

  // The newest word of the offset is the lowest, and belongs to word_q.
  logic [127:0] offset_q, checksum_q;
  logic [W-1:0] word_q, offset, base;
  logic sums;

  assign offset = offset_q[W-1:0];
  assign base = (offset_q[127-:W] & {W{label.continues}}) ^ (nonce_offset & {W{label.starts}});
  assign sums = (moves && label.sums) || (result_moves_i && result_call_i.message && decrypt_i);

  always_ff @(posedge clk_i) begin
    if (ready_i) begin
      word_q <= label.call.tag ? checksum_q[127-:W] : word;
      if (has_bottom) word_q[5:0] <= '0;
      {call_o, valid_o} <= {label.call, valid};
    end
    if (moves) offset_q <= 128'({offset_q, base ^ step});
    if (valid && has_bottom) bottom_q <= word[5:0];
    if (sums) checksum_q <= 128'({checksum_q, checksum_q[127-:W] ^ (decrypt_i ? text_i : word)});
    if (clear_i) checksum_q <= '0;
    if (rst_i) valid_o <= 1'b0;
  end

  assign word_o   = call_o.tail ? offset : offset ^ word_q;
  assign addend_o = call_o.tail ? word_q : offset;
endmodule
