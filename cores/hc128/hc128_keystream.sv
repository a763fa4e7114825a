// HC-128's keystream, at a step a cycle. When clear_i falls it expands the seed into the tables,
// and then passes over P and Q in turn. The first two passes are the set-up, and give no words.
//
// A step needs the entries 3, 10 and 12 before it, which stay in registers. A pass therefore
// starts at j = -12, and lets twelve entries through unchanged. With the nine cycles that it
// takes to empty the pipeline, that makes 533 cycles for 512 words.
module hc128_keystream
  import arx_pkg::*;
(
    input logic  clk_i,
    input logic  clear_i,
    input seed_t seed_i,

    output word_t word_o,
    output logic  valid_o,
    input  logic  ready_i
);
  localparam int History = 12;
  localparam int Latency = 9;  // from asking for entry j to its new value in new_q[0]

  word_t expanded;
  logic [9:0] expanded_index;
  logic expanding;

  hc128_expander u_expander (
      .clk_i,
      .clear_i,
      .seed_i,
      .word_o (expanded),
      .index_o(expanded_index),
      .busy_o (expanding)
  );

  logic [9:0] j_q;  // the top bit is set outside the table: before 0, and after 511
  logic [8:0] write_j_q;
  logic [Latency:1] real_q;  // bit k: the step that began k moves ago is inside the table
  logic run_q, room, in_q_q, setup_q, pass_ends_q;

  always_ff @(posedge clk_i) begin
    run_q <= room;
    if (run_q) begin
      j_q <= pass_ends_q ? -10'(History) : j_q + 1'b1;
      write_j_q <= j_q[8:0] - 9'(Latency - 1);
      real_q <= {real_q[Latency-1:1], !j_q[9]};
      pass_ends_q <= j_q == 10'(510 + Latency);
      if (pass_ends_q) {setup_q, in_q_q} <= {setup_q && !in_q_q, !in_q_q};
    end
    if (expanding) begin
      j_q <= -10'(History);
      {real_q, pass_ends_q, in_q_q} <= '0;
      setup_q <= 1'b1;
    end
  end

  word_t [6:0] new_q;
  word_t [1:0] others, old_q;
  word_t own, next_q, tenth_q, mixed_q, base_q, sum_q, mask_q, word_q;
  logic word_valid_q;

  hc128_tables u_tables (
      .clk_i,
      .run_i          (run_q),
      .in_q_i         (in_q_q),
      .own_index_i    (j_q[8:0]),
      .own_o          (own),
      .other_indices_i({new_q[6][23:16], new_q[6][7:0]}),
      .others_o       (others),
      .write_i        (expanding || (run_q && real_q[Latency])),
      .write_index_i  (expanding ? expanded_index : {in_q_q, write_j_q}),
      .write_word_i   (expanding ? expanded : new_q[0])
  );

  function automatic word_t rotate(word_t word, int bits, logic left);
    return left ? rotl(word, bits) : rotr(word, bits);
  endfunction

  // From new_q[0] back to itself takes three moves, as entry j - 3 allows.
  always_ff @(posedge clk_i) begin
    if (run_q) begin
      old_q <= {old_q[0], own};
      next_q <= rotate(own, 23, in_q_q);
      tenth_q <= real_q[5] ? rotate(new_q[6], 8, in_q_q) : '0;

      mixed_q <= real_q[6] ? rotate(new_q[0], 10, in_q_q) ^ next_q : '0;
      base_q <= old_q[1] + tenth_q;

      sum_q <= base_q + mixed_q;
      mask_q <= others[0] + others[1];

      new_q <= {new_q[5:0], setup_q && real_q[8] ? sum_q ^ mask_q : sum_q};
    end
    word_q <= sum_q ^ mask_q;
    word_valid_q <= run_q && real_q[8] && !setup_q && !expanding;
  end

  stream_fifo #(
      .WIDTH(32),
      .DEPTH(8)
  ) u_queue (
      .clk_i,
      .rst_i       (clear_i),
      .data_i      (word_q),
      .valid_i     (word_valid_q),
      /* verilator lint_off PINCONNECTEMPTY */
      .ready_o     (),
      /* verilator lint_on PINCONNECTEMPTY */
      .half_empty_o(room),
      .data_o      (word_o),
      .valid_o,
      .ready_i
  );
endmodule
