// CoARX, a programmable array for add-rotate-XOR algorithms, behind the LWC API at W = 32.
// Lengths, padding, byte order and the choice between hashing and encrypting all lie with the
// program, which also says what the shared parser of PDI is to refuse.
module coarx #(
    parameter int PROGRAM = 0,  // the one in the configuration memory at power-up
    parameter int LUT4    = 0   // 1 for multiplexers that suit 4-input LUTs, 0 for 6-input ones
) (
    input  logic        clk,
    input  logic        rst,
    input  logic [31:0] pdi_data,
    input  logic        pdi_valid,
    output logic        pdi_ready,
    input  logic [31:0] sdi_data,
    input  logic        sdi_valid,
    output logic        sdi_ready,
    output logic [31:0] do_data,
    output logic        do_last,
    output logic        do_valid,
    input  logic        do_ready
);
  import coarx_pkg::*;

  if (PROGRAM < 0 || PROGRAM >= coarx_images_pkg::Programs) begin : gen_bad_program
    $error("PROGRAM must be the number of an image in coarx_images_pkg");
  end
  if (LUT4 != 0 && LUT4 != 1) begin : gen_bad_lut4
    $error("LUT4 must be 0 or 1");
  end

  localparam logic [63:0] MostBytes = (64'd1 << 61) - 64'd1;  // whose bits a word can count

  instruction_t stored, instruction;
  accepts_t accepts;
  logic [31:0] public_data;
  logic [3:0] public_keep;
  lwc_pkg::item_t item;
  lwc_pkg::segment_t unused_segment;
  lwc_pkg::announcement_t announcement;
  logic public_last, public_valid, key_last, key_valid, ready, unused_eoi, unused_tag, unused_items;
  logic announce_valid, program_takes_announcement, refusal_takes_announcement;
  logic between_operations, drained, refusal_valid, refusal_last, room;
  logic load_start, loading, keyed, programmed, operation_open, restart;
  logic [InstructionParts-1:0] config_write;
  logic [7:0] config_address;

  assign accepts = programmed ? stored.accepts : '0;

  lwc_pre_processor #(.W(32), .TAG_BYTES(0), .MAX_BLOCKS(MostBytes)) u_pre (
      .clk_i               (clk),
      .rst_i               (rst),
      .encrypts_i          (accepts.key_words != '0),
      .hashes_i            (accepts.digest_words != '0),
      .nonce_bytes_i       (16'(accepts.nonce_bytes)),
      .cut_mask_i          (~(16'hFFFF << accepts.block_log)),
      .pdi_data_i          (pdi_data),
      .pdi_valid_i         (pdi_valid),
      .pdi_ready_o         (pdi_ready),
      .key_start_o         (load_start),
      .key_busy_i          (loading),
      .keyed_i             (keyed),
      .data_o              (public_data),
      .keep_o              (public_keep),
      .item_o              (item),
      .last_o              (public_last),
      .eoi_o               (unused_eoi),
      .segment_o           (unused_segment),
      .valid_o             (public_valid),
      .ready_i             (ready),
      .tag_valid_o         (unused_tag),
      .tag_ready_i         (1'b0),
      .announcement_o      (announcement),
      .announce_valid_o    (announce_valid),
      .announce_ready_i    (announcement.refused ? refusal_takes_announcement : program_takes_announcement),
      .between_operations_o(between_operations),
      .drained_o           (drained),
      .idle_i              (refusal_last && room)
  );
  assign unused_items = item.ad ^ item.tag;

  coarx_loader u_loader (
      .clk_i           (clk),
      .rst_i           (rst),
      .start_i         (load_start),
      .busy_o          (loading),
      .sdi_data_i      (sdi_data),
      .sdi_valid_i     (sdi_valid),
      .sdi_ready_o     (sdi_ready),
      .key_bytes_i     (16'({accepts.key_words, 2'b00})),
      .keyed_o         (keyed),
      .key_last_o      (key_last),
      .key_valid_o     (key_valid),
      .key_ready_i     (ready),
      .operation_open_i(operation_open),
      .programmed_o    (programmed),
      .restart_o       (restart),
      .write_o         (config_write),
      .address_o       (config_address)
  );

  // PDI stands still while the loader is busy, so keys and public words make one stream.
  logic [31:0] data;
  logic [3:0] keep;
  logic last;

  assign {data, keep, last} = loading ? {sdi_data, 4'hF, key_last}
                                      : {public_data, public_keep, public_last};

  logic [7:0] next_address;
  logic [8:0] counter;
  logic [31:0] word_in, half, refusal_word;
  word_t count, bus;
  logic fetch, holds, go, awaits_word, ended, padded, announces, send, mutes, primes_q, halted;

  // The program starts a cycle after a restart, when the lookahead has its first instruction.
  always_ff @(posedge clk) primes_q <= restart;
  assign halted = restart || primes_q;
  assign announces = announce_valid && !announcement.refused;

  coarx_config_memory #(.PROGRAM(PROGRAM)) u_config (
      .clk_i          (clk),
      .write_i        (config_write),
      .write_address_i(config_address),
      .data_i         (sdi_data),
      .read_i         (fetch),
      .read_address_i (next_address),
      .instruction_o  (stored)
  );

  coarx_lookahead #(.PROGRAM(PROGRAM)) u_lookahead (
      .clk_i          (clk),
      .write_i        (config_write),
      .write_address_i(config_address),
      .data_i         (sdi_data),
      .restart_i      (restart),
      .fetch_i        (fetch),
      .holds_i        (holds),
      .stored_i       (stored),
      .instruction_o  (instruction)
  );

  coarx_sequencer u_sequencer (
      .clk_i        (clk),
      .restart_i    (halted),
      .go_i         (go),
      .control_i    (instruction.control),
      .input_i      ({ended, padded, loading, !loading && item.nonce, !loading && item.message}),
      .awaits_word_o(awaits_word),
      .holds_o      (holds),
      .fetch_o      (fetch),
      .address_o    (next_address),
      .counter_o    (counter)
  );

  coarx_handshake u_handshake (
      .clk_i           (clk),
      .restart_i       (halted),
      .io_i            (instruction.io),
      .awaits_word_i   (awaits_word),
      .valid_i         (key_valid || public_valid),
      .last_i          (last),
      .empty_i         (!keep[3]),
      .is_key_i        (loading),
      .ended_i         (ended),
      .ready_o         (ready),
      .announce_valid_i(announces),
      .announce_ready_o(program_takes_announcement),
      .room_i          (room),
      .send_o          (send),
      .go_o            (go),
      .operation_open_o(operation_open)
  );

  coarx_input u_input (
      .clk_i       (clk),
      .restart_i   (restart),
      .data_i      (data),
      .keep_i      (keep),
      .last_i      (last),
      .take_i      (go && instruction.io inside {Take, Mask}),
      .close_i     (go && instruction.io == Next),
      .padding_i   (instruction.constant[7:0]),
      .big_endian_i(instruction.big_endian),
      .word_o      (word_in),
      .count_o     (count),
      .ended_o     (ended),
      .padded_o    (padded)
  );

  coarx_array #(.LUT4(LUT4 == 1)) u_array (
      .clk_i        (clk),
      .go_i         (go),
      .instruction_i(instruction),
      .counter_i    (counter),
      .word_i       (word_in),
      .count_i      (count),
      .bus_o        (bus)
  );

  assign half = instruction.high_half ? bus[63:32] : bus[31:0];

  coarx_refusal u_refusal (
      .clk_i               (clk),
      .rst_i               (rst),
      .announcement_i      (announcement),
      .announce_valid_i    (announce_valid),
      .announce_ready_o    (refusal_takes_announcement),
      .digest_bytes_i      (16'({accepts.digest_words, 2'b00})),
      .between_operations_i(between_operations),
      .drained_i           (drained),
      .word_valid_i        (public_valid),
      .word_ready_i        (ready),
      .operation_open_i    (operation_open),
      .mutes_o             (mutes),
      .word_o              (refusal_word),
      .last_o              (refusal_last),
      .valid_o             (refusal_valid),
      .ready_i             (room)
  );

  coarx_output u_output (
      .clk_i          (clk),
      .rst_i          (rst),
      .send_i         (send && !mutes),
      .room_o         (room),
      .io_i           (instruction.io),
      .word_i         (instruction.big_endian ? half : reverse_bytes(half)),
      .digest_bytes_i (instruction.constant[15:0]),
      .message_i      (data),
      .keep_i         (keep),
      .announces_i    (announces),
      .segment_i      (announcement.segment),
      .refusal_valid_i(refusal_valid),
      .refusal_last_i (refusal_last),
      .refusal_word_i (refusal_word),
      .do_data_o      (do_data),
      .do_last_o      (do_last),
      .do_valid_o     (do_valid),
      .do_ready_i     (do_ready)
  );
endmodule
