// The engine's data path on one ARADI pipeline, closed into a ring. A block of keystream that
// leaves it meets its text, and the ciphertext takes over its slot. A term that leaves is added to
// the tag, and frees its slot for a counter block. Text and tags so leave in order by themselves.
//
// The whole ring stalls while text is late or the output is full.
module llama_one_pipeline
  import aradi_pkg::*;
  import llama_pkg::*;
#(
    parameter int UNROLL = 4
) (
    input logic        clk_i,
    input logic        rst_i,
    input round_keys_t round_keys_i,

    output logic        advance_o,
    input  block_t      block_i,     // a counter block, or the padded nonce for S_0
    input  block_t      hash_key_i,  // zero unless a term enters
    input  logic        keystream_i, // keystream is leaving ARADI
    input  logic        encrypt_i,
    input  term_token_t term_i,
    output logic [63:0] half_key_o,

    input  block_t text_i,
    input  logic   text_empty_i,
    input  logic   text_valid_i,
    output logic   text_ready_o,

    output result_t out_o,
    output logic    out_valid_o,
    input  logic    out_ready_i
);
  localparam int Depth = Rounds / UNROLL;

  term_token_t [Depth:0] terms_q;
  block_t input_q, result, tag_q, sum;
  logic room, tag_ends;

  assign room = !out_valid_o || out_ready_i;
  assign advance_o = room && (!keystream_i || text_valid_i);
  assign text_ready_o = room && keystream_i;

  aradi_rounds #(
      .UNROLL(UNROLL)
  ) u_rounds (
      .clk_i,
      .enable_i({Depth{advance_o}}),
      .round_keys_i,
      .block_i (input_q),
      .block_o (result)
  );

  assign half_key_o = result[127:64];
  assign tag_ends = terms_q[Depth].valid && terms_q[Depth].last;
  // Text and terms never leave together, so one XOR serves both.
  assign sum = (keystream_i ? text_i : tag_q) ^ result;

  always_ff @(posedge clk_i) begin
    if (advance_o) begin
      input_q <= (keystream_i ? text_i : block_i) ^ round_keys_i[0] ^ hash_key_i ^
          (encrypt_i ? result : '0);
      terms_q <= {terms_q[Depth-1:0], term_i};
    end

    if (advance_o && terms_q[Depth-1].first) tag_q <= '0;
    else if (advance_o && terms_q[Depth].valid) tag_q <= sum;

    if (room) begin
      out_o <= '{
          is_tag: !keystream_i,
          decrypt: terms_q[Depth].decrypt,
          refused: keystream_i ? term_i.refused : terms_q[Depth].refused,
          data: sum
      };
      out_valid_o <= keystream_i ? text_valid_i && !text_empty_i : tag_ends;
    end

    if (rst_i) begin
      terms_q <= '0;
      out_valid_o <= 1'b0;
    end
  end
endmodule
