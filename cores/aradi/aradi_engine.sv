// ARADI encryption, a round a cycle, with the key schedule run beside it. Built for few LUTs.
//
// Both streams are valid/ready. A block taken in cycle 0 is on out_data_o from cycle 17 until it
// is taken, and the next block can enter in that same cycle: 17 cycles a block. key_i is read only
// in the cycle that takes a block, so the caller stores the key, and may replace it at any other
// time. in_valid_i may fall without a transfer.
//
// in_ready_o depends on out_ready_i, which also drives several hundred enables. in_data_i and
// key_i go straight to registers; out_data_o is three LUTs after them. While out_valid_o is low
// it shows round states and round keys, which must not leave the trusted logic.
//
// There are no multiplexers: each value has a register for each place it can come from, and
// synchronous resets keep all but one at zero (see aradi_loop_state and aradi_loop_key).
module aradi_engine
  import aradi_pkg::*;
(
    input  logic   clk_i,
    input  logic   rst_i,
    input  key_t   key_i,
    input  block_t in_data_i,
    input  logic   in_valid_i,
    output logic   in_ready_o,
    output block_t out_data_o,
    output logic   out_valid_o,
    input  logic   out_ready_i
);
  logic [3:0] phase_q;  // one-hot: the round modulo 4. Zero outside the rounds
  logic [3:0] round_q;
  logic busy_q, last_q, start, hold;

  assign hold = out_valid_o && !out_ready_i;
  assign in_ready_o = !busy_q && !hold;
  assign start = in_valid_i && in_ready_o;

  always_ff @(posedge clk_i) begin
    phase_q <= {phase_q[2:0], start || phase_q[3] && !last_q};
    round_q <= busy_q ? round_q + 1'b1 : '0;
    last_q <= round_q == 4'(Rounds - 2);
    busy_q <= start || busy_q && !last_q;
    out_valid_o <= last_q || hold;
    if (rst_i) {phase_q, busy_q, last_q, out_valid_o} <= '0;
  end

  block_t input_q, key, substituted;

  // Block and key are loaded whether or not they are offered: with no start, nothing keeps them.
  always_ff @(posedge clk_i) input_q <= in_ready_o ? in_data_i : '0;

  aradi_loop_key u_key (
      .clk_i,
      .load_i     (in_ready_o),
      .key_i,
      .phase_i    (phase_q),
      .round_i    (round_q),
      .hold_i     (hold),
      .round_key_o(key)
  );
  aradi_loop_state #(.TERMS(2)) u_state (
      .clk_i,
      .phase_i(phase_q),
      .hold_i (hold),
      .block_i(substituted),
      .terms_i({input_q, key}),
      .sum_o  (out_data_o)
  );
  aradi_sbox_layer u_sbox (.block_i(out_data_o), .block_o(substituted));
endmodule
