// One ChaCha20 round as a ring of four stages, each with one addition and one XOR in every
// column. arx_keystream drives it, and describes the ports.
//
// After each round, row r's column j moves to column r - j. That lines up the diagonals, and
// doing it again brings back the columns, so both kinds of round have the same wiring.
//
// Loading costs no LUTs. Rows b and d enter in the LUTs of their XORs, and the constants of row a
// by the flip-flops' set and reset. Row c has no XOR, so it enters as d, and is added to zero.
module chacha20_ring
  import arx_pkg::*;
(
    input  logic         clk_i,
    input  logic         run_i,
    input  logic   [4:0] load_i,
    input  block_t       start_i,
    output block_t       result_o
);
  typedef struct packed {word_t d, c, b, a;} column_t;

  block_t mixed, state_q;
  logic unused_load;

  assign unused_load = ^load_i[1:0];
  assign result_o = state_q;

  for (genvar j = 0; j < 4; j++) begin : gen_column
    localparam int A = (4 - j) % 4, B = 4 + (5 - j) % 4, C = 8 + (6 - j) % 4, D = 12 + (7 - j) % 4;

    column_t zeroth, first_q, second_q, third_q;
    word_t a1, c2, a3, c4;

    assign zeroth = '{
            a: state_q[j],
            b: state_q[4+j],
            c: state_q[8+j],
            d: load_i[4] ? start_i[12+j] : state_q[12+j]
        };
    assign a1 = zeroth.a + zeroth.b;
    assign c2 = first_q.c + first_q.d;
    assign a3 = second_q.a + second_q.b;
    assign c4 = third_q.c + third_q.d;

    always_ff @(posedge clk_i) begin
      if (run_i) begin
        first_q <= '{a: a1, b: zeroth.b, c: zeroth.c, d: rotl(zeroth.d ^ a1, 16)};
        second_q <= '{a: first_q.a, b: rotl(first_q.b ^ c2, 12), c: c2, d: first_q.d};
        third_q <= '{
            a: a3,
            b: second_q.b,
            c: second_q.c,
            d: load_i[2] ? start_i[C] : rotl(second_q.d ^ a3, 8)
        };
      end
      if (load_i[2]) third_q.c <= '0;
    end

    assign mixed[A] = third_q.a;
    assign mixed[B] = load_i[3] ? start_i[B] : rotl(third_q.b ^ c4, 7);
    assign mixed[C] = c4;
    assign mixed[D] = third_q.d;
  end

  always_ff @(posedge clk_i) begin
    if (run_i) state_q <= mixed;
    if (load_i[3]) state_q[3:0] <= start_i[3:0];
  end
endmodule
