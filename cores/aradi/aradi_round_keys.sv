// Expands a key, one step a cycle, into 17 stored round keys. Any number of pipelines can read them.
//
// The key arrives on a valid/ready stream in 256 / KEY_WIDTH words, K[7] first. key_ready_o comes
// from registers and is high except while expanding. If the last word is taken in cycle 0,
// keys_valid_o is low in cycles 1 to 17, and it and key_ready_o are high from cycle 18.
// keys_valid_o is also low from reset to the first key.
//
// The old round keys last through cycle 1. So hold key_valid_i low, at least for the last word,
// while a block still needs them; it may fall again without a transfer.
//
// The key state lives in one of three registers, and the other two are zero (see aradi_key_mix).
module aradi_round_keys
  import aradi_pkg::*;
#(
    parameter int KEY_WIDTH = 256
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic [KEY_WIDTH-1:0] key_i,
    input  logic                 key_valid_i,
    output logic                 key_ready_o,
    output round_keys_t          round_keys_o,
    output logic                 keys_valid_o
);
  if (KEY_WIDTH < 32 || 256 % KEY_WIDTH != 0) begin : g_bad_key_width
    $error("KEY_WIDTH must be 32, 64, 128 or 256");
  end

  localparam int Words = 256 / KEY_WIDTH;

  logic [Words-1:0] slot_q;  // one-hot: the word that comes next. Zero while expanding
  logic [Rounds:0] step_q;  // one-hot: the round key that this cycle stores
  logic [3:0] count_q;
  logic start, clear_even_q, clear_odd_q;

  assign start = key_valid_i && slot_q[0];

  always_ff @(posedge clk_i) begin
    if (key_valid_i) slot_q <= Words'({1'b0, slot_q} >> 1);
    step_q <= {step_q[Rounds-1:0], start};
    count_q <= key_ready_o ? '0 : count_q + 1'b1;
    clear_odd_q <= !start && (clear_even_q || step_q[Rounds-1]);
    clear_even_q <= clear_odd_q;
    if (start) {key_ready_o, keys_valid_o} <= 2'b00;
    if (step_q[Rounds]) keys_valid_o <= 1'b1;
    if (step_q[Rounds] || rst_i) begin
      slot_q <= Words'(1) << (Words - 1);
      key_ready_o <= 1'b1;
    end
    if (rst_i) begin
      step_q <= '0;
      keys_valid_o <= 1'b0;
      {clear_even_q, clear_odd_q} <= 2'b11;
    end
  end

  // The key state before step 0, before the later even steps, and before the odd steps.
  logic [255:0] key_q;
  key_t even_q, odd_q, odd, mixed;

  aradi_key_mix #(.SOURCES(3)) u_mix (.sources_i({key_q, even_q, odd_q}), .mixed_o(mixed));

  // A step's counter waits in key_q, which is otherwise zero by then, and so joins K[7] as the next
  // step reads it. Added after the mixing, it would lengthen the longest path by a LUT.
  localparam int CounterBit = 7 * 32;
  assign odd = add_counter(key_q[CounterBit+:4], odd_q);

  always_ff @(posedge clk_i) begin
    // A slot samples the bus until its word comes, so key_valid_i drives no wide enable.
    for (int i = 0; i < Words; i++) begin
      if (step_q[0]) key_q[i*KEY_WIDTH+:KEY_WIDTH] <= '0;
      else if (slot_q[i]) key_q[i*KEY_WIDTH+:KEY_WIDTH] <= key_i;
    end
    if (!key_ready_o) key_q[CounterBit+:4] <= count_q;
    odd_q  <= clear_odd_q ? '0 : key_swap(0, mixed);
    even_q <= clear_even_q ? '0 : key_swap(1, mixed);
    for (int r = 0; r <= Rounds; r++) begin
      if (step_q[r]) round_keys_o[r] <= round_key(r, r == 0 ? key_q : r % 2 == 0 ? even_q : odd);
    end
  end
endmodule
