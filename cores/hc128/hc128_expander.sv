// HC-128's expansion of the key and the IV, at a word a cycle. It starts when clear_i falls.
//
// word_o is W[256 + index_o] while busy_o is high, with index_o counted modulo 1024. The first
// 256 words thus land on the end of Q, and are overwritten in time.
module hc128_expander
  import arx_pkg::*;
(
    input logic  clk_i,
    input logic  clear_i,
    input seed_t seed_i,

    output word_t       word_o,
    output logic  [9:0] index_o,
    output logic        busy_o
);
  // The sum for W[i] starts when count_q is i, and W[i] is in w_q[0] this much later.
  localparam int Latency = 4;
  localparam int SeedWords = 16, Words = 1280;

  word_t seed_ram[8];
  word_t [12:0] w_q;
  word_t seed_q, oldest_q, f1_q, pair_q, rest_q, f2_q;
  logic [10:0] count_q;
  logic [3:0] seed_number;
  logic seeding_q, unused_bits;

  // W starts with the key twice and the IV twice.
  assign seed_number = count_q[3:0] - 4'(Latency - 2);
  assign unused_bits = seed_number[2] ^ seed_i.index[2];
  assign word_o = w_q[0];

  always_ff @(posedge clk_i) begin
    if (seed_i.write) seed_ram[{seed_i.is_nonce, seed_i.index[1:0]}] <= seed_i.word;
    seed_q <= seed_ram[{seed_number[3], seed_number[1:0]}];

    oldest_q <= w_q[12] + 32'(count_q);
    f1_q <= rotr(w_q[11], 7) ^ rotr(w_q[11], 18) ^ w_q[11] >> 3;
    pair_q <= oldest_q + f1_q;
    rest_q <= pair_q + w_q[5];
    f2_q <= rotr(w_q[0], 17) ^ rotr(w_q[0], 19) ^ w_q[0] >> 10;
    w_q <= {w_q[11:0], seeding_q ? seed_q : rest_q + f2_q};

    count_q <= count_q + 1'b1;
    index_o <= count_q[9:0] - 10'(256 + Latency - 1);
    if (count_q == 11'(SeedWords + Latency - 2)) seeding_q <= 1'b0;
    if (count_q == 11'(Words + Latency - 1)) busy_o <= 1'b0;
    if (clear_i) {count_q, seeding_q, busy_o} <= {11'd0, 2'b11};
  end
endmodule
