// Holds a block in LUT RAM, and gives its words in the order of sigma, each XORed with its
// constant, three cycles after their step.
//
// A step is {round, diagonal, second, slot}: each half round asks for the first words of its four
// Gs, and then for their second words. Round r starts with column r mod 4 (see blake512_compressor).
module blake512_schedule
  import blake512_pkg::*;
(
    input logic clk_i,

    input logic        write_i,
    input logic [ 4:0] write_index_i,
    input logic [31:0] write_word_i,

    input  logic  [7:0] step_i,
    output long_t       word_o
);
  logic [127:0][1:0][3:0] pairs;  // by {round, diagonal, slot}
  logic [15:0][63:0] constants;

  for (genvar i = 0; i < 128; i++) begin : gen_pair
    localparam int Round = i / 8, G = (i & 4) + (i + Round) % 4;
    assign pairs[i] = {sigma(Round, 2 * G + 1), sigma(Round, 2 * G)};
  end

  for (genvar i = 0; i < 16; i++) begin : gen_constant
    assign constants[i] = Constants[i];
  end

  logic [31:0] upper_ram[16], lower_ram[16];
  logic [1:0][3:0] pair;
  logic [3:0] word_index_q, constant_index_q;
  long_t word_q, constant_q;

  assign pair = pairs[{step_i[7:3], step_i[1:0]}];

  always_ff @(posedge clk_i) begin
    if (write_i && !write_index_i[0]) upper_ram[write_index_i[4:1]] <= write_word_i;
    if (write_i && write_index_i[0]) lower_ram[write_index_i[4:1]] <= write_word_i;

    word_index_q <= pair[step_i[2]];
    constant_index_q <= pair[!step_i[2]];
    word_q <= {upper_ram[word_index_q], lower_ram[word_index_q]};
    constant_q <= constants[constant_index_q];
    word_o <= word_q ^ constant_q;
  end
endmodule
