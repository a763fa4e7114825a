// Decides whether the instruction can run in this cycle, and which words then move. One that
// waits for input, or for room on DO, stops the whole array.
module coarx_handshake (
    input logic           clk_i,
    input logic           restart_i,
    input coarx_pkg::io_e io_i,
    input logic           awaits_word_i,

    input  logic valid_i,
    input  logic last_i,
    input  logic empty_i,
    input  logic is_key_i,
    input  logic ended_i,
    output logic ready_o,

    input  logic announce_valid_i,
    output logic announce_ready_o,

    input  logic room_i,
    output logic send_o,

    output logic go_o,
    output logic operation_open_o  // from an operation's first word to its status
);
  import coarx_pkg::*;

  logic runs, reads, completes;

  assign runs  = !restart_i && (valid_i || !awaits_word_i);
  assign reads = runs && !ended_i;

  always_comb begin
    {ready_o, announce_ready_o, send_o} = '0;
    case (io_i)
      IoIdle: completes = 1'b1;
      Take, Next: begin
        {ready_o, announce_ready_o} = {2{reads}};
        completes = ended_i || (valid_i && (io_i == Take || last_i));
      end
      Mask: begin
        announce_ready_o = reads && room_i;
        ready_o = reads && room_i && !announce_valid_i;
        send_o = reads && room_i && (announce_valid_i || (valid_i && !empty_i));
        completes = ended_i || (valid_i && room_i && !announce_valid_i);
      end
      default: begin
        send_o = runs && room_i;
        completes = room_i;
      end
    endcase
  end

  assign go_o = runs && completes;

  always_ff @(posedge clk_i) begin
    if (valid_i && ready_o && !is_key_i) operation_open_o <= 1'b1;
    if (restart_i || (go_o && io_i inside {Succeed, Fail})) operation_open_o <= 1'b0;
  end
endmodule
