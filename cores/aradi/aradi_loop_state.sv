// The state register of a round-per-cycle ARADI, with the linear layer that follows it.
//
// At an edge where one bit j of phase_i is high, the register takes block_i; sum_o is then linear
// layer j of it, XOR the TERMS vectors on terms_i. Otherwise the register becomes zero, unless
// hold_i is high. hold_i keeps only a block stored in phase 3, and needs phase_i zero.
//
// Choosing among four linear layers would take two wide multiplexers. Here each rotation reads
// its own copy of the state instead, which a synchronous reset keeps at zero in the other phases.
// That leaves an XOR of 8 + TERMS inputs, and trades LUTs for flip-flops.
module aradi_loop_state
  import aradi_pkg::*;
#(
    parameter int TERMS = 2
) (
    input  logic               clk_i,
    input  logic   [3:0]       phase_i,
    input  logic               hold_i,
    input  block_t             block_i,
    input  block_t [TERMS-1:0] terms_i,
    output block_t             sum_o
);
  localparam block_t Upper = {4{32'hffff0000}};

  block_t state_q, even_q, odd_q;
  block_t [3:0] copy_q, straight, crossed;
  block_t [2:0] crossed_terms;

  always_ff @(posedge clk_i) begin
    for (int j = 0; j < 3; j++) copy_q[j] <= phase_i[j] ? block_i : '0;
    even_q <= phase_i[0] || phase_i[2] ? block_i : '0;
    if (!hold_i) begin
      copy_q[3] <= phase_i[3] ? block_i : '0;
      odd_q <= phase_i[1] || phase_i[3] ? block_i : '0;
      state_q <= |phase_i ? block_i : '0;
    end
  end

  for (genvar j = 0; j < 4; j++) begin : g_phase
    assign straight[j] = straight_term(j, copy_q[j]);
    assign crossed[j]  = crossed_term(j, copy_q[j]);
  end

  // Both even layers rotate alike into the upper halves, and both odd ones into the lower halves.
  assign crossed_terms[0] = crossed_term(0, even_q) & Upper | crossed_term(1, odd_q) & ~Upper;
  assign crossed_terms[1] = crossed[1] & Upper | crossed[0] & ~Upper;
  assign crossed_terms[2] = crossed[3] & Upper | crossed[2] & ~Upper;

  aradi_xor #(.TERMS(8 + TERMS)) u_sum (
      .terms_i({terms_i, state_q, crossed_terms, straight}),
      .sum_o
  );
endmodule
