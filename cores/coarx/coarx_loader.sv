// Reads one instruction and one segment from SDI after start_i: a key, which passes through to
// the running program, or a new program. A program is written from address 0, once the operation
// in progress has ended, and the array restarts on it.
module coarx_loader (
    input  logic clk_i,
    input  logic rst_i,
    input  logic start_i,
    output logic busy_o,

    input  logic [31:0] sdi_data_i,
    input  logic        sdi_valid_i,
    output logic        sdi_ready_o,

    output logic [3:0] key_keep_o,
    output logic       key_last_o,
    output logic       key_valid_o,
    input  logic       key_ready_i,

    input  logic                                   operation_open_i,
    output logic                                   restart_o,
    output logic [coarx_pkg::InstructionParts-1:0] write_o,
    output logic [                            7:0] address_o
);
  import coarx_pkg::*;

  localparam logic [3:0] InsLoadProgram = 4'h6;

  typedef enum logic [2:0] {Idle, Instruction, Header, KeyWords, Waiting, Writing, Fetching} state_e;

  state_e state_q;
  logic [InstructionParts-1:0] part_q;  // the top one comes first
  logic is_program_q, moves, unused_data;

  assign busy_o = state_q != Idle;
  assign sdi_ready_o = state_q == KeyWords ? key_ready_i : state_q inside {Instruction, Header, Writing};
  assign moves = sdi_valid_i && sdi_ready_o;
  assign key_valid_o = state_q == KeyWords && sdi_valid_i;
  assign restart_o = rst_i || state_q inside {Writing, Fetching};
  // The state is arbitrary in the first cycle of a reset, and the program must survive that.
  assign write_o = state_q == Writing && sdi_valid_i && !rst_i ? part_q : '0;
  assign unused_data = ^sdi_data_i[27:16];

  lwc_segment_counter u_counter (
      .clk_i,
      .load_i  (state_q == Header),
      .length_i(sdi_data_i[15:0]),
      .step_i  (moves),
      .last_o  (key_last_o),
      .keep_o  (key_keep_o)
  );

  always_ff @(posedge clk_i) begin
    case (state_q)
      Idle: if (start_i) state_q <= Instruction;
      Instruction: if (moves) state_q <= Header;
      Header: if (moves) state_q <= sdi_data_i[15:0] == '0 ? Idle : is_program_q ? Waiting : KeyWords;
      KeyWords: if (moves && key_last_o) state_q <= Idle;
      Waiting: if (!operation_open_i) state_q <= Writing;
      Writing: if (moves && key_last_o) state_q <= Fetching;
      default: state_q <= Idle;
    endcase
    if (rst_i) state_q <= Idle;

    if (state_q == Instruction) is_program_q <= sdi_data_i[31:28] == InsLoadProgram;

    if (state_q != Writing) begin
      part_q <= {1'b1, {InstructionParts - 1{1'b0}}};
      address_o <= '0;
    end else if (moves) begin
      part_q <= {part_q[0], part_q[InstructionParts-1:1]};
      if (part_q[0]) address_o <= address_o + 1'b1;
    end
  end
endmodule
