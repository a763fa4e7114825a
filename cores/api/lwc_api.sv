// The CAESAR/LWC hardware API on one side, cipher_if on the other. A core is this module and
// its cipher. Input and output each pass one register, at a word a cycle.
module lwc_api #(
    parameter int W            = 32,    // 8, 16, 32, 64 or 128
    parameter int SW           = 32,    // 8, 16, 32 or 64
    parameter int KEY_BYTES    = 16,    // 0 for a core that only hashes
    parameter int TAG_BYTES    = 16,    // 0 for a stream cipher, or a core that only hashes
    parameter int DIGEST_BYTES = 0,     // 0 for a core that does not hash
    parameter bit EXPANDING    = 1'b0   // the cipher frames its output and checks the tag itself
) (
    input  logic          clk,
    input  logic          rst,
    input  logic [ W-1:0] pdi_data,
    input  logic          pdi_valid,
    output logic          pdi_ready,
    input  logic [SW-1:0] sdi_data,
    input  logic          sdi_valid,
    output logic          sdi_ready,
    output logic [ W-1:0] do_data,
    output logic          do_last,
    output logic          do_valid,
    input  logic          do_ready,

    cipher_if.api cipher
);
  if (W < 8 || W > 128 || (W & (W - 1)) != 0) begin : gen_bad_w
    $error("W must be 8, 16, 32, 64 or 128");
  end
  if (SW < 8 || SW > 64 || (SW & (SW - 1)) != 0 || KEY_BYTES * 8 % SW != 0) begin : gen_bad_sw
    $error("SW must be 8, 16, 32 or 64, and divide the key");
  end

  logic key_start, key_busy;

  lwc_key_loader #(
      .SW(SW),
      .KEY_BYTES(KEY_BYTES)
  ) u_key (
      .clk_i      (clk),
      .rst_i      (rst),
      .start_i    (key_start && KEY_BYTES > 0),
      .busy_o     (key_busy),
      .sdi_valid_i(sdi_valid),
      .sdi_ready_o(sdi_ready),
      .key_last_o (cipher.key_last),
      .key_valid_o(cipher.key_valid),
      .key_ready_i(cipher.key_ready)
  );
  assign cipher.key_data = sdi_data;

  logic word_valid, word_is_ours, tag_ready, announce_valid, segment_ready;

  lwc_pre_processor #(
      .W(W),
      .HASHES(DIGEST_BYTES > 0),
      .ANNOUNCES(!EXPANDING)
  ) u_pre (
      .clk_i           (clk),
      .rst_i           (rst),
      .pdi_data_i      (pdi_data),
      .pdi_valid_i     (pdi_valid),
      .pdi_ready_o     (pdi_ready),
      .key_start_o     (key_start),
      .key_busy_i      (key_busy),
      .data_o          (cipher.in_data),
      .keep_o          (cipher.in_keep),
      .item_o          (cipher.in_item),
      .last_o          (cipher.in_last),
      .eoi_o           (cipher.in_eoi),
      .segment_o       (cipher.in_segment),
      .valid_o         (word_valid),
      .ready_i         (word_is_ours ? tag_ready : cipher.in_ready),
      .announce_valid_o(announce_valid),
      .announce_ready_i(segment_ready)
  );

  // The received tag goes round the cipher, to the comparison.
  assign word_is_ours = TAG_BYTES > 0 && !EXPANDING && cipher.in_item.tag;
  assign cipher.in_valid = word_valid && !word_is_ours;
  assign cipher.frame_ready = segment_ready;

  lwc_post_processor #(
      .W(W),
      .TAG_BYTES(TAG_BYTES),
      .DIGEST_BYTES(DIGEST_BYTES),
      .COMPARES_TAG(!EXPANDING)
  ) u_post (
      .clk_i          (clk),
      .rst_i          (rst),
      .segment_i      (EXPANDING ? cipher.frame : cipher.in_segment),
      .segment_valid_i(EXPANDING ? cipher.frame_valid : announce_valid),
      .segment_ready_o(segment_ready),
      .data_i         (cipher.out_data),
      .reject_i       (cipher.out_reject),
      .valid_i        (cipher.out_valid),
      .ready_o        (cipher.out_ready),
      .tag_i          (cipher.in_data),
      .tag_valid_i    (word_valid && word_is_ours),
      .tag_ready_o    (tag_ready),
      .do_data_o      (do_data),
      .do_last_o      (do_last),
      .do_valid_o     (do_valid),
      .do_ready_i     (do_ready)
  );
endmodule
