// Two levels of Karatsuba's method on each of COUNT factors: a factor's low half, high half and
// their sum, and the same three of each of those. Every bit of a part is at most one 4-input LUT.
//
// The multiplier's layers keep their hierarchy, because synthesis maps a flat XOR network badly.
(* keep_hierarchy *)
module aes_gcm_split #(
    parameter int BITS  = 128,
    parameter int COUNT = 1
) (
    input  logic [  COUNT-1:0][  BITS-1:0] factors_i,
    output logic [9*COUNT-1:0][BITS/4-1:0] parts_o
);
  for (genvar i = 0; i < COUNT; i++) begin : gen_factor
    logic [2:0][1:0][BITS/4-1:0] halves;

    assign halves = {factors_i[i][BITS-1:BITS/2] ^ factors_i[i][BITS/2-1:0], factors_i[i]};
    for (genvar half = 0; half < 3; half++) begin : gen_half
      assign parts_o[9*i+3*half+:3] = {halves[half][1] ^ halves[half][0], halves[half]};
    end
  end
endmodule
