// The records that pass between the parts of the pipelined LLAMA engine.
package llama_pkg;

  // What a stage of the keystream pipeline holds. All zero if it holds nothing.
  typedef struct packed {
    logic setup;      // half of a hash key
    logic keystream;  // a block of keystream, which the other fields describe
    logic first;
    logic last;       // only for lines: otherwise the text says which block is last
    logic encrypt;
    logic refused;
  } counter_token_t;

  // What a stage holds of the tag. The other fields mean nothing unless valid is high.
  typedef struct packed {
    logic valid;
    logic first;    // S_0
    logic last;     // S_L
    logic decrypt;
    logic refused;
  } term_token_t;

  // A word of output: a block of text, or the tag that follows the text.
  typedef struct packed {
    logic         is_tag;
    logic         decrypt;  // only with the tag
    logic         refused;
    logic [127:0] data;
  } result_t;

endpackage
