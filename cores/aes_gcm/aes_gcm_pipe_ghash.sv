// GHASH at a block every cycle. The loop through the multiplier has four stages, so it holds four
// sums, each over every fourth block, and multiplies by H^4. The last four blocks are multiplied by
// H^4, H^3, H^2 and H instead, and those products add up to the hash.
//
// A block is on block_i three cycles after its push_i. After last_i, block_i must be zero for the
// four cycles that follow the block, and nothing may be pushed before busy_o has been seen low.
module aes_gcm_pipe_ghash #(
    parameter int SUBKEY_CYCLES = 42  // from new_key_i until H can be hashed
) (
    input logic clk_i,
    input logic rst_i,

    input  logic new_key_i,
    output logic subkey_request_o,  // push H as a last block
    output logic keyed_o,           // a pulse; hash_valid_o means nothing from new_key_i until then

    input  logic         push_i,
    input  logic         last_i,  // only with push_i
    input  logic [127:0] block_i,
    output logic         busy_o,

    output logic [127:0] hash_o,
    output logic         hash_valid_o  // for one cycle, the eighth after last_i
);
  logic [127:0] lane_q, power, product, sum;
  logic [7:1] after_last_q;  // bit n: the nth cycle after last_i
  logic pushed_q, advance_next_q, advance_q, draining_q, clear_q, clearing;

  aes_gcm_powers #(
      .COUNT(4),
      .WAIT (SUBKEY_CYCLES)
  ) u_powers (
      .clk_i,
      .rst_i,
      .start_i        (new_key_i),
      .waiting_o      (clearing),
      .done_o         (keyed_o),
      .request_o      (subkey_request_o),
      .product_i      (hash_o),
      .product_valid_i(hash_valid_o),
      .index_i        (last_i ? 2'd2 : after_last_q[1] ? 2'd1 : after_last_q[2] ? 2'd0 : 2'd3),
      .power_o        (power)
  );

  aes_gcm_multiplier u_multiplier (
      .clk_i,
      .advance_next_i(advance_next_q),
      .a_i           (lane_q),
      .b_i           (power),
      .product_o     (product)
  );

  always_ff @(posedge clk_i) begin
    after_last_q <= {after_last_q[6:1], last_i};
    pushed_q <= push_i;
    advance_next_q <= pushed_q || |after_last_q[5:2] || clearing;
    advance_q <= advance_next_q;
    draining_q <= |after_last_q[6:3];
    clear_q <= |after_last_q[6:3] || clearing;
    busy_o <= last_i || |after_last_q[2:1];
    hash_valid_o <= after_last_q[7];
    if (rst_i) {after_last_q, hash_valid_o} <= '0;
  end

  // hash_o is zero until the loop drains into it, and zeros take the sums' places.
  assign sum = product ^ block_i ^ hash_o;

  always_ff @(posedge clk_i) begin
    if (advance_q) lane_q <= sum;
    if (clear_q) lane_q <= '0;
    hash_o <= draining_q ? sum : '0;
  end
endmodule
