// One UBI block every 38 cycles: Threefish-512 under the chaining value, XORed with the block.
//
// Four rounds and a subkey take two cycles: one for the subkey with the round on either side of
// it, and one for the two rounds between. A sum reaches the next adder unrotated, so within a
// cycle the carries ripple side by side, and not one after another.
module skein512_ubi
  import skein512_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,  // back to the initial chaining value

    input  block_t block_i,
    input  tweak_t tweak_i,
    input  logic   valid_i,
    output logic   taken_o,
    output logic   hashed_o,  // the output block ends, and the chaining value is the digest

    input  logic  shift_i,
    output long_t chain_o   // word i of the chaining value, after i shifts
);
  localparam logic [4:0] LastSubkey = 5'd18;

  logic [4:0] subkey_q;
  logic busy_q, injects_q, loads_q, finishes_q, is_output_q, nears_end;

  assign nears_end = busy_q && !injects_q && subkey_q == LastSubkey;
  assign hashed_o  = finishes_q && is_output_q;

  always_ff @(posedge clk_i) begin
    taken_o <= valid_i && !taken_o && (!busy_q || nears_end);
    injects_q <= busy_q && !injects_q;
    finishes_q <= nears_end;
    if (injects_q) {loads_q, subkey_q} <= {1'b0, subkey_q + 1'b1};
    if (finishes_q) busy_q <= 1'b0;
    if (taken_o) {busy_q, loads_q, subkey_q} <= {2'b11, 5'd0};
    if (taken_o) is_output_q <= tweak_i.kind == KindOutput;
    if (rst_i) {taken_o, busy_q, injects_q, finishes_q} <= '0;
  end

  block_t block_q, key_q, subkey, keyed;
  block_t after_first, after_first_q, after_second, after_third, after_third_q, after_fourth;

  skein512_round #(.ROW(0)) u_first (
      .upper_i(subkey_q[0]),
      .state_i(keyed),
      .state_o(after_first)
  );
  // By these rounds, subkey_q has moved on.
  skein512_round #(.ROW(1)) u_second (
      .upper_i(!subkey_q[0]),
      .state_i(after_first_q),
      .state_o(after_second)
  );
  skein512_round #(.ROW(2)) u_third (
      .upper_i(!subkey_q[0]),
      .state_i(after_second),
      .state_o(after_third)
  );
  skein512_round #(.ROW(3)) u_fourth (
      .upper_i(!subkey_q[0]),
      .state_i(after_third_q),
      .state_o(after_fourth)
  );

  for (genvar i = 0; i < 8; i++) begin : gen_injection
    assign keyed[i] = (loads_q ? block_q[i] : after_fourth[i]) + subkey[i];
  end

  always_ff @(posedge clk_i) begin
    if (taken_o) block_q <= block_i;
    after_first_q <= after_first;
    after_third_q <= after_third;
  end

  // The key and the tweak turn by a word for each subkey. Neither stores its last word, which
  // is the XOR of the others.
  long_t [1:0] tweak_q;
  long_t [7:5] tweaked_q;
  long_t ninth;

  always_comb begin
    ninth = C240;
    for (int i = 0; i < 8; i++) ninth ^= key_q[i];
  end

  assign subkey  = {tweaked_q, key_q[4:0]};
  assign chain_o = key_q[0];

  always_ff @(posedge clk_i) begin
    if (injects_q || shift_i) key_q <= finishes_q ? keyed ^ block_q : {ninth, key_q[7:1]};
    if (clear_i) key_q <= Initial;

    if (injects_q) tweak_q <= {tweak_q[0] ^ tweak_q[1], tweak_q[1]};
    if (taken_o) tweak_q <= {tweak_i[63:56], 56'd0, 64'(tweak_i.position)};

    tweaked_q <= {key_q[7] + 64'(subkey_q), key_q[6] + tweak_q[1], key_q[5] + tweak_q[0]};
  end
endmodule
