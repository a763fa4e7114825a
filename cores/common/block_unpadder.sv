// Finds the padding in the last plaintext block. Its words come in order, each with its bit of
// scan_i, and the outputs cover a word two cycles later.
module block_unpadder #(
    parameter int W           = 32,
    parameter bit NEVER_EMPTY = 1'b0  // the block's first byte is never padding, so it is not read
) (
    input logic clk_i,
    input logic clear_i,

    input logic [W-1:0]     word_i,
    input logic [128/W-1:0] scan_i,

    output logic [3:0] length_o,       // the bytes before the last that is not zero
    output logic       well_padded_o,  // that byte is 80
    output logic       done_o
);
  localparam int Bytes = W / 8;
  localparam int Words = 128 / W;

  logic [Words-1:0] scan_q;
  logic [Bytes-1:0] top_bit_q, other_bits_q;  // of each byte, from the first: are any set?

  always_ff @(posedge clk_i) begin
    scan_q <= scan_i;
    for (int b = 0; b < Bytes; b++) begin
      {top_bit_q[b], other_bits_q[b]} <= {word_i[W-1-8*b], |word_i[W-2-8*b-:7]};
    end
  end

  logic [Bytes-1:0] found, is_marker;
  logic [Bytes-1:0][3:0] index;

  // A tree, in which the later of two neighbours wins, leaves the answer in place 0.
  always_comb begin
    found = top_bit_q | other_bits_q;
    is_marker = ~other_bits_q;
    if (NEVER_EMPTY && scan_q[0]) found[0] = 1'b0;
    for (int b = 0; b < Bytes; b++) index[b] = 4'(b);
    for (int span = 1; span < Bytes; span *= 2) begin
      for (int b = 0; b < Bytes; b += 2 * span) begin
        if (found[b+span]) {found[b], is_marker[b], index[b]} = {1'b1, is_marker[b+span], index[b+span]};
      end
    end
    for (int i = 0; i < Words; i++) if (scan_q[i]) index[0] |= 4'(i * Bytes);
  end

  always_ff @(posedge clk_i) begin
    if (|scan_q && found[0]) {length_o, well_padded_o} <= {index[0], is_marker[0]};
    if (scan_q[Words-1]) done_o <= 1'b1;
    if (clear_i) {length_o, well_padded_o, done_o} <= {4'(NEVER_EMPTY), 2'b00};
  end
endmodule
