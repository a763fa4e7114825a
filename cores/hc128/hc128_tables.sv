// P and Q, as four block RAMs of 256 words: P's halves, then Q's. A step reads one word of the
// table that it updates and one from each half of the other, so no RAM needs a second read port.
//
// A read takes four moves of run_i. A write takes two cycles, whatever run_i does.
module hc128_tables
  import arx_pkg::*;
(
    input logic clk_i,
    input logic run_i,
    input logic in_q_i,  // the table being updated is Q

    input  logic  [8:0]      own_index_i,
    output word_t            own_o,
    input  logic  [1:0][7:0] other_indices_i,  // in the lower and the upper half
    output word_t [1:0]      others_o,

    input logic        write_i,
    input logic  [9:0] write_index_i,  // Q starts at 512
    input word_t       write_word_i
);
  word_t [3:0] words_q;
  word_t write_word_q, own;
  logic [7:0] write_address_q;
  logic [2:0] upper_q;

  for (genvar bank = 0; bank < 4; bank++) begin : gen_bank
    // No step uses a word that it reads while that word is being written.
    (* ram_style = "block", no_rw_check *) word_t ram[256];
    word_t read_q;
    logic [7:0] address_q;
    logic write_q;

    always_ff @(posedge clk_i) begin
      write_q <= write_i && write_index_i[9:8] == 2'(bank);
      if (write_q) ram[write_address_q] <= write_word_q;
      if (run_i) begin
        address_q <= in_q_i == (bank >= 2) ? own_index_i[7:0] : other_indices_i[bank%2];
        read_q <= ram[address_q];
        words_q[bank] <= read_q;
      end
    end
  end

  arx_mux4 u_own (
      .words_i (words_q),
      .select_i({in_q_i, upper_q[2]}),
      .word_o  (own)
  );

  always_ff @(posedge clk_i) begin
    write_address_q <= write_index_i[7:0];
    write_word_q <= write_word_i;
    if (run_i) begin
      upper_q <= {upper_q[1:0], own_index_i[8]};
      own_o <= own;
      others_o <= in_q_i ? words_q[1:0] : words_q[3:2];
    end
  end
endmodule
