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
    output logic [127:0]         result_o        // with piece_taken_o: v + S, or the tag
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
  logic in_aes_q, first_round_q, keeps_s_q, takes_u_q, takes_v_q;
  logic [1:0] etas_q, etas_d;  // those done for this piece
  logic between_calls, needs_eta, may_step;

  assign between_calls = phase_q.final_round || phase_q.waiting || phase_q.eta;
  assign etas_d = phase_q.eta ? {etas_q[0], 1'b1} : phase_q.round ? '0 : etas_q;
  assign needs_eta = piece_valid_i && etas_d != piece_i.etas;
  assign may_step = piece_valid_i && !needs_eta;

  block_t s_q, r_q, key_q;
  logic [7:0] rcon_q;

  always_comb begin
    phase_d.idle = phase_q.tag_out || (phase_q.idle && !piece_valid_i);
    phase_d.start = phase_q.idle && piece_valid_i;
    phase_d.final_round = phase_q.round && rcon_q == NinthRcon;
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
    keeps_s_q <= phase_d.step || phase_d.waiting;
    takes_u_q <= (phase_d.start || phase_d.step) && piece_i.has_u;
    takes_v_q <= phase_d.step || phase_d.tag_step;
    first_round_q <= phase_q.start || phase_q.step;
    piece_taken_o <= phase_d.start || phase_d.step || phase_d.tag_out;
  end

  assign result_o = s_q ^ piece_i.v;

  function automatic block_t when(logic selected, block_t value);
    return value & {128{selected}};
  endfunction

  // All that does not come from an S-box in this cycle has time to spare, and is summed first.
  block_t early_key, early_s, substituted, next_s, next_key;
  word_t sub_word;
  logic [127:0] keystream;

  for (genvar b = 0; b < 16; b++) begin : gen_keystream
    assign keystream[8*b+:8] = s_q[b/4][b%4] & {8{piece_i.encrypts[b]}};
  end

  // The key step, but for SubWord.
  function automatic block_t column_sums(block_t key, logic [7:0] rcon);
    word_t sum;
    sum = {rcon, 24'h0};
    for (int c = 3; c >= 0; c--) begin
      sum ^= key[c];
      column_sums[c] = sum;
    end
  endfunction

  assign early_key = when(in_aes_q, column_sums(key_q, rcon_q)) | when(phase_q.start, key_i) |
      when(takes_v_q, theta(r_q ^ s_q) ^ piece_i.v ^ keystream);
  // The tag is the new R. With nothing else selected here, AddRoundKey copies it into s_q.
  assign early_s = early_key ^ when(takes_u_q, piece_i.u) ^
      (when(keeps_s_q, s_q) | when(phase_q.eta, eta(s_q)));

  logic [19:0][7:0] sbox_in, sbox_out;

  assign sbox_in = {s_q, key_q[0][2:0], key_q[0][3]};
  assign {substituted, sub_word} = sbox_out;

  if (SBOX_TABLE) begin : gen_table
    aes_sbox #(
        .BYTES(20),
        .SBOX_TABLE(1'b1)
    ) u_sbox (
        .clk_i,
        .enable_i(1'b1),
        .data_i  (sbox_in),
        .data_o  (sbox_out)
    );
  end else begin : gen_tower
    aes_lbbb_sbox #(.BYTES(20)) u_sbox (.data_i(sbox_in), .data_o(sbox_out));
  end

  aes_lbbb_round_end u_round_end (
      .in_aes_i   (in_aes_q),
      .mixes_i    (phase_q.round),
      .shifted_i  (shift_rows(substituted)),
      .sub_word_i (sub_word),
      .early_s_i  (early_s),
      .early_key_i(early_key),
      .s_o        (next_s),
      .key_o      (next_key)
  );

  always_ff @(posedge clk_i) begin
    {s_q, key_q} <= {next_s, next_key};
    rcon_q <= in_aes_q ? xtime(rcon_q) : FirstRcon;
    if (first_round_q) r_q <= key_q;
  end
endmodule
