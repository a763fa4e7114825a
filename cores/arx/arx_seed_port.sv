// Numbers the words of a key or a nonce, and passes them on a cycle later. It takes every word
// that is offered while open_i is high. The API never offers both kinds at once.
module arx_seed_port (
    input logic clk_i,
    input logic rst_i,
    input logic open_i,

    input arx_pkg::word_t key_data_i,
    input logic           key_last_i,
    input logic           key_valid_i,

    input arx_pkg::word_t nonce_data_i,
    input logic           nonce_valid_i,

    output arx_pkg::seed_t seed_o
);
  logic key_ends_q;

  always_ff @(posedge clk_i) begin
    seed_o.write <= open_i && (key_valid_i || nonce_valid_i);
    seed_o.is_nonce <= nonce_valid_i;
    seed_o.word <= arx_pkg::swap_bytes(nonce_valid_i ? nonce_data_i : key_data_i);
    key_ends_q <= key_valid_i && key_last_i;
    if (seed_o.write) seed_o.index <= seed_o.index + 1'b1;
    if (rst_i || !open_i || key_ends_q) seed_o.index <= '0;
    if (rst_i) seed_o.write <= 1'b0;
  end
endmodule
