// The first layer of aes_two_way_sbox: either S-box's way into the tower of fields. It keeps its
// hierarchy so that it has two levels of LUTs, and does not grow as deep as the way out.
(* keep_hierarchy *)
module aes_two_way_entry (
    input  logic                        inverse_i,
    input  logic [15:0][7:0]            forward_i,
    input  logic [15:0][7:0]            backward_i,
    output aes_sbox_pkg::tower_t [15:0] tower_o
);
  import aes_sbox_pkg::*;

  for (genvar i = 0; i < 16; i++) begin : gen_byte
    assign tower_o[i] = inverse_i ? inverse_into_tower(backward_i[i]) : into_tower(forward_i[i]);
  end
endmodule
