// The cipher's side of the API: a key stream, an input stream and an output stream.
// A word moves at a clock edge where valid and ready are both high. The contract is in
// docs/hardware-api.md.
interface cipher_if #(
    parameter int W  = 32,
    parameter int SW = 32
);
  // A cipher reads only the signals that it needs, and only an expanding one drives frames.
  /* verilator lint_off UNUSEDSIGNAL */
  /* verilator lint_off UNDRIVEN */
  logic [SW-1:0] key_data;
  logic key_last;
  logic key_valid;
  logic key_ready;

  logic [W-1:0] in_data;  // unused bytes are zero
  logic [W/8-1:0] in_keep;  // a bit for each used byte; none for an empty item
  lwc_pkg::item_t in_item;
  logic in_last;  // the item's last word
  logic in_eoi;  // no nonce, AD or message bytes follow this word's segment
  lwc_pkg::segment_t in_segment;  // the operation, and this word's segment
  logic in_valid;
  logic in_ready;

  logic [W-1:0] out_data;
  logic out_reject;  // send zeros for this word, and end in FAILURE
  logic out_valid;
  logic out_ready;

  lwc_pkg::segment_t frame;
  logic frame_valid;
  logic frame_ready;
  /* verilator lint_on UNDRIVEN */
  /* verilator lint_on UNUSEDSIGNAL */

  modport api(
      output key_data, key_last, key_valid, input key_ready,
      output in_data, in_keep, in_item, in_last, in_eoi, in_segment, in_valid, input in_ready,
      input out_data, out_reject, out_valid, output out_ready,
      input frame, frame_valid, output frame_ready
  );

  modport cipher(
      input key_data, key_last, key_valid, output key_ready,
      input in_data, in_keep, in_item, in_last, in_eoi, in_segment, in_valid, output in_ready,
      output out_data, out_reject, out_valid, input out_ready,
      output frame, frame_valid, input frame_ready
  );
endinterface
