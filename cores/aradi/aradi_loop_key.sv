// The key schedule of a round-per-cycle ARADI: one step a cycle, with no stored round keys.
//
// After an edge with load_i high, round_key_o is round key 0 of key_i. After an edge with bit
// round_i % 4 of phase_i high, it is round key round_i + 1. After any other edge it is zero, but
// hold_i keeps an even round's key. At most one of load_i, hold_i and phase_i's bits may be high.
//
// The state lives in one of three registers, and the other two are zero (see aradi_key_mix).
module aradi_loop_key
  import aradi_pkg::*;
(
    input  logic       clk_i,
    input  logic       load_i,
    input  key_t       key_i,
    input  logic [3:0] phase_i,
    input  logic [3:0] round_i,
    input  logic       hold_i,
    output block_t     round_key_o
);
  // The state before round 0, before the later even rounds, and before the odd rounds. The last
  // has its halves exchanged, so that the round key is always in the low half.
  key_t first_q, even_q, odd_q, mixed;
  word_t [3:0] low;

  function automatic key_t exchange(key_t k);
    return {k[3:0], k[7:4]};
  endfunction

  aradi_xor #(.TERMS(3)) u_low (.terms_i({first_q[3:0], even_q[3:0], odd_q[3:0]}), .sum_o(low));
  aradi_key_mix #(.SOURCES(1), .PAIRS(2)) u_mix_low (.sources_i(low), .mixed_o(mixed[3:0]));
  aradi_key_mix #(.SOURCES(3), .PAIRS(2)) u_mix_high (
      .sources_i({first_q[7:4], even_q[7:4], odd_q[7:4]}),
      .mixed_o  (mixed[7:4])
  );

  assign round_key_o = round_key(0, key_t'(low));

  always_ff @(posedge clk_i) begin
    first_q <= load_i ? key_i : '0;
    odd_q   <= phase_i[0] || phase_i[2] ? exchange(key_step(0, round_i, mixed)) : '0;
    if (!hold_i) even_q <= phase_i[1] || phase_i[3] ? key_step(1, round_i, exchange(mixed)) : '0;
  end
endmodule
