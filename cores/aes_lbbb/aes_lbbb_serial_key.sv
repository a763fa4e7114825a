// The byte-serial engine's R, which is also its round key: 16 bytes that move as those of S do.
// The key schedule runs in place, and then backwards to get R again.
//
// Forwards, the first column takes the S-box's bytes while the columns turn, and the others are
// summed as the key shifts out. Backwards, four turns do both at once.
(* keep_hierarchy *)
module aes_lbbb_serial_key (
    input logic clk_i,

    input aes_lbbb_serial_pkg::key_control_t control_i,

    input logic       wraps_i,  // while reverting: the last column's first byte is reverted already
    input logic [7:0] rcon_i,

    input  logic [7:0] key_i,
    input  logic [7:0] state_i,
    input  logic [7:0] data_i,
    output logic [7:0] front_o,
    output logic [7:0] sbox_o,
    input  logic [7:0] sbox_i
);
  import aes_lbbb_serial_pkg::*;

  logic [15:0][7:0] r_q, r_d;
  logic [7:0] entering;
  logic [15:0] reduction;

  assign front_o = r_q[0];
  // The column's second byte, which makes RotWord.
  assign sbox_o = r_q[13] ^ when(control_i.reverts && !wraps_i, r_q[9]);

  assign entering =
      (when(control_i.shifts, r_q[0]) | when(control_i.turns, r_q[12]) | when(control_i.loads, key_i)) ^
      (when(control_i.reverts, r_q[8]) | when(control_i.adds_state, state_i)) ^
      when(control_i.adds_data, data_i);
  assign reduction = 16'(aes_lbbb_pkg::theta({r_q[15], 120'b0}));

  always_comb begin
    r_d = r_q >> 8;
    r_d[3] = when(control_i.turns || control_i.expands, r_q[0]) ^
        (control_i.turns ? sbox_i ^ rcon_i : r_q[4]);
    for (int c = 1; c < 3; c++) begin
      r_d[4*c+3] = control_i.turns ? r_q[4*c] ^ when(control_i.reverts, r_q[4*c-4]) : r_q[4*c+4];
    end
    r_d[15] = entering;
    if (control_i.slips) begin
      r_d[14] = entering ^ when(control_i.reduces, reduction[15:8]);
      r_d[15] = control_i.reduces ? reduction[7:0] : r_q[15];
    end
  end

  always_ff @(posedge clk_i) r_q <= r_d;
endmodule
