// Frames the cipher's words for DO, one cycle later and at a word a cycle: a header for each
// announced segment, then the tag or digest, then the status. When decrypting, it compares the
// cipher's tag with the received one, and never shows the former.
module lwc_post_processor #(
    parameter int W            = 32,
    parameter int TAG_BYTES    = 16,
    parameter int DIGEST_BYTES = 0,
    parameter bit COMPARES_TAG = 1'b1  // otherwise the cipher ends a decryption with a verdict word
) (
    input logic clk_i,
    input logic rst_i,

    input  lwc_pkg::segment_t segment_i,
    input  logic              segment_valid_i,
    output logic              segment_ready_o,

    input  logic [W-1:0] data_i,
    input  logic         reject_i,
    input  logic         valid_i,
    output logic         ready_o,

    input  logic [W-1:0] tag_i,
    input  logic         tag_valid_i,
    output logic         tag_ready_o,

    output logic [W-1:0] do_data_o,
    output logic         do_last_o,
    output logic         do_valid_o,
    input  logic         do_ready_i
);
  import lwc_pkg::*;

  localparam int Bytes = W / 8;
  localparam int HeaderWords = header_words(W);
  localparam bit HasTag = TAG_BYTES > 0;
  localparam int TagWords = (TAG_BYTES + Bytes - 1) / Bytes;
  localparam int DigestWords = (DIGEST_BYTES + Bytes - 1) / Bytes;
  localparam int MostWords = TagWords > DigestWords ? TagWords : DigestWords;
  localparam int CountBits = MostWords > 0 ? $clog2(MostWords + 1) : 1;

  typedef struct packed {
    logic header;
    logic data;
    logic trailer_header;  // the trailer is the tag or the digest
    logic trailer;
    logic compare;
    logic status;
  } state_t;

  state_t state_q, state_d;
  logic hash_q, decrypt_q, eot_q, rejected_q;
  logic [Bytes-1:0] mismatch_q;  // a flag for each byte lane keeps the comparison shallow
  logic room, passing, is_hash, sends_header, header_ends, moves;

  assign room = !do_valid_o || do_ready_i;
  assign passing = state_q.data || state_q.trailer;
  assign is_hash = DIGEST_BYTES > 0 && segment_i.hash;
  assign sends_header = state_q.trailer_header || (state_q.header && segment_valid_i && !is_hash);

  assign segment_ready_o = state_q.header && room && (header_ends || is_hash);
  assign ready_o = (passing && room) || (state_q.compare && (tag_valid_i || !COMPARES_TAG));
  assign tag_ready_o = state_q.compare && valid_i;
  assign moves = valid_i && ready_o;

  logic data_ends;
  logic [Bytes-1:0] data_keep;

  lwc_segment_counter #(
      .W(W)
  ) u_counter (
      .clk_i,
      .load_i  (state_q.header),
      .length_i(segment_i.length),
      .step_i  (valid_i && room),
      .last_o  (data_ends),
      .keep_o  (data_keep)
  );

  // The trailer's length is ours, never the sender's: a shortened tag must not pass.
  logic [CountBits-1:0] trailer_count_q;
  logic trailer_ends;
  logic [Bytes-1:0] trailer_keep, keep;

  function automatic logic [Bytes-1:0] final_keep(int length);
    return {Bytes{1'b1}} << ((Bytes - length % Bytes) % Bytes);
  endfunction

  assign trailer_ends = hash_q ? DigestWords == 1 || trailer_count_q == CountBits'(DigestWords - 1)
                               : TagWords == 1 || trailer_count_q == CountBits'(TagWords - 1);
  assign trailer_keep = !trailer_ends ? '1 : hash_q ? final_keep(DIGEST_BYTES) : final_keep(TAG_BYTES);
  assign keep = state_q.data ? data_keep : state_q.trailer ? trailer_keep : '0;

  function automatic state_t after_segment(logic eot, logic decrypt);
    return '{
        header: !eot,
        trailer_header: eot && HasTag && !decrypt,
        compare: eot && HasTag && decrypt,
        status: eot && !HasTag,
        default: 1'b0
    };
  endfunction

  always_comb begin
    state_d = state_q;
    if (segment_valid_i && segment_ready_o) begin
      if (is_hash) state_d = '{trailer_header: 1'b1, default: 1'b0};
      else if (segment_i.length != '0) state_d = '{data: 1'b1, default: 1'b0};
      else state_d = after_segment(segment_i.eot, segment_i.decrypt);
    end
    if (state_q.data && moves && data_ends) state_d = after_segment(eot_q, decrypt_q);
    if (state_q.trailer_header && room && header_ends) state_d = '{trailer: 1'b1, default: 1'b0};
    if (moves && (state_q.trailer ? trailer_ends : state_q.compare && (trailer_ends || !COMPARES_TAG)))
      state_d = '{status: 1'b1, default: 1'b0};
    if (state_q.status && room) state_d = '{header: 1'b1, default: 1'b0};
  end

  // A header or a status, left-aligned in a word; zero while the cipher's words pass.
  logic [31:0] header;
  logic [W-1:0] header_word, status_word;

  always_comb begin
    header = '0;
    if (state_q.header) begin
      header[31:28] = segment_i.decrypt ? TypePlaintext : TypeCiphertext;
      header[25] = segment_i.eot;
      header[24] = segment_i.eot && (segment_i.decrypt || !HasTag);
      header[15:0] = segment_i.length;
    end
    if (state_q.trailer_header) begin
      header[31:28] = hash_q ? TypeDigest : TypeTag;
      header[25:24] = 2'b11;
      header[15:0]  = hash_q ? 16'(DIGEST_BYTES) : 16'(TAG_BYTES);
    end
    status_word = '0;
    if (state_q.status)
      status_word[W-1-:4] = rejected_q || |mismatch_q ? StatusFailure : StatusSuccess;
  end

  if (HeaderWords == 1) begin : gen_whole_header
    assign header_word = W'(header) << (W - 32);
    assign header_ends = 1'b1;
  end else begin : gen_header_in_parts
    logic [$clog2(HeaderWords)-1:0] part_q, parts_left;
    logic [HeaderWords-1:0][W-1:0] parts;

    assign parts = header;
    assign parts_left = ~part_q;
    assign header_word = parts[parts_left];
    assign header_ends = &part_q;

    always_ff @(posedge clk_i) begin
      if (sends_header && room) part_q <= part_q + 1'b1;
      if (rst_i) part_q <= '0;
    end
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;

    if (state_q.header) begin
      hash_q <= is_hash;
      decrypt_q <= segment_i.decrypt;
      eot_q <= segment_i.eot;
    end

    if (!(state_q.trailer || state_q.compare)) trailer_count_q <= '0;
    else if (moves) trailer_count_q <= trailer_count_q + 1'b1;

    if (moves && reject_i) rejected_q <= 1'b1;
    for (int b = 0; b < Bytes; b++) begin
      if (COMPARES_TAG && tag_valid_i && tag_ready_o && trailer_keep[b] &&
          data_i[8*b+:8] != tag_i[8*b+:8])
        mismatch_q[b] <= 1'b1;
    end
    if (rst_i || (state_q.status && room)) begin
      rejected_q <= 1'b0;
      mismatch_q <= '0;
    end

    if (room) begin
      do_valid_o <= sends_header || (passing && valid_i) || state_q.status;
      do_last_o  <= state_q.status;
      for (int b = 0; b < Bytes; b++) begin
        do_data_o[8*b+:8] <= keep[b] && valid_i && !reject_i ? data_i[8*b+:8]
            : header_word[8*b+:8] | status_word[8*b+:8];
      end
    end

    if (rst_i) begin
      state_q <= '{header: 1'b1, default: 1'b0};
      do_valid_o <= 1'b0;
    end
  end
endmodule
