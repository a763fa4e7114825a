// The fetch stage: while one instruction runs, its qualifier picks the true or the false address,
// and the next is read from there. So a jump is free.
//
// The hierarchy is kept because synthesis cannot tell that the limit comes late, from block RAM.
(* keep_hierarchy *)
module coarx_sequencer (
    input  logic                          clk_i,
    input  logic                          restart_i,
    input  logic                          go_i,
    input  coarx_pkg::control_t           control_i,
    input  coarx_pkg::input_state_t       input_i,
    output logic                          awaits_word_o,  // the qualifier asks for the word's kind
    output logic                          holds_o,
    output logic                          fetch_o,
    output logic                    [7:0] address_o,
    output logic                    [8:0] counter_o
);
  import coarx_pkg::*;

  logic [9:0] counter_q;
  logic flag_q, last;

  assign last = counter_q == control_i.limit;

  always_comb begin
    unique case (control_i.qualifier)
      Always:  holds_o = 1'b1;
      Last:    holds_o = last;
      Flag:    holds_o = flag_q;
      Ended:   holds_o = input_i.ended;
      Padded:  holds_o = input_i.padded;
      Key:     holds_o = input_i.key;
      Nonce:   holds_o = input_i.nonce;
      Message: holds_o = input_i.message;
    endcase
  end

  assign awaits_word_o = control_i.qualifier inside {Key, Nonce, Message};
  assign fetch_o = go_i || restart_i;
  assign address_o = restart_i ? '0 : holds_o ? control_i.if_true : control_i.if_false;
  assign counter_o = counter_q[8:0];

  always_ff @(posedge clk_i) begin
    if (go_i && control_i.counter != CounterHold) counter_q <= counter_q + 1'b1;
    if (go_i && control_i.counter == CounterWrap && last) counter_q <= '0;
    if (go_i && control_i.counter == CounterClear) counter_q <= '0;
    if (go_i && control_i.flag_write) flag_q <= control_i.flag_value;
    if (restart_i) {counter_q, flag_q} <= '0;
  end
endmodule
