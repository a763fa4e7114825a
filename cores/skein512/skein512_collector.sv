// Gathers a message into blocks, each with its tweak, and fills the last with zeros. Then it
// offers the output block, which is all zeros, and waits for clear_i.
module skein512_collector
  import skein512_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    input  logic [31:0] data_i,
    input  logic [ 3:0] keep_i,
    input  logic        last_i,
    input  logic        valid_i,
    output logic        ready_o,

    output block_t block_o,
    output tweak_t tweak_o,
    output logic   valid_o,
    input  logic   taken_i
);
  localparam logic [55:0] OutputBlockBytes = 56'd8;

  logic [55:0] bytes;
  logic [31:0] word_q;
  logic [3:0] index_q;
  logic filling_q, first_q, ended_q, is_output_q, shifts_q, completes_q, takes, moves;

  assign takes = valid_i && ready_o;
  assign moves = takes || filling_q;

  arx_byte_counter u_counter (
      .clk_i,
      .clear_i(clear_i || is_output_q),
      .take_i (takes),
      .keep_i,
      .bytes_o(bytes)
  );

  assign tweak_o = '{
          last: ended_q,
          first: first_q,
          kind: is_output_q ? KindOutput : KindMessage,
          position: bytes | (is_output_q ? OutputBlockBytes : '0)
      };

  always_ff @(posedge clk_i) begin
    word_q <= filling_q ? '0 : arx_pkg::swap_bytes(data_i);
    shifts_q <= moves;
    completes_q <= moves && &index_q;
    if (shifts_q) block_o <= {word_q, block_o[7:1], block_o[0][63:32]};

    if (takes && last_i) {ready_o, filling_q, ended_q} <= 3'b011;
    if (moves) index_q <= index_q + 1'b1;
    if (moves && &index_q) {ready_o, filling_q} <= '0;
    if (completes_q) valid_o <= 1'b1;
    if (taken_i) begin
      {valid_o, first_q, is_output_q} <= {1'b0, ended_q, ended_q};
      {ready_o, filling_q} <= {!ended_q, ended_q && !is_output_q};
    end
    if (clear_i) begin
      {index_q, filling_q, ended_q, is_output_q, completes_q, valid_o} <= '0;
      {ready_o, first_q} <= '1;
    end
    if (rst_i) {ready_o, valid_o} <= '0;
  end
endmodule
