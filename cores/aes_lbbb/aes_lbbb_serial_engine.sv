// AES-LBBB on one S-box and 256 bits of state: the control of the two arrays. All work is done in
// passes of 16 cycles, in which both arrays shift once round, and turns of their columns, of 4.
//
// The arrays cannot stand still. To wait for a step or a byte, they go once round unchanged.
(* keep_hierarchy *)
module aes_lbbb_serial_engine #(
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    // An operation's first step is the nonce, as u. A step stays until its last byte moves.
    input aes_lbbb_serial_pkg::step_t step_i,
    input logic                       step_valid_i,

    input  logic [7:0] key_i,
    output logic       key_taken_o,  // in 16 cycles in a row, before the nonce

    input  logic [7:0] data_i,
    input  logic       encrypts_i,   // R takes data_o, not data_i
    input  logic       valid_i,
    output logic       ready_o,
    output logic       last_byte_o,  // of 16
    output logic       step_done_o,
    output logic [7:0] data_o        // data_i + S, or the tag
);
  import aes_pkg::*;
  import aes_lbbb_serial_pkg::*;

  typedef struct packed {
    logic load;        // pass: R = K and S = 0
    logic substitute;  // pass: MixColumns of the round before, AddRoundKey and SubBytes
    logic shift_rows;  // turn: ShiftRows, and the key schedule's S-boxes
    logic whiten;      // pass: the last AddRoundKey
    logic revert;      // turn: one round of the key schedule, backwards
    logic update;      // pass: S = eta(S) as often as asked, then R = theta(R + S)
    logic add_u;       // pass
    logic add_v;       // pass
  } phase_t;

  phase_t phase_q, phase_d;
  logic [3:0] count_q;  // the byte at the front, unless the arrays are going round
  logic [3:0] lap_q;  // not zero while they are
  logic [7:0] rcon_q;
  logic [1:0] etas_q;  // those done for this step
  logic turns, in_step, works, column_ends, phase_ends, first_round, last_round, eta, theta;

  assign turns = phase_q.shift_rows || phase_q.revert;
  assign in_step = lap_q == '0;
  assign works = in_step && (phase_q.add_u || phase_q.add_v ? valid_i :
                             step_valid_i || !(phase_q.load || phase_q.update));
  assign column_ends = &count_q[1:0];
  assign last_byte_o = &count_q;
  assign phase_ends = works && (last_byte_o || (turns && column_ends));
  // Of the ten constants only 01 and 36 have these bits.
  assign first_round = rcon_q[0] && !rcon_q[1];
  assign last_round = rcon_q[2] && rcon_q[1];
  assign eta = phase_q.update && etas_q != step_i.etas;
  assign theta = phase_q.update && !eta;

  assign key_taken_o = phase_q.load && works;
  assign ready_o = in_step && (phase_q.add_u || phase_q.add_v);
  assign step_done_o = phase_ends && (phase_q.add_v || (phase_q.add_u && !step_i.has_v));

  assign phase_d = '{
      load: phase_q.add_v && step_i.is_tag,
      substitute: (phase_q.shift_rows && !last_round) || (phase_q.add_u && !step_i.has_v) ||
          (phase_q.add_v && !step_i.is_tag),
      shift_rows: phase_q.substitute,
      whiten: phase_q.shift_rows && last_round,
      revert: phase_q.whiten || (phase_q.revert && !first_round),
      update: (phase_q.revert && first_round) || eta,
      add_u: phase_q.load || (theta && step_i.has_u),
      add_v: (theta && !step_i.has_u) || (phase_q.add_u && step_i.has_v)
  };

  function automatic logic [7:0] halve(logic [7:0] value);
    return value >> 1 ^ when(value[0], 8'h8D);
  endfunction

  always_ff @(posedge clk_i) begin
    if (phase_ends) phase_q <= phase_d;
    count_q <= phase_ends ? '0 : count_q + 4'(works);
    // A shift register that runs through all 16 values. Before a load there is nothing to keep.
    lap_q <= {lap_q[2:0], !works && !phase_q.load && (lap_q[3] ^ lap_q[2] ^ lap_q[2:0] == '0)};

    if (column_ends && phase_q.shift_rows && !last_round) rcon_q <= xtime(rcon_q);
    if (column_ends && phase_q.revert && !first_round) rcon_q <= halve(rcon_q);
    if (phase_q.load) rcon_q <= FirstRcon;

    if (phase_ends) etas_q <= eta ? {etas_q[0], 1'b1} : '0;

    if (rst_i) begin
      phase_q <= '{load: 1'b1, default: 1'b0};
      count_q <= '0;
    end
  end

  state_control_t state_control;
  key_control_t key_control;
  logic later_byte, later_round, inner_column;
  logic [7:0] state_front, key_front, state_sum, key_to_sbox, substituted;

  assign later_byte = count_q != '0;
  assign later_round = phase_q.substitute && !first_round;
  assign inner_column = !(&count_q[3:2]);

  assign state_control = '{
      shifts: !turns,
      row: count_q[1:0] & {2{phase_q.shift_rows}},
      mixes: column_ends && ((phase_q.shift_rows && !last_round) || (later_round && inner_column)),
      adds_key: phase_q.substitute || phase_q.whiten,
      adds_data: phase_q.add_u && works,
      adds_next: eta && count_q == 4'd1,
      takes_sum: !(phase_q.substitute || phase_q.load),
      takes_sbox: phase_q.substitute,
      slips: eta && later_byte
  };

  assign key_control = '{
      shifts: !(turns || phase_q.load),
      turns: turns,
      loads: phase_q.load,
      expands: (later_round || phase_q.whiten) && inner_column,
      reverts: phase_q.revert,
      adds_state: works && (theta || (phase_q.add_v && encrypts_i)),
      adds_data: phase_q.add_v && works,
      slips: theta && later_byte,
      reduces: last_byte_o
  };

  aes_lbbb_serial_state u_state (
      .clk_i,
      .control_i(state_control),
      .key_i    (key_front),
      .data_i,
      .front_o  (state_front),
      .sum_o    (state_sum),
      .sbox_i   (substituted)
  );

  aes_lbbb_serial_key u_key (
      .clk_i,
      .control_i(key_control),
      .wraps_i  (column_ends),
      .rcon_i   (when(!later_byte, rcon_q)),
      .key_i,
      .state_i  (state_front),
      .data_i,
      .front_o  (key_front),
      .sbox_o   (key_to_sbox),
      .sbox_i   (substituted)
  );

  aes_sbox #(
      .SBOX_TABLE(SBOX_TABLE)
  ) u_sbox (
      .clk_i,
      .enable_i(1'b1),
      .data_i  (turns ? key_to_sbox : state_sum),
      .data_o  (substituted)
  );

  assign data_o = step_i.is_tag ? key_front : state_front ^ data_i;
endmodule
