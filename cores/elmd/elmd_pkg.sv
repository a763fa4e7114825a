// The records that pass between ELmD's stages. A block moves as 128 / W words, top word first.
package elmd_pkg;

  // What a block is. With no bit set it is the nonce or AD.
  typedef struct packed {
    logic subkey;   // a step towards L
    logic message;  // it passes both layers: a message or ciphertext block, or the tag
    logic last;     // the final message or ciphertext block
    logic tag;
  } kind_t;

  // A mask is a small multiple of a base, which starts at L / 2 and doubles with each block.
  typedef logic [3:0] factor_t;

  localparam factor_t AdFactor = 4'd6;  // 2 * 3
  localparam factor_t PaddedAdFactor = 4'd9;  // 3 * 7
  localparam factor_t PlainFactor = 4'd2;
  localparam factor_t PaddedPlainFactor = 4'd7;
  localparam factor_t CipherFactor = 4'd10;  // 2 * 5

  // How a block enters the upper layer. Most of it is known only with the block's last word.
  typedef struct packed {
    kind_t   kind;
    factor_t factor;
    logic    restart;  // the base goes back to L / 2
  } label_t;

  // One word of a round key, on its way to the layers' stores.
  typedef struct packed {
    logic [3:0]     column;  // one-hot, as block_t counts them; zero for no word
    logic [3:0]     round;
    aes_pkg::word_t word;
  } key_word_t;

  function automatic logic [127:0] halve(logic [127:0] value);
    return {value[0], value[127:1]} ^ (value[0] ? 128'h43 : '0);
  endfunction

endpackage
