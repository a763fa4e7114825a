// Cuts a message into blocks of 32 words and pads it. After each block it waits for next_i, or
// for clear_i if that block was the last.
module blake512_padder
  import blake512_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,
    input logic next_i,

    input  logic [31:0] data_i,
    input  logic [ 3:0] keep_i,
    input  logic        last_i,
    input  logic        valid_i,
    output logic        ready_o,

    output logic        write_o,
    output logic [ 4:0] index_o,
    output logic [31:0] word_o,

    output logic  full_o,    // with a block's last word
    output logic  closes_o,  // the block is the last
    output long_t counter_o  // zero for a block of nothing but padding
);
  localparam logic [4:0] LastPaddingWord = 5'd27;

  logic [55:0] bytes;
  logic [4:0] index_q;
  logic filling_q, ended_q, marked_q, has_bytes_q, takes, moves;

  assign takes = valid_i && ready_o;
  assign moves = takes || filling_q;

  arx_byte_counter u_counter (
      .clk_i,
      .clear_i,
      .take_i (takes),
      .keep_i,
      .bytes_o(bytes)
  );

  long_t length;
  logic [31:0] word;
  logic [3:0] keep, marks;
  logic ends_padding;

  assign length = 64'({bytes, 3'b000});
  assign keep = ready_o ? keep_i : '0;
  assign marks = ~keep & {!marked_q, keep[3:1]};  // the first byte after the message
  assign ends_padding = index_q == LastPaddingWord && !keep[0];

  always_comb begin
    word = ready_o ? data_i : '0;
    if (closes_o && &index_q[4:1]) word = index_q[0] ? length[31:0] : length[63:32];
    for (int b = 0; b < 4; b++) word[8*b+7] |= marks[b];
    word[0] |= ends_padding;
  end

  always_ff @(posedge clk_i) begin
    {write_o, index_o, word_o} <= {moves, index_q, word};
    full_o <= moves && &index_q;
    counter_o <= has_bytes_q ? length : '0;

    if (takes && keep_i[3]) has_bytes_q <= 1'b1;
    if (takes && last_i) {ready_o, filling_q, ended_q} <= 3'b011;
    if (moves) begin
      index_q <= index_q + 1'b1;
      if (!keep[0]) marked_q <= 1'b1;
      if (ends_padding) closes_o <= 1'b1;
      if (&index_q) {ready_o, filling_q} <= '0;
    end
    if (next_i && !closes_o) {ready_o, filling_q, has_bytes_q} <= {!ended_q, ended_q, 1'b0};
    if (clear_i) begin
      {index_q, filling_q, ended_q, marked_q, has_bytes_q, closes_o, full_o} <= '0;
      ready_o <= 1'b1;
    end
    if (rst_i) {ready_o, full_o} <= '0;
  end
endmodule
