// Turns PDI's instructions, headers and data into a stream of labelled words, one cycle later
// and at a word a cycle. An empty item becomes one word with no bytes kept.
//
// A header is read only once the word before it has been taken, so one set of header registers
// serves the parser, the cipher and the post-processor.
module lwc_pre_processor #(
    parameter int W         = 32,
    parameter bit HASHES    = 1'b0,
    parameter bit ANNOUNCES = 1'b1   // offer each message segment on announce_valid_o
) (
    input logic clk_i,
    input logic rst_i,

    input  logic [W-1:0] pdi_data_i,
    input  logic         pdi_valid_i,
    output logic         pdi_ready_o,

    output logic key_start_o,
    input  logic key_busy_i,

    output logic              [  W-1:0] data_o,
    output logic              [W/8-1:0] keep_o,
    output lwc_pkg::item_t              item_o,
    output logic                        last_o,
    output logic                        eoi_o,
    output lwc_pkg::segment_t           segment_o,
    output logic                        valid_o,
    input  logic                        ready_i,

    output logic announce_valid_o,
    input  logic announce_ready_i
);
  import lwc_pkg::*;

  localparam int HeaderWords = header_words(W);

  logic in_instruction_q, in_header_q, in_data_q;
  logic closes_operation_q;  // the header's Last flag
  logic room, take;
  logic [3:0] opcode;

  assign room = !valid_o || ready_i;
  assign pdi_ready_o = room && (in_data_q || !(announce_valid_o || key_busy_i));
  assign take = pdi_valid_i && pdi_ready_o;
  assign opcode = pdi_data_i[W-1-:4];
  assign key_start_o = take && in_instruction_q && opcode == InsActivateKey;

  // The header as it stands when its final word is on the port.
  logic [31:0] header;
  logic header_ends;

  if (HeaderWords == 1) begin : gen_whole_header
    assign header = pdi_data_i[W-1-:32];
    assign header_ends = in_header_q;
  end else begin : gen_header_in_parts
    logic [31-W:0] earlier_q;
    logic [$clog2(HeaderWords)-1:0] part_q;

    assign header = {earlier_q, pdi_data_i};
    assign header_ends = &part_q;

    always_ff @(posedge clk_i) begin
      if (take) earlier_q <= header[31-W:0];
      if (take && in_header_q) part_q <= part_q + 1'b1;
      if (rst_i) part_q <= '0;
    end
  end

  logic [3:0] segment_type;
  logic eoi, eot, closes_operation, empty, is_message, unused_header;

  assign segment_type = header[31:28];
  assign {eoi, eot, closes_operation} = header[26:24];
  assign empty = header[15:0] == '0;
  assign is_message = segment_type[3:2] == TypePlaintext[3:2];
  assign unused_header = ^{header[27], header[23:16]};

  logic segment_ends;
  logic [W/8-1:0] keep;

  lwc_segment_counter #(
      .W(W)
  ) u_counter (
      .clk_i,
      .load_i  (!in_data_q),
      .length_i(header[15:0]),
      .step_i  (pdi_valid_i && room),
      .last_o  (segment_ends),
      .keep_o  (keep)
  );

  always_ff @(posedge clk_i) begin
    if (ready_i) valid_o <= 1'b0;
    if (announce_ready_i) announce_valid_o <= 1'b0;

    if (take && in_instruction_q) begin
      segment_o.decrypt <= opcode == InsDecrypt;
      segment_o.hash <= HASHES && opcode == InsHash;
      if (opcode != InsActivateKey) {in_instruction_q, in_header_q} <= 2'b01;
    end

    if (take && header_ends) begin
      item_o.nonce <= segment_type == TypeNonce;
      item_o.ad <= segment_type == TypeAd;
      item_o.message <= is_message;
      item_o.tag <= segment_type == TypeTag;
      eoi_o <= eoi;
      segment_o.eot <= eot;
      segment_o.length <= header[15:0];
      closes_operation_q <= closes_operation;
      valid_o <= empty && eot;
      // A hash has one output, however many segments go in.
      announce_valid_o <= ANNOUNCES && is_message && (eot || !segment_o.hash);
      in_data_q <= !empty;
      in_header_q <= empty && !closes_operation;
      in_instruction_q <= empty && closes_operation;
    end

    if (take && in_data_q) begin
      valid_o <= 1'b1;
      in_data_q <= !segment_ends;
      in_header_q <= segment_ends && !closes_operation_q;
      in_instruction_q <= segment_ends && closes_operation_q;
    end

    if (rst_i) begin
      {in_instruction_q, in_header_q, in_data_q} <= 3'b100;
      valid_o <= 1'b0;
      announce_valid_o <= 1'b0;
    end
  end

  // Unused bytes are cleared by the flip-flops' own reset input, at no LUT a bit.
  always_ff @(posedge clk_i) begin
    if (room) begin
      last_o <= !in_data_q || (segment_ends && segment_o.eot);
      for (int b = 0; b < W / 8; b++) begin
        keep_o[b] <= in_data_q && keep[b];
        data_o[8*b+:8] <= in_data_q && keep[b] ? pdi_data_i[8*b+:8] : 8'h00;
      end
    end
  end
endmodule
