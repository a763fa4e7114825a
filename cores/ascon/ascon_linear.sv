// Ascon's linear layer, plus an addend. Each output bit is one 4-input LUT, and the module keeps
// its hierarchy so that synthesis leaves it so.
(* keep_hierarchy *)
module ascon_linear (
    input  ascon_pkg::state_t state_i,
    input  ascon_pkg::state_t addend_i,
    output ascon_pkg::state_t state_o
);
  localparam int First[5] = '{19, 61, 1, 10, 7};
  localparam int Second[5] = '{28, 39, 6, 17, 41};

  for (genvar i = 0; i < 5; i++) begin : gen_word
    assign state_o[i] = state_i[i] ^ addend_i[i] ^ 64'({2{state_i[i]}} >> First[i]) ^
        64'({2{state_i[i]}} >> Second[i]);
  end
endmodule
