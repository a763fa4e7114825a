// Puts BYTES zero bytes before each item whose words come with applies_i, with no delay. applies_i
// must stay high until the item's last byte has left, and be low between two such items.
module word_prefixer #(
    parameter int W        = 32,
    parameter int BYTES    = 4,    // whole words, or less than one
    parameter bit ONE_WORD = 1'b0  // an item fits into one word with its prefix, if that is less
) (
    input logic clk_i,
    input logic rst_i,

    input logic           applies_i,
    input logic [W-1:0]   data_i,
    input logic [W/8-1:0] keep_i,

    output logic [W-1:0]   data_o,
    output logic [W/8-1:0] keep_o,
    output logic           inserts_o,  // the word is all prefix, so data_i must wait
    output logic           spills_o,   // some bytes of data_i are left for the next word
    input  logic           moves_i
);
  if (8 * BYTES >= W) begin : gen_whole_words
    localparam int Count = 8 * BYTES / W;

    logic [Count-1:0] sent_q;

    assign inserts_o = applies_i && !sent_q[Count-1];
    assign spills_o = 1'b0;
    assign {data_o, keep_o} = inserts_o ? {W'(0), {W / 8{1'b1}}} : {data_i, keep_i};

    always_ff @(posedge clk_i) begin
      if (moves_i) sent_q <= Count'({sent_q, 1'b1});
      if (rst_i || !applies_i) sent_q <= '0;
    end
  end else begin : gen_shifted
    logic [8*BYTES-1:0] held_q;
    logic [BYTES-1:0] held_keep_q;
    logic unused_reset;

    assign unused_reset = rst_i;
    assign inserts_o = 1'b0;
    assign spills_o = !ONE_WORD && applies_i && keep_i[BYTES-1];
    assign data_o = applies_i ? {held_q, data_i[W-1:8*BYTES]} : data_i;
    assign keep_o = applies_i ? {held_keep_q, keep_i[W/8-1:BYTES]} : keep_i;

    // Between such items, the held bytes are the prefix.
    always_ff @(posedge clk_i) begin
      if (moves_i) {held_q, held_keep_q} <= {data_i[8*BYTES-1:0], keep_i[BYTES-1:0]};
      if (ONE_WORD || !applies_i) {held_q, held_keep_q} <= {(8 * BYTES)'(0), {BYTES{1'b1}}};
    end
  end
endmodule
