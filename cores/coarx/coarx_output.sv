// The register that drives DO, and the word that each output instruction puts in it.
module coarx_output (
    input logic clk_i,
    input logic rst_i,

    input  logic                     send_i,
    output logic                     room_o,
    input  coarx_pkg::io_e           io_i,
    input  logic              [31:0] word_i,
    input  logic              [15:0] digest_bytes_i,
    input  logic              [31:0] message_i,
    input  logic              [ 3:0] keep_i,
    input  logic                     announces_i,  // a segment's header is due before its words
    input  lwc_pkg::segment_t        segment_i,

    output logic [31:0] do_data_o,
    output logic        do_last_o,
    output logic        do_valid_o,
    input  logic        do_ready_i
);
  import coarx_pkg::*;
  import lwc_pkg::*;

  logic [31:0] data, masked, header;
  logic unused_hash;

  for (genvar b = 0; b < 4; b++) begin : gen_byte
    assign masked[8*b+:8] = keep_i[b] ? message_i[8*b+:8] ^ word_i[8*b+:8] : '0;
  end

  assign header = {
    segment_i.decrypt ? TypePlaintext : TypeCiphertext, 2'b00, {2{segment_i.eot}}, 8'h00, segment_i.length
  };
  assign unused_hash = segment_i.hash;

  always_comb begin
    case (io_i)
      Mask:    data = announces_i ? header : masked;
      Digest:  data = {TypeDigest, 4'b0011, 8'h00, digest_bytes_i};
      Succeed: data = {StatusSuccess, 28'h0};
      Fail:    data = {StatusFailure, 28'h0};
      default: data = word_i;
    endcase
  end

  assign room_o = !do_valid_o || do_ready_i;

  always_ff @(posedge clk_i) begin
    if (room_o) do_valid_o <= send_i;
    // Only what is sent may reach the port: the bus also carries keys.
    if (send_i) {do_last_o, do_data_o} <= {io_i inside {Succeed, Fail}, data};
    if (rst_i) do_valid_o <= 1'b0;
  end
endmodule
