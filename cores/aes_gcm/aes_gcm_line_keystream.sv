// The keystream of a line engine: for each command, L blocks for the text and then the tag's mask.
// Commands follow each other through one AES-256 pipeline, which stops while its head is not taken.
//
// The handshake runs ahead of the data: a block is on block_o two cycles after it is taken.
// While keyed_i is low, every block that enters is zero, so that block_o becomes the hash subkey.
module aes_gcm_line_keystream #(
    parameter int L            = 4,
    parameter int ROUND_STAGES = 3,
    parameter bit SBOX_TABLE   = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input  aes_pkg::block_t [14:0] round_keys_i,
    input  logic                   keyed_i,
    output logic                   empty_o,

    input  logic [95:0] cmd_nonce_i,
    input  logic        cmd_decrypt_i,
    input  logic        cmd_valid_i,
    output logic        cmd_ready_o,

    output logic [127:0] block_o,
    output logic         decrypt_o,
    output logic         valid_o,
    input  logic         ready_i
);
  localparam int Rounds = 14;
  localparam int Stages = Rounds * ROUND_STAGES;
  localparam int CounterBits = $clog2(L + 2);

  typedef logic [CounterBits-1:0] counter_t;

  logic [Stages-1:0] valid_q, decrypts_q;
  counter_t counter_q;  // 2 to L + 1, then 1
  logic first_q, decrypt_q, advance, enters, decrypts;

  assign valid_o = valid_q[Stages-1];
  assign decrypt_o = decrypts_q[Stages-1];
  assign advance = !valid_o || ready_i;
  assign cmd_ready_o = advance && first_q;
  assign enters = cmd_valid_i || !first_q;
  assign decrypts = first_q ? cmd_decrypt_i : decrypt_q;

  always_ff @(posedge clk_i) begin
    decrypt_q <= decrypts;
    empty_o   <= !enters && valid_q == '0;
    if (advance) begin
      valid_q <= {valid_q[Stages-2:0], enters};
      decrypts_q <= {decrypts_q[Stages-2:0], decrypts};
    end
    if (advance && enters) begin
      counter_q <= counter_q == counter_t'(L + 1) ? counter_t'(1) : counter_q + 1'b1;
      first_q   <= counter_q == counter_t'(1);
    end
    if (rst_i) {valid_q, counter_q, first_q} <= {Stages'(0), counter_t'(2), 1'b1};
  end

  logic [95:0] nonce1_q;
  counter_t counter1_q;
  logic [127:0] block2_q;
  logic advance1_q;

  always_ff @(posedge clk_i) begin
    if (first_q) nonce1_q <= cmd_nonce_i;
    counter1_q <= counter_q;
    advance1_q <= advance;
    block2_q   <= keyed_i ? {nonce1_q, 32'(counter1_q)} : '0;
  end

  aes_pipeline #(
      .ROUNDS      (Rounds),
      .ROUND_STAGES(ROUND_STAGES),
      .SBOX_TABLE  (SBOX_TABLE)
  ) u_pipeline (
      .clk_i,
      .advance_next_i(advance1_q),
      .round_keys_i,
      .block_i       (block2_q),
      .block_o
  );
endmodule
