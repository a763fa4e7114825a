// Reads a whole 256-bit key from a valid/ready port as the eight words that aes_round_keys takes.
// The sender holds the key until the last of them, so no register copies it.
module aes_key_reader (
    input logic clk_i,
    input logic rst_i,

    input  aes_pkg::word_t [7:0] key_i,
    input  logic                 key_valid_i,
    output logic                 key_ready_o,  // with the last word

    input  logic idle_i,   // nothing needs the old key, and nothing starts while a key is offered
    input  logic done_i,   // the new key is ready for use
    output logic keyed_o,  // from the cycle after done_i, until another key is read

    output aes_pkg::word_t word_o,
    output logic           push_o
);
  logic [2:0] index_q;
  logic busy_q, start;

  assign start  = key_valid_i && idle_i && !busy_q;
  assign word_o = key_i[index_q];

  always_ff @(posedge clk_i) begin
    index_q <= push_o ? index_q - 1'b1 : '1;
    key_ready_o <= index_q == 3'd1;
    if (key_ready_o) push_o <= 1'b0;
    if (done_i) {busy_q, keyed_o} <= 2'b01;
    if (start) {push_o, busy_q, keyed_o} <= 3'b110;
    if (rst_i) {index_q, key_ready_o, push_o, busy_q, keyed_o} <= {3'd7, 4'b0000};
  end
endmodule
