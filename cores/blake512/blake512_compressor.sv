// BLAKE-512's compression function on one pipelined G, and the chaining value.
//
// A half round takes eight cycles: its four Gs enter in the first four slots, and the next half
// round waits for their results. Each row of the state is a LUT RAM, written by slot and read at
// an offset that makes columns into diagonals and back. Each round starts one column further on,
// which leaves the longest waits to rows c and d, whose results have time to spare. Half round
// 32 only reads the state, to fold it into the chaining value.
module blake512_compressor
  import blake512_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,  // back to the initial chaining value

    input logic        write_i,
    input logic [ 4:0] write_index_i,
    input logic [31:0] write_word_i,

    input  logic  start_i,
    input  long_t counter_i,  // t0, held until free_o. t1 is zero
    output logic  free_o,     // the next block may be written
    output logic  done_o,

    input  logic        shift_i,
    output long_t [1:0] chain_o   // h[i] and h[4 + i], after i shifts
);
  // Cycles from a slot's step to the reading and the writing of rows a, b, c and d.
  localparam int ReadAt[4] = '{4, 5, 6, 5};
  localparam int WriteAt[4] = '{9, 10, 10, 9};
  localparam int FoldAt[2] = '{7, 6};  // for each half of the chaining value

  logic [8:0] step_q;
  logic running_q;

  // Element k of these follows step_q by k cycles.
  logic [10:1][2:0] slot_q;
  logic [5:1] diagonal_q;
  logic [6:1] loads_q;
  logic [7:1] folds_q;

  always_ff @(posedge clk_i) begin
    if (start_i) running_q <= 1'b1;
    if (running_q) step_q <= step_q + 1'b1;
    if (rst_i || (step_q[8] && &step_q[1:0])) {running_q, step_q} <= '0;

    slot_q <= {slot_q[9:1], step_q[2:0]};
    diagonal_q <= {diagonal_q[4:1], step_q[3]};
    loads_q <= {loads_q[5:1], running_q && step_q[8:2] == '0};
    folds_q <= {folds_q[6:1], step_q[8]};
    free_o <= step_q == 9'd253;  // the first write then comes after the last read
    done_o <= folds_q[6] && !folds_q[5];
    if (rst_i) {loads_q, folds_q, free_o, done_o} <= '0;
  end

  long_t [3:0] starts, operands_q, results;
  long_t [1:0] words_q, late_a_q;
  long_t word, counter_q;

  blake512_schedule u_schedule (
      .clk_i,
      .write_i,
      .write_index_i,
      .write_word_i,
      .step_i(step_q[7:0]),
      .word_o(word)
  );

  blake512_g u_g (
      .clk_i,
      .a_i     (operands_q[0]),
      .b_i     (operands_q[1]),
      .c_i     (operands_q[2]),
      .d_i     (operands_q[3]),
      .first_i (words_q[1]),
      .second_i(word),
      .a_o     (results[0]),
      .b_o     (results[1]),
      .c_o     (results[2]),
      .d_o     (results[3])
  );

  always_ff @(posedge clk_i) begin
    words_q   <= {words_q[0], word};
    late_a_q  <= {late_a_q[0], operands_q[0]};
    counter_q <= slot_q[ReadAt[3]-1][1] ? '0 : counter_i;
  end

  long_t [1:0][3:0] constants;

  for (genvar i = 0; i < 8; i++) begin : gen_constant
    assign constants[i/4][i%4] = Constants[i];
  end

  assign starts[1:0] = chain_o;
  assign starts[2] = constants[0][slot_q[ReadAt[2]][1:0]];
  assign starts[3] = constants[1][slot_q[ReadAt[3]][1:0]] ^ counter_q;

  for (genvar row = 0; row < 4; row++) begin : gen_row
    localparam int At = ReadAt[row];

    long_t ram[8];  // the idle slots write to the upper half
    logic [1:0] address_q;

    always_ff @(posedge clk_i) begin
      ram[slot_q[WriteAt[row]]] <= results[row];
      address_q <= slot_q[At-1][1:0] + (diagonal_q[At-1] ? 2'(row) : 2'(1 - row));
      operands_q[row] <= loads_q[At] ? starts[row] : ram[{1'b0, address_q}];
    end
  end

  long_t [1:0] folded;

  assign folded = {operands_q[1] ^ operands_q[3], late_a_q[1] ^ operands_q[2]};

  for (genvar half = 0; half < 2; half++) begin : gen_chain
    long_t [3:0] ring_q;
    logic folds, turns_q;

    assign folds = folds_q[FoldAt[half]];
    assign chain_o[half] = ring_q[0];

    always_ff @(posedge clk_i) begin
      turns_q <= !rst_i && (loads_q[ReadAt[half]-1] || folds_q[FoldAt[half]-1]);
      if (turns_q || shift_i) ring_q <= {ring_q[0] ^ (folds ? folded[half] : '0), ring_q[3:1]};
      if (clear_i) for (int i = 0; i < 4; i++) ring_q[i] <= Initial[4*half+i];
    end
  end
endmodule
