// The byte-serial engine's command, and the controls of its two arrays.
package aes_lbbb_serial_pkg;

  // The step between two AES calls. It has u, v or both.
  typedef struct packed {
    logic [1:0] etas;    // a one for each time that eta comes first, from bit 0 up
    logic       has_u;   // 16 bytes are added to S
    logic       has_v;   // then 16 bytes are added to R
    logic       is_tag;  // R is shown in place of S, and the operation ends
  } step_t;

  // With none but `shifts`, the array is a ring of 16 bytes. With none, each column is a ring.
  typedef struct packed {
    logic       shifts;
    logic [1:0] row;         // the column rings take their bytes from this many columns on
    logic       mixes;       // MixColumns, on the column that arrives at the front
    logic       adds_key;
    logic       adds_data;
    logic       adds_next;   // the byte behind the front one, for eta
    logic       takes_sum;   // neither this nor takes_sbox: zero
    logic       takes_sbox;
    logic       slips;       // the last byte stays, and the others pass it
  } state_control_t;

  // Exactly one of the first three is set.
  typedef struct packed {
    logic shifts;       // the array is a ring of 16 bytes
    logic turns;        // each column is a ring
    logic loads;
    logic expands;      // the key schedule's sums of columns
    logic reverts;      // their inverse
    logic adds_state;
    logic adds_data;
    logic slips;
    logic reduces;      // with `slips`: theta's reduction of the byte that stayed
  } key_control_t;

  function automatic logic [7:0] when(logic selected, logic [7:0] value);
    return value & {8{selected}};
  endfunction

endpackage
