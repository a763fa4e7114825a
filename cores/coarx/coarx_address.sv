// A memory port's address: the instruction's own, or one of the modes for BLAKE and HC-128.
module coarx_address #(
    parameter int CLUSTER = 0
) (
    input  coarx_pkg::address_mode_e        mode_i,
    input  logic                     [ 9:0] base_i,
    input  logic                     [ 8:0] counter_i,
    input  logic                     [31:0] bytes_i,
    output logic                     [ 9:0] address_o
);
  import coarx_pkg::*;

  // BLAKE's ten permutations, with column 0 in the top digit.
  localparam word_t Permutations[10] = '{
      64'h0123456789ABCDEF, 64'hEA489FD61C02B753, 64'hB8C052FDAE367194, 64'h7931DCBE265A40F8,
      64'h905724AFE1BC683D, 64'h2C6A0B834D75FE19, 64'hC51FED4A0763928B, 64'hDB7EC13950F4862A,
      64'h6FE9B308C2D714A5, 64'hA2847615FB9E3CD0
  };

  // This cluster's four columns, for 16 rounds: two for its column step, two for its diagonal.
  logic [15:0][3:0][3:0] sigma;

  for (genvar round = 0; round < 16; round++) begin : gen_round
    for (genvar k = 0; k < 4; k++) begin : gen_column
      localparam int Column = 8 * (k / 2) + 2 * CLUSTER + k % 2;
      assign sigma[round][k] = Permutations[round%10][60-4*Column+:4];
    end
  end

  always_comb begin
    unique case (mode_i)
      Direct: address_o = base_i;
      Ring:   address_o = {base_i[9], base_i[8:0] + counter_i};
      Sigma:  address_o = {base_i[9:4], sigma[counter_i[3:0]][base_i[1:0]]};
      Lookup: address_o = {base_i[9:8], bytes_i[8*base_i[1:0]+:8]};
    endcase
  end
endmodule
