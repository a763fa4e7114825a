// Counts off the 16 words of a digest that is held as eight 64-bit words in a shift register.
// After every second word it pauses for a cycle and raises shift_o, so that the handshake never
// reaches that register. done_o comes with the last shift, and also follows a reset.
module arx_digest_sender (
    input logic clk_i,
    input logic rst_i,

    input  logic start_i,
    output logic done_o,

    output logic [3:0] index_o,
    output logic       shift_o,
    output logic       valid_o,
    input  logic       ready_i
);
  logic sends;

  assign sends = valid_o && ready_i;

  always_ff @(posedge clk_i) begin
    if (sends) index_o <= index_o + 1'b1;
    shift_o <= sends && index_o[0];
    done_o  <= sends && &index_o;
    valid_o <= start_i || (shift_o && !done_o) || (valid_o && !(ready_i && index_o[0]));
    if (rst_i) {done_o, index_o, shift_o, valid_o} <= {1'b1, 6'd0};
  end
endmodule
