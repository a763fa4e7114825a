// GHASH for lines of a known length. Each block is multiplied by its own stored power of H, so the
// multiplier is in no loop, never stalls, and takes one line straight after another.
//
// A block is on block_i two cycles after its push_i. The hash is on hash_o six cycles after the
// push of a line's last block, and hash_o is zero in every other cycle.
module aes_gcm_line_ghash #(
    parameter int BLOCKS        = 5,   // with the block of lengths
    parameter int SUBKEY_CYCLES = 42,  // from new_key_i until block_i is H

    localparam int IndexBits = $clog2(BLOCKS)
) (
    input logic clk_i,
    input logic rst_i,

    input  logic new_key_i,
    output logic keyed_o,    // a pulse; hash_o means nothing from new_key_i until then

    input logic                 push_i,
    input logic [IndexBits-1:0] following_i,  // the line's blocks after this one
    input logic [        127:0] block_i,

    output logic [127:0] hash_o
);
  logic [127:0] power, product, sum, sum_q;
  logic [5:1] pushed_q;  // bit n: the nth cycle after the push
  logic [6:1] ended_q;
  logic request, clearing;

  aes_gcm_powers #(
      .COUNT(BLOCKS),
      .WAIT (SUBKEY_CYCLES)
  ) u_powers (
      .clk_i,
      .rst_i,
      .start_i        (new_key_i),
      .waiting_o      (clearing),
      .done_o         (keyed_o),
      .request_o      (request),
      .product_i      (hash_o),
      .product_valid_i(ended_q[6]),
      .index_i        (following_i),
      .power_o        (power)
  );

  aes_gcm_multiplier u_multiplier (
      .clk_i,
      .advance_next_i(1'b1),
      .a_i           (block_i),
      .b_i           (power),
      .product_o     (product)
  );

  assign sum = product ^ sum_q;

  always_ff @(posedge clk_i) begin
    pushed_q <= {pushed_q[4:1], push_i};
    ended_q  <= {ended_q[5:1], request || (push_i && following_i == '0)};
    if (pushed_q[5]) sum_q <= sum;
    if (ended_q[5] || clearing) sum_q <= '0;
    hash_o <= ended_q[5] ? sum : '0;
  end
endmodule
