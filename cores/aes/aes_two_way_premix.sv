// With inverse_i, turns the MixColumns that follows into InvMixColumns: it adds 4(a + c) to each
// byte a, where c is the byte two rows on. It keeps its hierarchy so that it has two levels of LUTs.
(* keep_hierarchy *)
module aes_two_way_premix (
    input  logic            inverse_i,
    input  aes_pkg::block_t state_i,
    output aes_pkg::block_t state_o
);
  import aes_pkg::*;

  for (genvar column = 0; column < 4; column++) begin : gen_column
    word_t a;
    logic [15:0] terms;

    assign a = state_i[column];
    assign terms = {xtime(xtime(a[3] ^ a[1])), xtime(xtime(a[2] ^ a[0]))};
    assign state_o[column] = inverse_i ? a ^ {2{terms}} : a;
  end
endmodule
