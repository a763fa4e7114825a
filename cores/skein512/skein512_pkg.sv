// The types and constants of Skein-512, version 1.3.
package skein512_pkg;

  typedef logic [63:0] long_t;
  typedef long_t [7:0] block_t;

  // The bits of a tweak that are not always zero: the top byte of t1, and t0 below that byte.
  typedef struct packed {
    logic        last;
    logic        first;
    logic [5:0]  kind;
    logic [55:0] position;
  } tweak_t;

  localparam logic [5:0] KindMessage = 6'd48, KindOutput = 6'd63;
  localparam long_t C240 = 64'h1BD11BDAA9FC1A22;

  // The chaining value after the configuration block, from word 7 down.
  localparam block_t Initial = {
    64'hAE18A40B660FCC33, 64'h991112C71A75B523, 64'hEABE394CA9D5C3F4, 64'h5DB62599DF6CA7B0,
    64'h9A255629FF352CB1, 64'h8FD1934127C79BCE, 64'h0D95DE399746DF03, 64'h4903ADFF749C51CE
  };

  localparam int Rotations[8][4] = '{
      '{46, 36, 19, 37},
      '{33, 27, 14, 42},
      '{17, 49, 36, 39},
      '{44, 9, 54, 56},
      '{39, 30, 34, 24},
      '{13, 50, 10, 17},
      '{25, 29, 39, 43},
      '{8, 35, 56, 22}
  };
  localparam int Permutation[8] = '{2, 1, 4, 7, 6, 5, 0, 3};

  function automatic long_t rotl(long_t word, int bits);
    return word << bits | word >> (64 - bits);
  endfunction

endpackage
