// Ascon's state and ROUNDS rounds. A job given in cycle t reads staged_i in cycle t + 1, and in
// cycle t + 2 state_o is the state plus the job's addend, which also enters the first round.
//
// The register sits between the S-boxes and the linear layer, and has no multiplexer. All input
// comes through the addend, which the flip-flops' own reset holds at zero between jobs.
module ascon_permutation #(
    parameter int ROUNDS = 1
) (
    input logic clk_i,
    input logic rst_i,

    input  ascon_pkg::job_t job_i,
    input  logic            twelve_i,  // the job's permutation has 12 rounds, not 8
    output logic            free_o,    // a job may be given

    input  ascon_pkg::state_t staged_i,
    output ascon_pkg::state_t state_o
);
  import ascon_pkg::*;

  // Bit by bit, because an adder would become a carry chain.
  function automatic logic [3:0] advance(logic [3:0] round);
    logic [3:0] sum;
    logic carry;
    carry = 1'b0;
    for (int b = 0; b < 4; b++) begin
      carry |= ROUNDS == 1 << b;
      sum[b] = round[b] ^ carry;
      carry &= round[b];
    end
    return sum;
  endfunction

  // These are a cycle behind job_i, and the second bit of each pair is two.
  logic [3:0] round_q;
  logic [4:0] blanks_q;
  logic adds_iv_q, flips_domain_q;
  logic [1:0] runs_q, wipes_rate_q, wipes_capacity_q;

  always_ff @(posedge clk_i) begin
    round_q <= free_o ? {1'b0, !twelve_i, 2'b00} : advance(round_q);
    free_o <= rst_i || (free_o ? !job_i.permutes : round_q == 4'(12 - 2 * ROUNDS));
    blanks_q <= ~job_i.adds;
    adds_iv_q <= job_i.adds_iv;
    flips_domain_q <= job_i.flips_domain;
    runs_q <= {runs_q[0], job_i.permutes || !free_o};
    wipes_rate_q <= {wipes_rate_q[0], job_i.wipes_rate || rst_i};
    wipes_capacity_q <= {wipes_capacity_q[0], job_i.wipes_capacity || rst_i};
  end

  state_t substituted_q;

  for (genvar r = 0; r < ROUNDS; r++) begin : gen_round
    logic [3:0] round;
    state_t addend_d, addend_q, previous, sum, substituted;

    assign round = round_q | 4'(r);

    always_comb begin
      addend_d = '0;
      if (r == 0) begin
        for (int i = 0; i < 5; i++) addend_d[i] = blanks_q[i] ? '0 : staged_i[i];
        addend_d[0] |= InitialValue & {64{adds_iv_q}};
        addend_d[4][63] ^= flips_domain_q;
      end
      addend_d[2][7:0] ^= {~round, round};
    end

    always_ff @(posedge clk_i) addend_q <= addend_d;

    if (r == 0) begin : gen_first
      assign previous = substituted_q;
    end else begin : gen_later
      assign previous = gen_round[r-1].substituted;
    end

    ascon_linear u_linear (
        .state_i (previous),
        .addend_i(addend_q),
        .state_o (sum)
    );

    ascon_sbox u_sbox (
        .x_i(sum),
        .y_o(substituted)
    );
  end

  assign state_o = gen_round[0].sum;

  always_ff @(posedge clk_i) begin
    if (runs_q[1]) substituted_q <= gen_round[ROUNDS-1].substituted;
    if (wipes_rate_q[1]) substituted_q[1:0] <= '0;
    if (wipes_capacity_q[1]) substituted_q[4:2] <= '0;
  end
endmodule
