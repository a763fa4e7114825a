// ARADI encryption, a round a cycle, with the key schedule run beside it. Built for few LUTs.
//
// Both streams are valid/ready. A block taken in cycle 0 is on out_data_o from cycle 17 until it
// is taken, and the next block can enter in that same cycle: 17 cycles a block. key_i is read only
// in the cycle that takes a block, so the caller stores the key, and may replace it at any other
// time. in_valid_i may fall without a transfer.
//
// in_ready_o depends on out_ready_i, which also drives several hundred enables. in_data_i and
// key_i go straight to registers; out_data_o is three LUTs after them.
//
// There are no multiplexers: each value has a register for each place it can come from, and
// synchronous resets keep all but one at zero (see aradi_loop_state and aradi_key_mix).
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

  // The key state before round 0, before the later even rounds, and before the odd rounds. The
  // last has its halves exchanged, so that the round key is always in the low half.
  key_t first_q, even_q, odd_q, mixed;
  word_t [3:0] low;
  block_t input_q, substituted;

  aradi_xor #(.TERMS(3)) u_low (.terms_i({first_q[3:0], even_q[3:0], odd_q[3:0]}), .sum_o(low));
  aradi_key_mix #(.SOURCES(1), .PAIRS(2)) u_mix_low (.sources_i(low), .mixed_o(mixed[3:0]));
  aradi_key_mix #(.SOURCES(3), .PAIRS(2)) u_mix_high (
      .sources_i({first_q[7:4], even_q[7:4], odd_q[7:4]}),
      .mixed_o  (mixed[7:4])
  );

  function automatic key_t exchange(key_t k);
    return {k[3:0], k[7:4]};
  endfunction

  always_ff @(posedge clk_i) begin
    // Loaded whether or not a block is offered: without a start, nothing stores the result.
    input_q <= in_ready_o ? in_data_i : '0;
    first_q <= in_ready_o ? key_i : '0;
    odd_q   <= phase_q[0] || phase_q[2] ? exchange(key_step(0, round_q, mixed)) : '0;
    if (!hold) even_q <= phase_q[1] || phase_q[3] ? key_step(1, round_q, exchange(mixed)) : '0;
  end

  aradi_loop_state #(.TERMS(2)) u_state (
      .clk_i,
      .phase_i(phase_q),
      .hold_i (hold),
      .block_i(substituted),
      .terms_i({input_q, round_key(0, key_t'(low))}),
      .sum_o  (out_data_o)
  );
  aradi_sbox_layer u_sbox (.block_i(out_data_o), .block_o(substituted));
endmodule
