// Holds the key, and lines up the words that the next job adds to the state. A word pushed in
// cycle t is in staged_o from cycle t + 2.
//
// Key, nonce and data all pass one 32-bit bus. Its sources are registers that are zero unless
// chosen, so it takes two LUTs a bit, where multiplexers at the state would take eight.
module ascon_stager (
    input logic clk_i,

    input logic [31:0] key_i,
    input logic        key_valid_i,

    input ascon_pkg::push_t push_i,
    input logic [31:0]      input_i,
    input logic [31:0]      echo_i,

    output ascon_pkg::state_t staged_o
);
  import ascon_pkg::*;

  logic [3:0][31:0] key_q, chosen_key_q;
  logic [31:0] input_q, echo_q, word;
  logic [127:0] rate_q, end_q;
  logic [63:0] middle_q;
  logic from_key_q, to_rate_q, to_middle_q, to_end_q;

  always_ff @(posedge clk_i) begin
    if (key_valid_i) key_q <= {key_q[2:0], key_i};

    for (int i = 0; i < 4; i++) begin
      chosen_key_q[i] <= push_i.key_words[i] ? key_q[i] : '0;
      echo_q[8*i+1+:7] <= push_i.from_echo[i] ? echo_i[8*i+1+:7] : '0;
      echo_q[8*i] <= (push_i.from_echo[i] && echo_i[8*i]) || push_i.pad[i];
    end
    input_q <= push_i.from_input ? input_i : '0;
    from_key_q <= push_i.from_key;
    {to_rate_q, to_middle_q, to_end_q} <= {push_i.to_rate, push_i.to_middle, push_i.to_end};

    if (to_rate_q) rate_q <= {rate_q[95:0], word};
    if (to_middle_q) middle_q <= {middle_q[31:0], word};
    if (to_end_q) end_q <= {end_q[95:0], word};
  end

  assign word = from_key_q ? chosen_key_q[3] ^ chosen_key_q[2] ^ chosen_key_q[1] ^ chosen_key_q[0]
                           : input_q | echo_q;

  assign staged_o[0] = swap_bytes(rate_q[127:64]);
  assign staged_o[1] = swap_bytes(rate_q[63:0]);
  assign staged_o[2] = swap_bytes(middle_q);
  assign staged_o[3] = swap_bytes(end_q[127:64]);
  assign staged_o[4] = swap_bytes(end_q[63:0]);
endmodule
