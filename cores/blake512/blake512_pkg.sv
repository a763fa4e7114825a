// The constants of BLAKE-512.
package blake512_pkg;

  typedef logic [63:0] long_t;

  localparam long_t Initial[8] = '{
      64'h6A09E667F3BCC908, 64'hBB67AE8584CAA73B, 64'h3C6EF372FE94F82B, 64'hA54FF53A5F1D36F1,
      64'h510E527FADE682D1, 64'h9B05688C2B3E6C1F, 64'h1F83D9ABFB41BD6B, 64'h5BE0CD19137E2179
  };

  localparam long_t Constants[16] = '{
      64'h243F6A8885A308D3, 64'h13198A2E03707344, 64'hA4093822299F31D0, 64'h082EFA98EC4E6C89,
      64'h452821E638D01377, 64'hBE5466CF34E90C6C, 64'hC0AC29B7C97C50DD, 64'h3F84D5B5B5470917,
      64'h9216D5D98979FB1B, 64'hD1310BA698DFB5AC, 64'h2FFD72DBD01ADFB7, 64'hB8E1AFED6A267E96,
      64'hBA7C9045F12C7F99, 64'h24A19947B3916CF7, 64'h0801F2E2858EFC16, 64'h636920D871574E69
  };

  // A row of sigma in each word, read from the left.
  localparam long_t Sigma[10] = '{
      64'h0123456789ABCDEF, 64'hEA489FD61C02B753, 64'hB8C052FDAE367194, 64'h7931DCBE265A40F8,
      64'h905724AFE1BC683D, 64'h2C6A0B834D75FE19, 64'hC51FED4A0763928B, 64'hDB7EC13950F4862A,
      64'h6FE9B308C2D714A5, 64'hA2847615FB9E3CD0
  };

  function automatic logic [3:0] sigma(int round, int column);
    return Sigma[round%10][4*(15-column)+:4];
  endfunction

  function automatic long_t rotr(long_t word, int bits);
    return word >> bits | word << (64 - bits);
  endfunction

endpackage
