// Holds each operation of the CAESAR/LWC API against LLAMA's limits. It watches the words that
// the cipher takes, and raises refused_o in the cycle after the one that shows AD, a partial
// block, a zero nonce, fewer than 2 or more than MAX_L blocks, or another length than the key's.
//
// A key's length is set by its first operation that ends in SUCCESS, so neither a refused message
// nor a forgery can set it. The cipher must take no nonce and no key while waiting_o is high,
// from a message's last word until its status has left.
module llama_guard #(
    parameter int          W     = 32,
    parameter logic [31:0] MAX_L = 32'hFFFF_FFFE,

    localparam int IndexBits = $clog2(33'(MAX_L) + 33'd1)
) (
    input logic clk_i,
    input logic rst_i,
    input logic new_key_i,

    input logic           take_i,
    input lwc_pkg::item_t item_i,
    input logic [  W-1:0] data_i,
    input logic           empty_i,
    input logic           partial_i,     // the word's segment is not whole blocks
    input logic           block_ends_i,
    input logic           last_i,

    input logic status_i,  // the status word leaves the core
    input logic success_i,

    output logic [IndexBits-1:0] index_o,  // 0 during the nonce, then the next block's number
    output logic                 refused_o,
    output logic                 waiting_o
);
  // A flag for each 16 bits keeps the test for a zero nonce shallow.
  localparam int Lanes = (W < 96 ? W : 96) / 16;

  logic [Lanes-1:0] nonzero_q;
  logic [IndexBits-1:0] limit_q;  // the key's length, or MAX_L until that is known
  logic length_known_q, first_block_q, done_q, accepted_q;
  logic at_limit, bad_length, steps, unused_inputs;

  assign at_limit = index_o == limit_q;
  assign bad_length = last_i ? first_block_q || (length_known_q && !at_limit)
                             : block_ends_i && at_limit;
  assign steps = item_i.nonce ? last_i : item_i.message && block_ends_i && !last_i;
  assign unused_inputs = ^{item_i.tag, data_i};

  always_ff @(posedge clk_i) begin
    done_q <= status_i;
    accepted_q <= status_i && success_i;

    if (take_i) begin
      if (steps) begin
        index_o <= index_o + 1'b1;
        first_block_q <= item_i.nonce;
      end
      for (int i = 0; i < Lanes; i++) begin
        if (item_i.nonce && data_i[W-1-16*i-:16] != '0) nonzero_q[i] <= 1'b1;
      end
      if (item_i.ad && !empty_i) refused_o <= 1'b1;
      if (item_i.message && (partial_i || bad_length || nonzero_q == '0)) refused_o <= 1'b1;
      if (item_i.message && last_i) waiting_o <= 1'b1;
    end

    if (rst_i || done_q) begin
      index_o   <= '0;
      nonzero_q <= '0;
      refused_o <= 1'b0;
      waiting_o <= 1'b0;
    end

    if (accepted_q) begin
      limit_q <= index_o;
      length_known_q <= 1'b1;
    end
    if (new_key_i) begin
      limit_q <= IndexBits'(MAX_L);
      length_known_q <= 1'b0;
    end
  end
endmodule
