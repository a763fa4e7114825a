// Counts a message's bytes. A word is in the count two cycles after it was taken. Only a
// message's last word may be short.
module arx_byte_counter #(
    parameter int BITS = 56
) (
    input  logic            clk_i,
    input  logic            clear_i,
    input  logic            take_i,
    input  logic [     3:0] keep_i,
    output logic [BITS-1:0] bytes_o
);
  logic whole_word_q;

  always_ff @(posedge clk_i) begin
    whole_word_q <= take_i && keep_i[0];
    if (whole_word_q) bytes_o[BITS-1:2] <= bytes_o[BITS-1:2] + 1'b1;
    if (take_i) bytes_o[1:0] <= arx_pkg::tail_bytes(keep_i);
    if (clear_i) {whole_word_q, bytes_o} <= '0;
  end
endmodule
