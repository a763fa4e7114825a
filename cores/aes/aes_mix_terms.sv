// The first layer of aes_mix_key, a LUT a bit. It keeps its hierarchy so that the terms stay shared.
(* keep_hierarchy *)
module aes_mix_terms #(
    parameter logic [31:0] USED = '1  // the bits of a column's terms that are wanted
) (
    input  aes_pkg::block_t state_i,
    output aes_pkg::block_t terms_o   // for a column a, b, c, d: 2a, 2b + c + d, 2c, 2d + a + b
);
  import aes_pkg::*;

  for (genvar column = 0; column < 4; column++) begin : gen_column
    logic [7:0] a, b, c, d;

    assign {a, b, c, d} = state_i[column];
    assign terms_o[column] = USED & {xtime(a), xtime(b) ^ c ^ d, xtime(c), xtime(d) ^ a ^ b};
  end
endmodule
