// The AES S-box on each of BYTES bytes, in seven levels of 4-input LUTs. It has the inversion of
// aes_sbox between other linear maps, which are chosen for depth where those are chosen for size.
// The hierarchy is kept so that synthesis does not merge the outer XORs with their neighbours'.
(* keep_hierarchy *)
module aes_lbbb_sbox #(
    parameter int BYTES = 1
) (
    input  logic [BYTES-1:0][7:0] data_i,
    output logic [BYTES-1:0][7:0] data_o
);
  import aes_sbox_pkg::*;

  // Sums the partial products, returns to bytes, takes the entry's factor and power out again,
  // and applies the affine map.
  function automatic logic [7:0] leave(logic [11:0] p);
    logic [7:0] y;
    logic shared;
    shared = p[2] ^ p[3] ^ p[7] ^ p[9];
    y[2] = p[2] ^ p[5] ^ p[6] ^ p[11];
    y[3] = p[6] ^ p[7] ^ p[10];
    y[6] = p[1] ^ p[3] ^ p[8] ^ p[11];
    y[0] = (p[0] ^ p[3] ^ p[9] ^ p[10]) ^ (p[4] ^ p[11]);
    y[1] = shared ^ p[1] ^ p[5];
    y[4] = shared ^ p[8] ^ (p[4] ^ p[11]);
    y[5] = y[3] ^ y[6] ^ (p[2] ^ p[5]);
    y[7] = y[2] ^ y[3] ^ (p[1] ^ p[3]);
    return y ^ AffineConstant;
  endfunction

  tower_t [BYTES-1:0] tower, products;

  aes_lbbb_tower_entry #(.BYTES(BYTES)) u_entry (.data_i, .tower_o(tower));

  aes_tower_inversion #(
      .BYTES(BYTES)
  ) u_inversion (
      .clk_i     (1'b0),
      .enable_i  (1'b0),
      .tower_i   (tower),
      .products_o(products)
  );

  for (genvar i = 0; i < BYTES; i++) begin : gen_byte
    assign data_o[i] = leave(products[i]);
  end
endmodule
