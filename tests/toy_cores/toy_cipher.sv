// A worthless cipher, small and quick to build, that moves a word every cycle. See model.py.
// A message is XORed with the XOR of the key's bytes. The tag or digest is made from a running
// checksum of nonce, AD and plaintext.
module toy_cipher #(
    parameter int W            = 32,
    parameter int SW           = 32,
    parameter int TAG_BYTES    = 16,
    parameter int DIGEST_BYTES = 0
) (
    input logic clk_i,
    input logic rst_i,
    cipher_if.cipher api
);
  localparam int Bytes = W / 8;

  logic [7:0] key_q, key_d, sum_q, sum_d, index_q;
  logic key_first_q, trailer_q, hash_q, message, produces;
  logic [W-1:0] masked, trailer;

  assign message = api.in_item.message && !api.in_segment.hash;
  assign produces = message && api.in_keep[Bytes-1];
  assign masked = api.in_data ^ {Bytes{key_q}};

  always_comb begin
    key_d = key_first_q ? 8'h00 : key_q;
    for (int b = 0; b < SW / 8; b++) key_d ^= api.key_data[8*b+:8];
    sum_d = sum_q;
    for (int b = 0; b < Bytes; b++) begin
      if (api.in_keep[b])
        sum_d ^= message && api.in_segment.decrypt ? masked[8*b+:8] : api.in_data[8*b+:8];
    end
    for (int b = 0; b < Bytes; b++) trailer[W-1-8*b-:8] = sum_q ^ (index_q | 8'(b));
  end

  assign api.key_ready = !trailer_q;
  assign api.in_ready = !trailer_q && (!produces || api.out_ready);
  assign api.out_valid = trailer_q || (api.in_valid && produces);
  assign api.out_data = trailer_q ? trailer : masked;
  assign api.out_reject = 1'b0;

  always_ff @(posedge clk_i) begin
    if (api.key_valid && api.key_ready) begin
      key_q <= key_d;
      key_first_q <= api.key_last;
    end
    if (api.in_valid && api.in_ready) begin
      sum_q <= sum_d;
      hash_q <= api.in_segment.hash;
      trailer_q <= api.in_item.message && api.in_last && (TAG_BYTES > 0 || api.in_segment.hash);
    end
    if (trailer_q && api.out_ready) begin
      index_q <= index_q + 8'(Bytes);
      if (int'(index_q) + Bytes >= (hash_q ? DIGEST_BYTES : TAG_BYTES)) begin
        trailer_q <= 1'b0;
        index_q <= '0;
        sum_q <= '0;
      end
    end
    if (rst_i) begin
      key_first_q <= 1'b1;
      trailer_q <= 1'b0;
      index_q <= '0;
      sum_q <= '0;
    end
  end
endmodule
