// Makes a stream cipher of a keystream generator: hands it the key and the nonce, and XORs its
// words onto the message, at a word a cycle. clear_o is high from the end of one message to the
// end of the next nonce. An empty message waits for the keystream like any other.
module arx_stream_port (
    input logic clk_i,
    input logic rst_i,

    cipher_if.cipher api,

    output arx_pkg::seed_t seed_o,
    output logic           clear_o,

    input  arx_pkg::word_t keystream_i,
    input  logic           keystream_valid_i,
    output logic           keystream_ready_o
);
  logic room;

  arx_seed_port u_seed (
      .clk_i,
      .rst_i,
      .open_i       (clear_o),
      .key_data_i   (api.key_data),
      .key_last_i   (api.key_last),
      .key_valid_i  (api.key_valid),
      .nonce_data_i (api.in_data),
      .nonce_valid_i(api.in_valid),
      .seed_o
  );

  // The queue keeps do_ready off the API's input path.
  stream_fifo #(
      .WIDTH(32),
      .DEPTH(2)
  ) u_output (
      .clk_i,
      .rst_i,
      .data_i      (api.in_data ^ arx_pkg::swap_bytes(keystream_i)),
      .valid_i     (api.in_valid && api.in_keep[3] && keystream_valid_i && !clear_o),
      .ready_o     (room),
      /* verilator lint_off PINCONNECTEMPTY */
      .half_empty_o(),
      /* verilator lint_on PINCONNECTEMPTY */
      .data_o      (api.out_data),
      .valid_o     (api.out_valid),
      .ready_i     (api.out_ready)
  );

  assign api.key_ready = clear_o;
  assign api.in_ready = clear_o || (keystream_valid_i && room);
  assign api.out_reject = 1'b0;
  assign keystream_ready_o = api.in_valid && room;

  always_ff @(posedge clk_i) begin
    if (api.in_valid && api.in_ready && api.in_last) clear_o <= !clear_o;
    if (rst_i) clear_o <= 1'b1;
  end
endmodule
