// One cluster: an adder, a rotator and an XOR that may follow either or both (the paper's PE2),
// six registers and a memory. It carries out config_i at an edge where go_i is high.
module coarx_cluster #(
    parameter int CLUSTER = 0,
    parameter bit LUT4    = 1'b0
) (
    input  logic                             clk_i,
    input  logic                             go_i,
    input  coarx_pkg::cluster_config_t       config_i,
    input  logic                       [8:0] counter_i,
    input  coarx_pkg::word_t           [3:1] links_i,
    input  coarx_pkg::word_t                 subkey_i,
    input  coarx_pkg::word_t                 bus_i,
    output coarx_pkg::word_t           [3:0] r_o
);
  import coarx_pkg::*;

  word_t [Registers-1:0] written_q, updated, registers;
  word_t [1:0] loaded, m;
  word_t p, q, add_left, add_right, rotated, xor_left, xor_right, sum, rotation;

  assign r_o = written_q[3:0];
  assign registers = {m, r_o};

  coarx_mux #(.LUT4(LUT4)) u_p (.words_i({links_i, subkey_i}), .select_i(config_i.p), .word_o(p));
  coarx_mux #(.LUT4(LUT4)) u_q (.words_i({links_i, bus_i}), .select_i(config_i.q), .word_o(q));

  coarx_mux #(.INPUTS(8), .LUT4(LUT4)) u_add_left (
      .words_i({q, p, registers}), .select_i(config_i.add_left), .word_o(add_left)
  );
  coarx_mux #(.INPUTS(8), .LUT4(LUT4)) u_add_right (
      .words_i({q, p, registers}), .select_i(config_i.add_right), .word_o(add_right)
  );
  coarx_mux #(.INPUTS(8), .LUT4(LUT4)) u_rotated (
      .words_i({q, p, registers}), .select_i(config_i.rotated), .word_o(rotated)
  );
  coarx_mux #(.INPUTS(8), .LUT4(LUT4)) u_xor_left (
      .words_i({sum, p, registers}), .select_i(config_i.xor_left), .word_o(xor_left)
  );
  coarx_mux #(.INPUTS(8), .LUT4(LUT4)) u_xor_right (
      .words_i({q, rotation, registers}), .select_i(config_i.xor_right), .word_o(xor_right)
  );

  // One more bit in the middle of the chain passes the carry on, or swallows it.
  logic unused_gap;
  assign {sum[63:32], unused_gap, sum[31:0]} =
      {add_left[63:32], !config_i.narrow, add_left[31:0]} + {add_right[63:32], 1'b0, add_right[31:0]};

  coarx_rotator #(.LUT4(LUT4)) u_rotator (
      .word_i  (rotated),
      .amount_i(config_i.amount),
      .narrow_i(config_i.narrow),
      .word_o  (rotation)
  );

  for (genvar r = 0; r < Registers; r++) begin : gen_register
    coarx_mux #(.LUT4(LUT4)) u_update (
        .words_i ({q, xor_left ^ xor_right, rotation, sum}),
        .select_i(config_i.updates[r].source),
        .word_o  (updated[r])
    );

    always_ff @(posedge clk_i) if (go_i && config_i.updates[r].enable) written_q[r] <= updated[r];
  end

  logic [1:0] write, read, shows_loaded_q;
  logic [1:0][9:0] address;

  for (genvar port = 0; port < 2; port++) begin : gen_port
    assign write[port] = go_i && config_i.ports[port].write;
    assign read[port] = go_i && config_i.ports[port].read && !config_i.ports[port].write;
    // After a read, m is the memory's own output register: a load costs no further cycle.
    assign m[port] = shows_loaded_q[port] ? loaded[port] : written_q[4+port];

    always_ff @(posedge clk_i) begin
      if (go_i && config_i.updates[4+port].enable) shows_loaded_q[port] <= 1'b0;
      if (read[port]) shows_loaded_q[port] <= 1'b1;
    end

    coarx_address #(.CLUSTER(CLUSTER)) u_address (
        .mode_i   (config_i.ports[port].mode),
        .base_i   (config_i.ports[port].address),
        .counter_i,
        .bytes_i  (r_o[3][31:0]),
        .address_o(address[port])
    );
  end

  coarx_data_memory u_memory (
      .clk_i,
      .write_i  (write),
      .read_i   (read),
      .address_i(address),
      .data_i   (m),
      .data_o   (loaded)
  );
endmodule
