// ARADI's types and layers (IACR ePrint 2024/1240, section 3).
//
// A block is {w, x, y, z} and a key is {K[7], ..., K[0]}: both as the paper prints them.
// Every `round` argument is meant to be a constant, which makes rotations and swaps mere wiring.
package aradi_pkg;
  localparam int Rounds = 16;

  typedef logic [31:0] word_t;
  typedef logic [127:0] block_t;
  typedef word_t [7:0] key_t;
  typedef block_t [Rounds:0] round_keys_t;

  function automatic block_t sbox_layer(block_t block);
    word_t w, x, y, z;
    {w, x, y, z} = block;
    x ^= w & y;
    z ^= x & y;
    y ^= w & z;
    w ^= x & z;
    return {w, x, y, z};
  endfunction

  function automatic logic [15:0] rotate16(logic [15:0] half, int shift);
    return half << shift | half >> (16 - shift);
  endfunction

  function automatic word_t rotate32(word_t word, int shift);
    return word << shift | word >> (32 - shift);
  endfunction

  // The linear layer is the block XOR two terms. In this one each half word stays in its place.
  function automatic block_t straight_term(int round, block_t block);
    block_t term;
    for (int i = 0; i < 128; i += 16) term[i+:16] = rotate16(block[i+:16], 11 - round % 4);
    return term;
  endfunction

  // In this one the halves of each word change places.
  function automatic block_t crossed_term(int round, block_t block);
    block_t term;
    int b, c;
    b = round % 2 == 1 ? 9 : round % 4 == 0 ? 8 : 4;
    c = round % 2 == 0 ? 14 : round % 4 == 1 ? 11 : 7;
    for (int i = 0; i < 128; i += 32) begin
      term[i+:32] = {rotate16(block[i+:16], c), rotate16(block[i+16+:16], b)};
    end
    return term;
  endfunction

  function automatic block_t linear_layer(int round, block_t block);
    return block ^ straight_term(round, block) ^ crossed_term(round, block);
  endfunction

  // M0 and M1 turn the pair (x, y) = (K[2j], K[2j+1]) into x' = (x <<< p) ^ y and
  // y' = (y <<< q) ^ x'. These are p and q.
  function automatic int mix_p(int pair);
    return pair % 2 == 0 ? 1 : 9;
  endfunction

  function automatic int mix_q(int pair);
    return pair % 2 == 0 ? 3 : 28;
  endfunction

  // The word swaps that end a key step. They are their own inverse.
  function automatic key_t key_swap(int round, key_t k);
    if (round % 2 == 0) return {k[7], k[5], k[6], k[4], k[3], k[1], k[2], k[0]};
    return {k[7], k[3], k[5], k[1], k[6], k[2], k[4], k[0]};
  endfunction

  function automatic key_t add_counter(logic [3:0] count, key_t k);
    return {k[7] ^ word_t'(count), k[6:0]};
  endfunction

  // A key step, given the words that aradi_key_mix made. Only the parity of `round` matters.
  function automatic key_t key_step(int round, logic [3:0] count, key_t mixed);
    return key_swap(round, add_counter(count, mixed));
  endfunction

  // The key of a round, from the key state before that round's step.
  function automatic block_t round_key(int round, key_t k);
    return round % 2 == 0 ? {k[0], k[1], k[2], k[3]} : {k[4], k[5], k[6], k[7]};
  endfunction
endpackage
