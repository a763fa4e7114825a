// The linear map before aes_lbbb_sbox's inversion. It raises each byte to the power 8, multiplies
// it by 9D and changes the basis. It keeps its hierarchy, so that each output stays one 4-input LUT.
(* keep_hierarchy *)
module aes_lbbb_tower_entry #(
    parameter int BYTES = 1
) (
    input  logic                 [BYTES-1:0][7:0] data_i,
    output aes_sbox_pkg::tower_t [BYTES-1:0]      tower_o
);
  function automatic aes_sbox_pkg::tower_t enter(logic [7:0] x);
    logic [11:0] t;
    t[0]  = x[0] ^ x[5];
    t[1]  = x[3];
    t[2]  = x[0] ^ x[2];
    t[3]  = x[1] ^ x[6] ^ x[7];
    t[4]  = x[2] ^ x[5];
    t[5]  = t[3] ^ x[3];
    t[6]  = t[0] ^ x[2] ^ x[4];
    t[7]  = x[3] ^ x[4] ^ x[7];
    t[8]  = t[4] ^ (x[1] ^ x[6]);
    t[9]  = x[6];
    t[10] = x[0] ^ x[4] ^ (x[1] ^ x[6]);
    t[11] = t[7] ^ x[6];
    return t;
  endfunction

  for (genvar i = 0; i < BYTES; i++) begin : gen_byte
    assign tower_o[i] = enter(data_i[i]);
  end
endmodule
