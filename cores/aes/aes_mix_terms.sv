// The first layer of aes_mix_key, a LUT a bit: for each column a, b, c, d, the terms 2a, 2b + c + d,
// 2c and 2d + a + b. It keeps its hierarchy so that they stay shared.
(* keep_hierarchy *)
module aes_mix_terms #(
    parameter int          COLUMNS = 4,
    parameter logic [31:0] USED    = '1  // the bits of a column's terms that are wanted
) (
    input  aes_pkg::word_t [COLUMNS-1:0] state_i,
    output aes_pkg::word_t [COLUMNS-1:0] terms_o
);
  import aes_pkg::*;

  for (genvar column = 0; column < COLUMNS; column++) begin : gen_column
    logic [7:0] a, b, c, d;

    assign {a, b, c, d} = state_i[column];
    assign terms_o[column] = USED & {xtime(a), xtime(b) ^ c ^ d, xtime(c), xtime(d) ^ a ^ b};
  end
endmodule
