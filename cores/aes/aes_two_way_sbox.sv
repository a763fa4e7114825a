// SubBytes of forward_i, or InvSubBytes of backward_i plus key_i, on one inversion for each byte.
// data_o answers the inputs of the last enabled clock edge. inverse_i[0] chooses at the inputs, and
// inverse_i[1] at data_o. The key is added in the LUTs of that choice.
(* keep_hierarchy *)
module aes_two_way_sbox #(
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic       clk_i,
    input logic       enable_i,
    input logic [1:0] inverse_i,

    input  logic [15:0][7:0] forward_i,
    input  logic [15:0][7:0] backward_i,
    input  logic [15:0][7:0] key_i,
    output logic [15:0][7:0] data_o
);
  import aes_sbox_pkg::*;

  if (SBOX_TABLE) begin : gen_table
    // The inverse S-box is the forward one between two undoings of its affine map.
    logic [15:0][7:0] chosen, entries;

    for (genvar i = 0; i < 16; i++) begin : gen_byte
      assign chosen[i] = inverse_i[0] ? undo_affine(backward_i[i]) : forward_i[i];
      assign data_o[i] = inverse_i[1] ? undo_affine(entries[i]) ^ key_i[i] : entries[i];
    end

    aes_sbox #(
        .BYTES(16),
        .SBOX_TABLE(1'b1),
        .PIPELINED(1'b1)
    ) u_sbox (
        .clk_i,
        .enable_i,
        .data_i(chosen),
        .data_o(entries)
    );
  end else begin : gen_tower
    tower_t [15:0] tower, products;

    for (genvar i = 0; i < 16; i++) begin : gen_byte
      assign data_o[i] = inverse_i[1] ? inverse_out_of_tower(products[i]) ^ key_i[i]
                                      : out_of_tower(products[i]);
    end

    aes_two_way_entry u_entry (
        .inverse_i(inverse_i[0]),
        .forward_i,
        .backward_i,
        .tower_o  (tower)
    );

    aes_tower_inversion #(
        .BYTES(16),
        .PIPELINED(1'b1)
    ) u_inversion (
        .clk_i,
        .enable_i,
        .tower_i   (tower),
        .products_o(products)
    );
  end
endmodule
