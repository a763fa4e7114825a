// BLAKE-512's function G as a pipeline with one adder between registers. Each port's comment
// gives its cycle, counted from a_i. A message word is added to a while a waits for b.
module blake512_g
  import blake512_pkg::*;
(
    input logic clk_i,

    input long_t a_i,       // 0
    input long_t b_i,       // 1
    input long_t c_i,       // 2
    input long_t d_i,       // 1
    input long_t first_i,   // 0: the first message word, XORed with its constant
    input long_t second_i,  // 2

    output long_t a_o,  // 4
    output long_t b_o,  // 5
    output long_t c_o,  // 5
    output long_t d_o   // 4
);
  // Named by the cycle in which they can be read.
  long_t a1_q, a2_q, b2_q, d2_q, a3_q, b3_q, c3_q, d3_q, b4_q, c4_q;
  long_t a2, c3, a4, c5;

  assign a2 = a1_q + b_i;
  assign c3 = c_i + d2_q;
  assign a4 = a3_q + b3_q;
  assign c5 = c4_q + d_o;

  always_ff @(posedge clk_i) begin
    a1_q <= a_i + first_i;
    {a2_q, b2_q, d2_q} <= {a2, b_i, rotr(d_i ^ a2, 32)};
    {a3_q, b3_q, c3_q, d3_q} <= {a2_q + second_i, rotr(b2_q ^ c3, 25), c3, d2_q};
    {a_o, b4_q, c4_q, d_o} <= {a4, b3_q, c3_q, rotr(d3_q ^ a4, 16)};
    {b_o, c_o} <= {rotr(b4_q ^ c5, 11), c5};
  end
endmodule
