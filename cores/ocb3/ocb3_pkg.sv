// The records that pass between OCB3's stages.
package ocb3_pkg;

  // What an AES call is for.
  typedef struct packed {
    logic subkey;
    logic nonce;
    logic ad;
    logic message;
    logic tail;     // a short message block, which is added to its offset's encryption
    logic tag;
  } call_t;

  // Which multiple of L_* a block adds to the offset. See ocb3_steps.
  typedef struct packed {
    logic [5:0] is_near;   // bit n for 2^n L_*: L_*, L_$, L_0, L_1 and so on
    logic       is_far;
    logic       prepares;  // the next far step
    logic       carries;   // into the count's upper bits
    logic       last;      // the count starts again
  } step_t;

  typedef struct packed {
    call_t call;
    step_t step;
    logic  continues;   // from the offset of the block before
    logic  starts;      // from the nonce's offset; with neither, from zero
    logic  sums;        // an encryption's plaintext, or the tag
    logic  awaits_sum;  // a decryption's tag
  } label_t;

endpackage
