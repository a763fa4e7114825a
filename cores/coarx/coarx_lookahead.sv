// Gives the running instruction's urgent fields from registers: those that choose the operands, steer
// the rotators and the subkeys, or can stop the array. Block RAM shows its word a third of a cycle
// late, and these bits start the longest paths.
//
// So they are stored twice more, with each instruction's two addresses, and read an instruction
// early: one copy at the true address and one at the false. The qualifier then only picks one.
//
// After restart_i has fallen, one more cycle with fetch_i high brings up instruction 0.
module coarx_lookahead
  import coarx_pkg::*;
#(
    parameter int PROGRAM = 0
) (
    input logic clk_i,

    input logic [InstructionParts-1:0] write_i,  // as for coarx_config_memory
    input logic [                 7:0] write_address_i,
    input logic [                31:0] data_i,

    input  logic         restart_i,
    input  logic         fetch_i,
    input  logic         holds_i,
    input  instruction_t stored_i,
    output instruction_t instruction_o  // the same, with its urgent fields early
);
  localparam int Start = coarx_images_pkg::Starts[PROGRAM];
  localparam int Size = coarx_images_pkg::Starts[PROGRAM+1] - Start;

  typedef struct packed {
    logic       narrow;
    operands_t  operands;
    logic [5:0] amount;
  } steering_t;

  typedef struct packed {
    qualifier_e               qualifier;
    io_e                      io;
    logic                     subkey_load;
    logic                     subkey_step;
    steering_t [Clusters-1:0] clusters;
  } urgent_t;

  typedef struct packed {
    logic [1:0][7:0] successors;  // by the qualifier's value
    urgent_t         urgent;
  } entry_t;

  typedef logic [$bits(entry_t)-1:0] table_t[ConfigWords];

  /* verilator lint_off UNUSEDSIGNAL */
  function automatic entry_t entry_of(instruction_t instruction);
    entry_t entry;
    entry.successors = {instruction.control.if_true, instruction.control.if_false};
    entry.urgent.qualifier = instruction.control.qualifier;
    entry.urgent.io = instruction.io;
    entry.urgent.subkey_load = instruction.subkey_load;
    entry.urgent.subkey_step = instruction.subkey_step;
    for (int c = 0; c < Clusters; c++) begin
      entry.urgent.clusters[c].narrow = instruction.clusters[c].narrow;
      entry.urgent.clusters[c].operands = instruction.clusters[c].operands;
      entry.urgent.clusters[c].amount = instruction.clusters[c].amount;
    end
    return entry;
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  function automatic table_t initial_table();
    table_t entries;
    for (int address = 0; address < ConfigWords; address++) begin
      if (address < Size) entries[address] = entry_of(coarx_images_pkg::Instructions[Start+address]);
      else entries[address] = '0;
    end
    return entries;
  endfunction

  localparam table_t Initial = initial_table();

  // An entry's bits are spread over an instruction's parts. None is in part 0, which comes last.
  logic [InstructionParts-1:0][31:0] parts_q;
  entry_t [1:0] candidates_q;
  entry_t next;
  urgent_t urgent_q;

  assign next = candidates_q[holds_i];

  always_ff @(posedge clk_i) begin
    for (int part = 0; part < InstructionParts; part++) if (write_i[part]) parts_q[part] <= data_i;
    if (fetch_i) urgent_q <= next.urgent;
  end

  always_comb begin
    instruction_o = stored_i;
    instruction_o.control.qualifier = urgent_q.qualifier;
    instruction_o.io = urgent_q.io;
    instruction_o.subkey_load = urgent_q.subkey_load;
    instruction_o.subkey_step = urgent_q.subkey_step;
    for (int c = 0; c < Clusters; c++) begin
      instruction_o.clusters[c].narrow = urgent_q.clusters[c].narrow;
      instruction_o.clusters[c].operands = urgent_q.clusters[c].operands;
      instruction_o.clusters[c].amount = urgent_q.clusters[c].amount;
    end
  end

  for (genvar way = 0; way < 2; way++) begin : gen_way
    (* ram_style = "block", no_rw_check *) table_t memory = Initial;

    always @(posedge clk_i) begin
      if (write_i[0]) memory[write_address_i] <= entry_of(parts_q);
      if (fetch_i) candidates_q[way] <= memory[restart_i ? '0 : next.successors[way]];
    end
  end
endmodule
