// Hands the program one item, a word at a time. Once the item has ended it supplies the padding
// byte and then zeros, with no wait, until the program closes the item.
module coarx_input (
    input logic clk_i,
    input logic restart_i,

    input logic [31:0] data_i,
    input logic [ 3:0] keep_i,
    input logic        last_i,

    input  logic                    take_i,
    input  logic                    close_i,
    input  logic             [ 7:0] padding_i,
    input  logic                    big_endian_i,
    output logic             [31:0] word_o,
    output coarx_pkg::word_t        count_o,   // of the item's bytes that have been taken
    output logic                    ended_o,
    output logic                    padded_o
);
  logic [3:0] keep, first_unused;
  logic [31:0] bytes;

  assign keep = ended_o ? '0 : keep_i;
  assign first_unused = padded_o ? '0 : ~keep & {1'b1, keep[3:1]};

  for (genvar b = 0; b < 4; b++) begin : gen_byte
    assign bytes[8*b+:8] = keep[b] ? data_i[8*b+:8] : first_unused[b] ? padding_i : '0;
  end

  assign word_o = big_endian_i ? bytes : coarx_pkg::reverse_bytes(bytes);

  always_ff @(posedge clk_i) begin
    if (take_i) begin
      ended_o  <= ended_o || last_i;
      padded_o <= !keep[0];
      count_o  <= count_o + (keep[0] ? 64'd4 : keep[1] ? 64'd3 : keep[2] ? 64'd2 : 64'(keep[3]));
    end
    if (close_i || restart_i) {ended_o, padded_o, count_o} <= '0;
  end
endmodule
