// Cuts every path of a valid/ready stream: all outputs come straight from registers. A word
// leaves one cycle after it enters, and a word a cycle can pass. A spare register catches the
// word that is on its way when the receiver stalls. Reset empties it.
module stream_skid_buffer #(
    parameter int WIDTH = 8
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [WIDTH-1:0] data_i,
    input  logic             valid_i,
    output logic             ready_o,

    output logic [WIDTH-1:0] data_o,
    output logic             valid_o,
    input  logic             ready_i
);
  logic [WIDTH-1:0] spare_q;
  logic room, offered;

  assign room = !valid_o || ready_i;
  assign offered = valid_i || !ready_o;

  always_ff @(posedge clk_i) begin
    if (ready_o) spare_q <= data_i;
    if (room) begin
      data_o  <= ready_o ? data_i : spare_q;
      valid_o <= offered;
    end
    ready_o <= room || !offered;
    if (rst_i) {valid_o, ready_o} <= 2'b01;
  end
endmodule
