// One Salsa20 round as a ring of four stages, each with one addition and one XOR in every
// column. arx_keystream drives it, and describes the ports.
//
// The state is transposed after each round, so row rounds have the wiring of column rounds.
// Loading costs no LUTs: each word enters in the LUT of its XOR.
module salsa20_ring
  import arx_pkg::*;
(
    input  logic         clk_i,
    input  logic         run_i,
    input  logic   [4:0] load_i,
    input  block_t       start_i,
    output block_t       result_o
);
  localparam int Rotations[4] = '{7, 9, 13, 18};

  function automatic int transposed(int index);
    return 4 * (index % 4) + index / 4;
  endfunction

  block_t [3:0] stages_q, stages_d;  // by the step that reads them
  logic unused_load;

  assign unused_load = load_i[4];
  assign result_o = stages_q[0];

  for (genvar step = 0; step < 4; step++) begin : gen_step
    for (genvar i = 0; i < 16; i++) begin : gen_word
      localparam int Next = step == 3 ? transposed(i) : i;

      // A quarter round starts below the diagonal and walks down its column. Each word takes
      // the sum of the two above it.
      if (i / 4 == (i % 4 + step + 1) % 4) begin : gen_changed
        word_t sum;
        assign sum = stages_q[step][(i+12)%16] + stages_q[step][(i+8)%16];
        assign stages_d[(step+1)%4][Next] =
            load_i[step] ? start_i[transposed(i)] : stages_q[step][i] ^ rotl(sum, Rotations[step]);
      end else begin : gen_passed
        assign stages_d[(step+1)%4][Next] = stages_q[step][i];
      end
    end
  end

  always_ff @(posedge clk_i) if (run_i) stages_q <= stages_d;
endmodule
