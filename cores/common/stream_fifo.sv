// A first-in, first-out queue in LUT RAM, for a valid/ready stream. A word can leave one cycle
// after it enters, and a word a cycle can pass. Neither side's handshake depends on the other's
// in the same cycle. Reset empties it.
//
// A sender with words in flight can watch half_empty_o instead of ready_o. It comes from a
// register, and says that the queue held fewer than DEPTH / 2 words in the cycle before.
module stream_fifo #(
    parameter int WIDTH = 8,
    parameter int DEPTH = 8   // a power of two
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [WIDTH-1:0] data_i,
    input  logic             valid_i,
    output logic             ready_o,
    output logic             half_empty_o,

    output logic [WIDTH-1:0] data_o,
    output logic             valid_o,
    input  logic             ready_i
);
  if (DEPTH < 2 || (DEPTH & (DEPTH - 1)) != 0) begin : gen_bad_depth
    $error("DEPTH must be a power of two, and at least 2");
  end

  localparam int AddressBits = $clog2(DEPTH);

  logic [WIDTH-1:0] words_q[DEPTH];
  logic [AddressBits:0] write_q, read_q;  // the top bit counts laps, to tell full from empty
  logic [AddressBits:0] count;

  assign count   = write_q - read_q;
  assign valid_o = write_q != read_q;
  assign ready_o = (write_q ^ read_q) != {1'b1, AddressBits'(0)};
  assign data_o  = words_q[read_q[AddressBits-1:0]];

  always_ff @(posedge clk_i) begin
    // The free slot takes whatever is offered, which keeps valid_i off the RAM's write enable.
    if (ready_o) words_q[write_q[AddressBits-1:0]] <= data_i;
    if (valid_i && ready_o) write_q <= write_q + 1'b1;
    if (valid_o && ready_i) read_q <= read_q + 1'b1;
    half_empty_o <= count >> (AddressBits - 1) == '0;
    if (rst_i) {write_q, read_q} <= '0;
  end
endmodule
