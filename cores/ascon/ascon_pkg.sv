// The types and constants of Ascon-AEAD128 (NIST SP 800-232), and the core's control records.
package ascon_pkg;

  typedef logic [63:0] word_t;
  typedef word_t [4:0] state_t;  // state[i] is the standard's S_i

  localparam word_t InitialValue = 64'h00001000808C0001;

  // What the stager does with one 32-bit word.
  typedef struct packed {
    logic       from_key;   // the word is the XOR of the key words below, and nothing else
    logic [3:0] key_words;  // from bit 3 down
    logic       from_input;
    logic [3:0] from_echo;  // a bit for each byte
    logic [3:0] pad;        // the byte that gets the padding's 01
    logic       to_rate;    // shift it into S0, S1
    logic       to_middle;  // into S2
    logic       to_end;     // into S3, S4
  } push_t;

  // One visit to the state: add the staged words, and then perhaps permute. All zero is no job.
  typedef struct packed {
    logic [4:0] adds;            // a bit for each staged word of the state
    logic       adds_iv;
    logic       flips_domain;
    logic       permutes;
    logic       wipes_rate;      // S0 and S1 are zero afterwards
    logic       wipes_capacity;  // the others are
  } job_t;

  // The API's first byte is a word's top byte, and Ascon's is its bottom byte.
  function automatic word_t swap_bytes(word_t word);
    word_t swapped;
    for (int b = 0; b < 8; b++) swapped[8*b+:8] = word[56-8*b+:8];
    return swapped;
  endfunction

endpackage
