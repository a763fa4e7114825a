// An element of GF(2^128) that is read and replaced a word at a time, top word first.
// multiples_o[n] is the current word of 2^n times the element. load_i wins over step_i.
module elmd_field_register #(
    parameter int W = 32
) (
    input logic clk_i,

    input logic         load_i,
    input logic [127:0] value_i,

    input  logic              step_i,
    input  logic [W-1:0]      word_i,       // replaces the current word
    output logic [3:0][W-1:0] multiples_o,
    output logic              last_o        // the current word is the lowest
);
  localparam int Words = 128 / W;

  logic [127:0] value_q;
  logic [Words-1:0] position;
  logic [2:0] below;  // the bits that follow the current word
  logic [2:0] overflow;  // with the lowest word, the element's top bits; otherwise zero

  elmd_position #(
      .WORDS(Words)
  ) u_position (
      .clk_i,
      .clear_i   (load_i),
      .step_i,
      .position_o(position)
  );
  assign last_o = position[Words-1];

  always_ff @(posedge clk_i) begin
    if (step_i) value_q <= 128'({value_q, word_i});
    if (load_i) value_q <= value_i;
  end

  if (Words == 1) begin : gen_whole
    assign below = '0;
    assign overflow = value_q[127:125];
  end else begin : gen_in_words
    logic [2:0] top_q;

    assign below = last_o ? '0 : value_q[127-W-:3];

    always_ff @(posedge clk_i) begin
      if (position[0]) top_q <= value_q[127:125];
      if (step_i) overflow <= position[Words-2] ? top_q : '0;
      if (load_i) overflow <= '0;
    end
  end

  // x^128 = x^7 + x^2 + x + 1
  for (genvar n = 0; n < 4; n++) begin : gen_multiple
    logic [W-1:0] lost;

    assign lost = W'(overflow) >> 3 - n;
    assign multiples_o[n] = W'({value_q[127-:W], below} >> 3 - n) ^
        lost ^ lost << 1 ^ lost << 2 ^ lost << 7;
  end
endmodule
