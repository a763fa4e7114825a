// AES-LBBB's chain of AES calls: ten cycles for the rounds, then one for the step that takes in
// a piece. An item's last piece has a cycle more for each eta.
//
// Each call's key depends on the call before, so nothing can overlap and the round is not cut.
// The first AddRoundKey of a call is part of the step before it.
module aes_lbbb_engine #(
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input logic [127:0] key_i,  // read when an operation's first piece, the nonce, is taken

    input  aes_lbbb_pkg::piece_t piece_i,
    input  logic                 piece_valid_i,
    output logic                 piece_taken_o,

    // A piece with output is taken only after out_free_i was high.
    input  logic         out_free_i,
    output logic [127:0] out_block_o,
    output logic [  3:0] out_words_o   // a one for each word of out_block_o to send
);
  import aes_pkg::*;
  import aes_lbbb_pkg::*;

  localparam logic [7:0] NinthRcon = 8'h1B;

  // One-hot, so that each multiplexer below is an AND-OR of registers.
  typedef struct packed {
    logic idle;
    logic start;
    logic round;
    logic final_round;
    logic waiting;
    logic eta;
    logic step;
    logic tag_step;
    logic tag_out;
  } phase_t;

  phase_t phase_q, phase_d;
  logic in_aes_q, first_round_q, takes_u_q, takes_v_q;
  logic [1:0] etas_q, etas_d;  // those done for this piece
  logic between_calls, needs_eta, may_step;

  assign between_calls = phase_q.final_round || phase_q.waiting || phase_q.eta;
  assign etas_d = phase_q.eta ? {etas_q[0], 1'b1} : phase_q.round ? '0 : etas_q;
  assign needs_eta = piece_valid_i && etas_d != piece_i.etas;
  assign may_step = piece_valid_i && !needs_eta && (out_free_i || !piece_i.out_words[3]);

  block_t s_q, r_q, shifted, mixed, next_s, next_key;
  schedule_t schedule_q, schedule;

  always_comb begin
    phase_d.idle = phase_q.tag_out || (phase_q.idle && !piece_valid_i);
    phase_d.start = phase_q.idle && piece_valid_i;
    phase_d.final_round = phase_q.round && schedule_q.rcon == NinthRcon;
    phase_d.round = phase_q.start || phase_q.step || (phase_q.round && !phase_d.final_round);
    phase_d.waiting = between_calls && !needs_eta && !may_step;
    phase_d.eta = between_calls && needs_eta;
    phase_d.step = between_calls && may_step && !piece_i.is_tag;
    phase_d.tag_step = between_calls && may_step && piece_i.is_tag;
    phase_d.tag_out = phase_q.tag_step;
    if (rst_i) phase_d = '{idle: 1'b1, default: 1'b0};
  end

  always_ff @(posedge clk_i) begin
    phase_q <= phase_d;
    etas_q <= etas_d;
    in_aes_q <= phase_d.round || phase_d.final_round;
    takes_u_q <= phase_d.start || phase_d.step;
    takes_v_q <= phase_d.step || phase_d.tag_step;
    first_round_q <= takes_u_q;
  end

  assign piece_taken_o = takes_u_q || takes_v_q;
  assign out_block_o = s_q ^ piece_i.v;
  assign out_words_o = phase_q.step ? piece_i.out_words : {4{phase_q.tag_out}};

  aes_round #(
      .SBOX_TABLE(SBOX_TABLE)
  ) u_round (
      .clk_i,
      .enable_i (1'b1),
      .state_i  (s_q),
      .shifted_o(shifted),
      .mixed_o  (mixed)
  );

  aes_key_step #(
      .SBOX_TABLE(SBOX_TABLE)
  ) u_key_step (
      .clk_i,
      .enable_i  (1'b1),
      .schedule_i(schedule_q),
      .schedule_o(schedule)
  );

  function automatic block_t when(logic selected, block_t value);
    return value & {128{selected}};
  endfunction

  logic [127:0] keystream;

  for (genvar b = 0; b < 16; b++) begin : gen_keystream
    assign keystream[8*b+:8] = s_q[b/4][b%4] & {8{piece_i.encrypts[b]}};
  end

  assign next_key = when(in_aes_q, schedule.key) | when(phase_q.start, key_i) |
      when(takes_v_q, theta(r_q ^ s_q) ^ piece_i.v ^ keystream);
  // The tag is the new R. With nothing selected here, AddRoundKey copies it into s_q.
  assign next_s = when(phase_q.round, mixed) | when(phase_q.final_round, shifted) |
      when(phase_q.eta, eta(s_q)) | when(takes_u_q, s_q ^ piece_i.u);

  always_ff @(posedge clk_i) begin
    schedule_q <= {next_key, in_aes_q ? schedule.rcon : FirstRcon};
    if (first_round_q) r_q <= schedule_q.key;
    // While idle nothing is selected, which zeroes s_q for the nonce.
    if (!phase_q.waiting) s_q <= next_s ^ next_key;
  end
endmodule
