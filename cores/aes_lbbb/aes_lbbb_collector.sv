// Gathers the API's words into AES-LBBB's pieces, a word a cycle: the nonce, the id, 32 bytes of
// AD at a time, 16 bytes of message at a time, and an empty piece that asks for the tag.
//
// The buffer is zeroed when its piece is taken, so padding is one more bit and no more cycles.
module aes_lbbb_collector (
    input logic clk_i,
    input logic rst_i,

    input  logic [31:0] data_i,
    input  logic [ 3:0] keep_i,
    input  logic        last_i,
    input  logic        eoi_i,
    input  logic        eot_i,
    input  logic        decrypt_i,
    input  logic        valid_i,
    output logic        ready_o,

    output aes_lbbb_pkg::piece_t piece_o,
    output logic                 valid_o,
    input  logic                 taken_i,
    output logic                 refused_o  // from the id until the next operation's id
);
  typedef struct packed {
    logic nonce;
    logic id;
    logic ad;
    logic message;
    logic tag;
  } state_t;

  state_t state_q;
  logic [7:0] slot_q;  // one-hot: the next word's place in {u, v}, from bit 7 down
  logic [7:0][31:0] words_q;
  logic [3:0][3:0] encrypts_q;
  logic [3:0] out_words_q;
  logic [1:0] etas_q;
  logic is_tag_q, nonce_only_q;
  logic takes, writes, makes_id, makes_tag, ends_piece;
  logic [31:0] padded;

  assign ready_o = !valid_o && !state_q.id && !state_q.tag;
  assign takes = valid_i && ready_o;
  assign writes = takes && keep_i[3];
  // The id is read off the AD's first word, which stays where it is.
  assign makes_id = state_q.id && valid_i && !valid_o;
  assign makes_tag = state_q.tag && !valid_o;
  assign ends_piece = last_i || slot_q[0];

  always_comb begin
    padded = data_i;
    for (int b = 0; b < 3; b++) padded[8*b+7] |= keep_i[b+1] && !keep_i[b];
  end

  assign piece_o = {words_q, etas_q, encrypts_q, out_words_q, is_tag_q};

  always_ff @(posedge clk_i) begin
    if ((takes && last_i) || makes_id || makes_tag) state_q <= {state_q[0], state_q[4:1]};
    if (state_q.nonce) nonce_only_q <= eoi_i;
    // Only a final segment's EOI says whether the message is empty, which the id must know.
    if (makes_id) refused_o <= !eot_i;

    if (takes) begin
      if (!ends_piece) slot_q <= slot_q >> 1;
      else slot_q <= (last_i ? state_q.ad : state_q.message) ? 8'h08 : 8'h80;
    end

    if (writes) begin
      for (int i = 0; i < 7; i++) begin
        if (slot_q[i+1]) words_q[i][31] <= last_i && keep_i[0] && !state_q.nonce;
      end
      for (int i = 0; i < 8; i++) begin
        if (slot_q[i]) words_q[i] <= padded;
      end
      for (int i = 0; i < 4; i++) begin
        if (slot_q[i]) out_words_q[i] <= state_q.message;
        if (slot_q[i]) encrypts_q[i] <= state_q.message && !decrypt_i ? keep_i : '0;
      end
      etas_q  <= {last_i && slot_q[0] && keep_i[0], last_i && !state_q.nonce};
      valid_o <= ends_piece;
    end
    if (makes_id) {valid_o, words_q[4][1:0]} <= {1'b1, nonce_only_q || eoi_i, !keep_i[3]};
    if (makes_tag) {valid_o, is_tag_q, out_words_q} <= '1;

    if (rst_i || taken_i) {valid_o, words_q, etas_q, encrypts_q, out_words_q, is_tag_q} <= '0;
    if (rst_i) begin
      state_q <= '{nonce: 1'b1, default: 1'b0};
      slot_q  <= 8'h80;
    end
  end
endmodule
