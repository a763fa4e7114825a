// Reads one LDKEY instruction from SDI after start_i, drops its header, and passes the key's
// words through with no delay. busy_o is high from the cycle after start_i to the last word.
module lwc_key_loader #(
    parameter int SW        = 32,
    parameter int KEY_BYTES = 16
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic start_i,
    output logic busy_o,
    input  logic sdi_valid_i,
    output logic sdi_ready_o,
    output logic key_last_o,
    output logic key_valid_o,
    input  logic key_ready_i
);
  localparam int LeadWords = 1 + lwc_pkg::header_words(SW);
  localparam int Words = LeadWords + KEY_BYTES * 8 / SW;
  localparam int CountBits = $clog2(Words + 1);

  logic [CountBits-1:0] count_q;
  logic lead_q, key_q;

  assign busy_o = lead_q || key_q;
  assign sdi_ready_o = lead_q || (key_q && key_ready_i);
  assign key_valid_o = key_q && sdi_valid_i;

  always_ff @(posedge clk_i) begin
    if (!busy_o) begin
      lead_q <= start_i;
      count_q <= '0;
      key_last_o <= 1'b0;
    end else if (sdi_valid_i && sdi_ready_o) begin
      count_q <= count_q + 1'b1;
      key_last_o <= count_q == CountBits'(Words - 2);
      if (count_q == CountBits'(LeadWords - 1)) {lead_q, key_q} <= 2'b01;
      if (key_last_o) key_q <= 1'b0;
    end
    if (rst_i) {lead_q, key_q} <= 2'b00;
  end
endmodule
