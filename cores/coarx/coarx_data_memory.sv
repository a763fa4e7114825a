// 1024 words with two ports. A word that is read shows from the next cycle until the port's next
// read. While one port writes a word, the other must leave that word alone.
module coarx_data_memory (
    input  logic                        clk_i,
    input  logic             [1:0]      write_i,
    input  logic             [1:0]      read_i,
    input  logic             [1:0][9:0] address_i,
    input  coarx_pkg::word_t [1:0]      data_i,
    output coarx_pkg::word_t [1:0]      data_o
);
  (* ram_style = "block", no_rw_check *) coarx_pkg::word_t memory[1024];

  // A process for each port, so that neither has priority, as in a block RAM.
  for (genvar port = 0; port < 2; port++) begin : gen_port
    always @(posedge clk_i) begin
      if (write_i[port]) memory[address_i[port]] <= data_i[port];
      else if (read_i[port]) data_o[port] <= memory[address_i[port]];
    end
  end
endmodule
