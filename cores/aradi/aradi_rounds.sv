// ARADI's 16 rounds as a bare pipeline: 16 / UNROLL register stages, 256 LUTs a round.
//
// block_i is the plaintext XOR round key 0. That XOR is the caller's, so that it can share a LUT
// with an input multiplexer. block_o is the ciphertext, 16 / UNROLL enabled edges later.
// Stage s loads at an edge where enable_i[s] is high; stage 0 is the first. There is no reset and
// there are no valid bits. round_keys_i must not change until the last block has left block_o.
//
// Each register follows an S-box layer. So block_i passes 2 UNROLL - 1 LUTs, the other stages
// 2 UNROLL, and block_o is one LUT (a 4-input XOR) after the last register. That XOR is left open
// to merge with the caller's logic.
module aradi_rounds
  import aradi_pkg::*;
#(
    parameter int UNROLL = 4
) (
    input  logic                     clk_i,
    input  logic [Rounds/UNROLL-1:0] enable_i,
    input  round_keys_t              round_keys_i,
    input  block_t                   block_i,
    output block_t                   block_o
);
  if (UNROLL < 1 || Rounds % UNROLL != 0) begin : g_bad_unroll
    $error("UNROLL must be 1, 2, 4, 8 or 16");
  end

  block_t unused_first_key;
  assign unused_first_key = round_keys_i[0];

  for (genvar r = 0; r < Rounds; r++) begin : g_round
    block_t keyed, substituted, state, next_keyed;

    if (r == 0) begin : g_first
      assign keyed = block_i;
    end else begin : g_later
      assign keyed = g_round[r-1].next_keyed;
    end

    aradi_sbox_layer u_sbox (.block_i(keyed), .block_o(substituted));

    if ((r + 1) % UNROLL == 0) begin : g_register
      always_ff @(posedge clk_i) if (enable_i[r/UNROLL]) state <= substituted;
    end else begin : g_wire
      assign state = substituted;
    end

    if (r < Rounds - 1) begin : g_kept
      aradi_xor #(.TERMS(4)) u_linear (
          .terms_i({state, straight_term(r, state), crossed_term(r, state), round_keys_i[r+1]}),
          .sum_o  (next_keyed)
      );
    end else begin : g_open
      assign next_keyed = linear_layer(r, state) ^ round_keys_i[r+1];
    end
  end

  assign block_o = g_round[Rounds-1].next_keyed;
endmodule
