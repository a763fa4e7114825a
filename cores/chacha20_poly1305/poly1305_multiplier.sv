// Multiplies a number, given a byte at a time from its low end, by Poly1305's r. Five cycles
// after byte j, product_o is the product so far, less its j lowest bytes.
//
// Each row of the product is r or zero, which the flip-flops' reset input selects at no LUT.
// Clamping leaves four zero bits above each word of r, so the first two levels of adders need
// no carry between words.
module poly1305_multiplier (
    input logic clk_i,

    input logic [127:0] r_i,      // before clamping
    input logic [  7:0] byte_i,
    input logic         valid_i,
    input logic         clear_i,  // zeroes the product, and drops the bytes on their way

    output logic [131:0] product_o,
    output logic         valid_o     // a byte has just reached product_o
);
  localparam logic [127:0] Clamp = 128'h0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF;

  logic [3:0][31:0] r;
  logic [1:0][3:0][31:0] nibbles_q;
  logic [131:0] byte_product_q;
  logic [3:0] valid_q;

  assign r = r_i & Clamp;

  for (genvar w = 0; w < 4; w++) begin : gen_word
    logic [7:0][27:0] rows_q;
    logic [3:0][29:0] pairs_q;

    always_ff @(posedge clk_i) begin
      for (int i = 0; i < 8; i++) rows_q[i] <= byte_i[i] ? 28'(r[w]) : '0;
      for (int i = 0; i < 4; i++) pairs_q[i] <= 30'(rows_q[2*i]) + 30'({rows_q[2*i+1], 1'b0});
      for (int i = 0; i < 2; i++) nibbles_q[i][w] <= 32'(pairs_q[2*i]) + {pairs_q[2*i+1], 2'b00};
    end
  end

  always_ff @(posedge clk_i) begin
    byte_product_q <= 132'(nibbles_q[0]) + {nibbles_q[1], 4'h0};
    {valid_o, valid_q} <= {valid_q, valid_i};
    if (valid_q[3]) product_o <= (product_o >> 8) + byte_product_q;
    if (clear_i) {product_o, valid_o, valid_q} <= '0;
  end
endmodule
