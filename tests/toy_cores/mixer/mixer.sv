// A worthless 16-bit block cipher, for tests of the flow. ROUNDS chained adders lie between the
// input port and the first register, and nowhere else. BLOCK_RAM passes the block through a RAM.
module mixer #(
    parameter int ROUNDS    = 0,
    parameter int BLOCK_RAM = 0
) (
    input  logic        clk,
    input  logic        rst,
    input  logic [15:0] key_data,
    input  logic        key_valid,
    output logic        key_ready,
    input  logic [15:0] in_data,
    input  logic        in_valid,
    output logic        in_ready,
    output logic [15:0] out_data,
    output logic        out_valid,
    input  logic        out_ready
);
  logic [15:0] key_q, mixed;
  logic busy_q;

  always_comb begin
    mixed = in_data;
    for (int round = 0; round < ROUNDS; round++) mixed = mixed + {mixed[7:0], mixed[15:8]};
  end

  assign key_ready = !busy_q;
  assign in_ready  = !busy_q;

  always_ff @(posedge clk) begin
    if (key_valid && key_ready) key_q <= key_data;
    out_valid <= busy_q && !(out_valid && out_ready) && !rst;
    busy_q <= (busy_q ? !(out_valid && out_ready) : in_valid) && !rst;
  end

  if (BLOCK_RAM != 0) begin : gen_ram
    (* ram_style = "block" *) logic [15:0] memory[16];
    logic [15:0] read_q;
    always_ff @(posedge clk) begin
      if (in_ready) memory[key_q[3:0]] <= mixed;
      else read_q <= memory[key_q[3:0]];
    end
    assign out_data = read_q ^ key_q;
  end else begin : gen_register
    logic [15:0] block_q;
    always_ff @(posedge clk) if (in_ready) block_q <= mixed;
    assign out_data = block_q ^ key_q;
  end
endmodule
