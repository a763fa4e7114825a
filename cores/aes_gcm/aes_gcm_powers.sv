// Makes and stores H to H^COUNT, the powers of the hash subkey, with the user's own multiplier.
//
// After start_i it waits for WAIT cycles, in which the user encrypts the zero block. It then makes
// COUNT requests in turn. The user answers each with H times power_o, which is 1 and then the
// answer before, from the second cycle after the request.
// Otherwise power_o is H^(index_i + 1), two cycles after index_i.
module aes_gcm_powers #(
    parameter int COUNT = 4,
    parameter int WAIT  = 42,

    localparam int IndexBits = $clog2(COUNT)
) (
    input logic clk_i,
    input logic rst_i,

    input  logic start_i,
    output logic waiting_o,
    output logic done_o,

    output logic         request_o,
    input  logic [127:0] product_i,
    input  logic         product_valid_i,  // ignored unless requested

    input  logic [IndexBits-1:0] index_i,
    output logic [        127:0] power_o
);
  localparam int WaitBits = $clog2(WAIT);
  localparam logic [127:0] One = {1'b1, 127'b0};

  logic [127:0] powers_q[2**IndexBits];
  logic [WaitBits-1:0] waited_q;
  logic [IndexBits-1:0] write_q, read_q;
  logic making_q, first_q, waited, writes, last;

  assign waited = waiting_o && waited_q == WaitBits'(WAIT - 1);
  assign writes = making_q && product_valid_i;
  assign last   = write_q == IndexBits'(COUNT - 1);

  always_ff @(posedge clk_i) begin
    waited_q <= waiting_o ? waited_q + 1'b1 : '0;
    request_o <= waited || (writes && !last);
    done_o <= writes && last;
    if (start_i) waiting_o <= 1'b1;
    if (waited) {waiting_o, making_q} <= 2'b01;
    if (done_o) making_q <= 1'b0;
    if (writes) {first_q, write_q} <= {1'b0, write_q + 1'b1};
    if (waiting_o) {first_q, write_q} <= {1'b1, IndexBits'(0)};
    if (rst_i) {waiting_o, making_q, request_o, done_o} <= '0;
  end

  always_ff @(posedge clk_i) begin
    if (writes) powers_q[write_q] <= product_i;
    read_q  <= making_q ? write_q - 1'b1 : index_i;
    power_o <= first_q ? One : powers_q[read_q];
  end
endmodule
