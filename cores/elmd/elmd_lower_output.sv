// Unmasks the lower layer's blocks and makes the output words. An encryption ends in the tag and
// the flag. A decryption runs one block behind, so that the last block's length is known when it
// leaves; it drops the secret number and the padding, and ends in a word with the verdict.
// The whole module stops while ready_i is low.
module elmd_lower_output #(
    parameter int W = 32
) (
    input logic clk_i,
    input logic rst_i,

    input logic         clear_i,
    input logic [127:0] subkey_i,
    input logic         decrypt_i,
    input logic         padded_i,
    input logic         malformed_i,

    input logic [W-1:0]    word_i,
    input elmd_pkg::kind_t kind_i,
    input logic            valid_i,

    output logic [W-1:0] word_o,
    output logic         reject_o,
    output logic         valid_o,
    input  logic         ready_i,

    output logic [4:0] closing_bytes_o,  // the plaintext in the last two blocks' output words
    output logic       closing_known_o,
    output logic       finished_o
);
  import elmd_pkg::*;

  localparam int Words = 128 / W;

  logic [W-1:0] mask, word_q;
  logic valid_q, last_q, tag_q, unused_kind;
  factor_t factor;

  assign unused_kind = kind_i.subkey ^ kind_i.message;
  assign factor = !decrypt_i ? CipherFactor
      : padded_i && (kind_i.last || kind_i.tag) ? PaddedPlainFactor : PlainFactor;

  field_mask #(
      .W(W)
  ) u_mask (
      .clk_i,
      .subkey_i,
      .restart_i(clear_i),
      .step_i   (ready_i && valid_i),
      .factor_i (factor),
      .mask_o   (mask)
  );

  always_ff @(posedge clk_i) begin
    if (ready_i) {word_q, valid_q, last_q, tag_q} <= {word_i ^ mask, valid_i, kind_i.last, kind_i.tag};
    if (rst_i) valid_q <= 1'b0;
  end

  logic step, block_ends;
  logic [Words-1:0] position;
  logic [1:0] seen_q;  // a one for each of the first two blocks that has passed
  logic single_q;  // the last block is also the first
  logic [127:0] previous_q, checksum_q;  // after the last block, the checksum is its plaintext
  logic [W-1:0] sum, plain;
  logic [3:0] length;
  logic well_padded;

  assign step = ready_i && valid_q;
  assign block_ends = step && position[Words-1];
  assign sum = checksum_q[127-:W] ^ word_q;
  assign plain = tag_q ? checksum_q[127-:W] : previous_q[127-:W];

  word_position #(
      .WORDS(Words)
  ) u_position (
      .clk_i,
      .clear_i,
      .step_i    (step),
      .position_o(position)
  );

  block_unpadder #(
      .W(W),
      .NEVER_EMPTY(1'b1)
  ) u_unpadder (
      .clk_i,
      .clear_i,
      .word_i       (sum),
      .scan_i       (step && last_q ? position : '0),
      .length_o     (length),
      .well_padded_o(well_padded),
      .done_o       (closing_known_o)
  );

  // A single block with fewer than 8 bytes has its padding in the secret number, and fails there.
  always_comb begin
    if (!padded_i) closing_bytes_o = single_q ? 5'd8 : 5'd24;
    else if (!single_q) closing_bytes_o = {length[3], !length[3], length[2:0]};
    else closing_bytes_o = length[3] ? 5'(length[2:0]) : '0;
  end

  // One comparison serves twice: the tag's block must equal the last block, and the secret number
  // must equal the zeros with which previous_q starts.
  logic [3:0] differs, in_secret, mismatch_q;  // for each quarter of a word

  for (genvar i = 0; i < 4; i++) begin : gen_quarter
    assign differs[i] = word_q[i*W/4+:W/4] != previous_q[128-W+i*W/4+:W/4];
  end

  logic [W-1:0] realigned;
  logic sends_plain, spills, sends_spill;
  logic spill_q, ending_q;  // the cycles after the tag's block

  if (Words == 1) begin : gen_whole_blocks
    logic [63:0] held_q;

    always_ff @(posedge clk_i) begin
      if (step) held_q <= plain[63:0];
    end
    assign in_secret = seen_q[0] ? '0 : 4'b1100;
    assign realigned = {held_q, plain[127:64]};
    assign sends_plain = seen_q[1];
    assign spills = decrypt_i;
    assign sends_spill = !padded_i || length > 4'd8;
  end else begin : gen_words
    logic in_upper_half;
    logic [Words-1:0] has_bytes;

    assign has_bytes[0] = 1'b1;
    for (genvar i = 1; i < Words; i++) begin : gen_has_bytes
      assign has_bytes[i] = !padded_i || length > 4'(i * W / 8);
    end
    assign in_upper_half = |position[Words/2-1:0];
    assign in_secret = {4{!seen_q[0] && in_upper_half}};
    assign realigned = plain;
    assign sends_plain = (seen_q[1] || (seen_q[0] && !in_upper_half)) &&
        (!tag_q || |(position & has_bytes));
    assign {spills, sends_spill} = '0;
  end

  always_ff @(posedge clk_i) begin
    if (step) begin
      previous_q <= 128'({previous_q, word_q});
      checksum_q <= 128'({checksum_q, sum});
      if (last_q) single_q <= !seen_q[0];
      mismatch_q <= mismatch_q | differs & (in_secret | {4{tag_q}});
    end
    if (block_ends) seen_q <= {seen_q[0], 1'b1};
    if (ready_i) begin
      spill_q  <= block_ends && tag_q && spills;
      ending_q <= spill_q || (block_ends && tag_q && !spills);
      if (ending_q) finished_o <= 1'b1;
    end
    if (clear_i) {previous_q, checksum_q, seen_q, mismatch_q, finished_o} <= '0;
    if (rst_i) {spill_q, ending_q} <= '0;
  end

  always_comb begin
    word_o = decrypt_i ? realigned : word_q;
    if (ending_q) word_o[W-1-:8] = 8'(padded_i);
  end
  assign valid_o = ending_q || (spill_q && sends_spill) || (valid_q && (!decrypt_i || sends_plain));
  assign reject_o = ending_q && decrypt_i && (|mismatch_q || malformed_i || (padded_i && !well_padded));
endmodule
