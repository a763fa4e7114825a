// GHASH, a digit a cycle. Words gather in a buffer while the block before is multiplied.
//
// The hash plus the block is the multiplier, taken from its highest degree down (Horner's rule):
// one cycle to load it, one for each digit, and one more because the digit products are registered.
// One level of Karatsuba, over the even and the odd coefficients, saves a quarter of those products.
//
// Ports are in GCM's bit order; inside, bit i is the coefficient of x^i.
module aes_gcm_ghash #(
    parameter int DIGIT_BITS = 16  // 4, 8, 12 or 16
) (
    input logic clk_i,

    input logic         clear_i,  // forget all words, and zero the hash
    input logic [127:0] subkey_i,

    input  logic [31:0] word_i,
    input  logic        push_i,       // only while full_o is low
    output logic        full_o,
    output logic        full_next_o,  // full_o of the next cycle, unless clear_i
    output logic        aligned_o,    // the words so far make whole blocks

    output logic [127:0] hash_o,
    output logic         done_o   // hash_o covers every whole block so far
);
  localparam int Digits = (127 + DIGIT_BITS) / DIGIT_BITS;
  localparam int PaddedBits = Digits * DIGIT_BITS;
  localparam int HalfBits = 64 + DIGIT_BITS / 2 - 1;

  function automatic logic [127:0] reflect(logic [127:0] value);
    logic [127:0] reflected;
    for (int i = 0; i < 128; i++) reflected[i] = value[127-i];
    return reflected;
  endfunction

  // A pair of partial products is one 4-input LUT a bit, and the sum of up to four pairs another.
  function automatic logic [HalfBits-1:0] half_product(logic [DIGIT_BITS/2-1:0] digit,
                                                       logic [63:0] factor);
    logic [3:0][HalfBits-1:0] pairs;
    pairs = '0;
    for (int i = 0; i < DIGIT_BITS / 4; i++) begin
      pairs[i] = (HalfBits'(factor) << 2 * i & {HalfBits{digit[2*i]}}) ^
          (HalfBits'(factor) << 2 * i + 1 & {HalfBits{digit[2*i+1]}});
    end
    return (pairs[0] ^ pairs[1]) ^ (pairs[2] ^ pairs[3]);
  endfunction

  logic [127:0] block_q, hash_q;
  logic [PaddedBits-1:0] multiplier_q;
  logic [1:0] words_q;
  logic load_q, adding_q;
  logic [Digits-1:0] digits_q;  // a one for each digit that is left

  assign aligned_o = words_q == '0;
  assign full_next_o = (full_o && !load_q) || (push_i && &words_q);
  assign done_o = !(full_o || digits_q[0] || adding_q);
  assign hash_o = reflect(hash_q);

  always_ff @(posedge clk_i) begin
    if (push_i) begin
      block_q <= {block_q[95:0], word_i};
      words_q <= words_q + 1'b1;
    end
    full_o   <= full_next_o;
    load_q   <= full_o && !load_q && !digits_q[0];
    digits_q <= load_q ? '1 : digits_q >> 1;
    adding_q <= digits_q[0];
    if (clear_i) {words_q, full_o, load_q, digits_q, adding_q} <= '0;
  end

  logic [127:0] subkey;
  logic [63:0] subkey_even, subkey_odd;
  logic [DIGIT_BITS/2-1:0] digit_even, digit_odd;
  logic [HalfBits-1:0] even_q, odd_q, both_q;

  assign subkey = reflect(subkey_i);
  for (genvar i = 0; i < 64; i++) begin : gen_subkey
    assign {subkey_odd[i], subkey_even[i]} = subkey[2*i+:2];
  end
  for (genvar i = 0; i < DIGIT_BITS / 2; i++) begin : gen_digit
    assign {digit_odd[i], digit_even[i]} = multiplier_q[PaddedBits-DIGIT_BITS+2*i+:2];
  end

  logic [63:0] subkey_both_q;  // a register, so that synthesis shares it among the products
  logic [127+DIGIT_BITS:0] sum;
  logic [127:0] overflow;

  always_comb begin
    sum = {hash_q, DIGIT_BITS'(0)};
    for (int i = 0; i < HalfBits; i++) begin
      sum[2*i+:3] ^= {odd_q[i], even_q[i] ^ odd_q[i] ^ both_q[i], even_q[i]};
    end
  end
  assign overflow = 128'(sum[128+:DIGIT_BITS]);

  always_ff @(posedge clk_i) begin
    // The lowest digit keeps whatever it has: nothing reads it again before the next load.
    multiplier_q <= load_q ? PaddedBits'({hash_q ^ reflect(block_q)})
                           : {multiplier_q[PaddedBits-DIGIT_BITS-1:0], multiplier_q[DIGIT_BITS-1:0]};
    subkey_both_q <= subkey_even ^ subkey_odd;
    even_q <= half_product(digit_even, subkey_even);
    odd_q <= half_product(digit_odd, subkey_odd);
    both_q <= half_product(digit_even ^ digit_odd, subkey_both_q);

    // x^128 = x^7 + x^2 + x + 1
    if (adding_q) hash_q <= sum[127:0] ^ overflow ^ overflow << 1 ^ overflow << 2 ^ overflow << 7;
    if (clear_i || load_q) hash_q <= '0;
  end
endmodule
