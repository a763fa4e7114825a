// What AES decryption adds to aes_pkg and aes_sbox_pkg.
package aes_inverse_pkg;
  import aes_pkg::*;

  function automatic block_t unshift_rows(block_t block);
    block_t unshifted;
    for (int column = 0; column < 4; column++) begin
      for (int row = 0; row < 4; row++) unshifted[3-(column+row)%4][3-row] = block[3-column][3-row];
    end
    return unshifted;
  endfunction

  // One output bit of the inverse S-box for all 256 inputs. The S-box takes 3^i to the affine
  // image of 3^(255 - i).
  function automatic logic [255:0] inverse_truth_table(logic [2:0] position);
    logic [255:0][7:0] powers;
    logic [255:0] truth;
    powers[0] = 8'h01;
    for (int i = 1; i < 256; i++) powers[i] = powers[i-1] ^ xtime(powers[i-1]);
    truth = '0;
    for (int i = 0; i < 255; i++) truth[aes_sbox_pkg::affine(powers[255-i])] = powers[i][position];
    return truth;
  endfunction

  // The inverse S-box inverts in the same tower as the forward one, between other linear maps.
  // This one undoes the affine map, raises to the power 64, multiplies by AC and changes the
  // basis. Any power of two and any factor would do; these make each output one 4-input LUT.
  function automatic logic [11:0] inverse_into_tower(logic [7:0] value);
    logic [7:0] x;
    logic [11:0] t;
    x = value ^ aes_sbox_pkg::AffineConstant;
    t[0] = x[0] ^ x[1];
    t[1] = x[3] ^ x[7];
    t[2] = x[6] ^ x[7];
    t[3] = x[3] ^ x[4];
    t[4] = x[0] ^ x[1] ^ x[6] ^ x[7];
    t[5] = x[4] ^ x[7];
    t[6] = x[0] ^ x[5];
    t[7] = x[1];
    t[8] = x[2];
    t[9] = x[1] ^ x[4] ^ x[5];
    t[10] = x[0] ^ x[2] ^ x[5];
    t[11] = x[4] ^ x[5];
    return t;
  endfunction

  // Sums the partial products, returns to bytes, and takes that factor and power out again.
  function automatic logic [7:0] inverse_out_of_tower(logic [11:0] p);
    logic [7:0] y;
    y[0] = p[0] ^ p[1] ^ p[4];
    y[5] = p[1] ^ p[3] ^ p[6] ^ p[11];
    y[6] = p[0] ^ p[5] ^ p[6] ^ p[11];
    y[7] = p[7] ^ p[8] ^ p[10];
    y[1] = (p[1] ^ p[2] ^ p[4] ^ p[8]) ^ p[9] ^ p[10] ^ y[5];
    y[2] = (p[0] ^ p[2] ^ p[6] ^ p[7]) ^ p[8] ^ p[9];
    y[3] = (p[2] ^ p[5] ^ p[6] ^ p[7]) ^ p[10] ^ y[0];
    y[4] = p[6] ^ p[9] ^ p[10] ^ y[5];
    return y;
  endfunction

endpackage
