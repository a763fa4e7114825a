// aes_layer unrolled. A result follows ROUNDS * ROUND_STAGES enabled clock edges later, and one more
// for six inverse rounds of three stages, which start with InvMixColumns.
//
// The inverse is FIPS 197's equivalent inverse cipher, whose keys are added behind InvMixColumns
// at no cost in LUTs. They are transformed once, on their way into the store.
module aes_layer_pipeline #(
    parameter aes_layer_pkg::way_t WAY          = aes_layer_pkg::Forward,
    parameter int                  ROUNDS       = 10,
    parameter int                  ROUND_STAGES = 3,
    parameter int                  LABEL_BITS   = 1,
    parameter bit                  SBOX_TABLE   = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input aes_layer_pkg::keys_t keys_i,

    input  aes_pkg::block_t       word_i,
    input  logic [LABEL_BITS-1:0] label_i,
    input  logic                  inverse_i,
    input  logic                  valid_i,
    output logic                  ready_o,

    output aes_pkg::block_t       word_o,
    output logic [LABEL_BITS-1:0] label_o,
    output logic                  valid_o,
    input  logic                  ready_next_i
);
  import aes_pkg::*;
  import aes_layer_pkg::*;

  localparam bit Cut = ROUND_STAGES == 3;
  localparam bit LastRoundMixes = ROUNDS == 6;
  localparam int Stages = ROUNDS * ROUND_STAGES + int'(WAY == Inverse && LastRoundMixes && Cut);
  localparam int StoredKeys = WAY == Inverse && LastRoundMixes ? ROUNDS : ROUNDS - 1;

  // One long shift register, so that the keys need no multiplexer and only short wires.
  block_t [StoredKeys:1] keys_q;
  word_t key_word, key_word_q;
  logic [StoredKeys:1] shifts;

  local_enables #(
      .COPIES(StoredKeys)
  ) u_key_enables (
      .clk_i,
      .enables_next_i({StoredKeys{|keys_i.column && keys_i.round <= 4'(StoredKeys)}}),
      .enables_o     (shifts)
  );

  always_ff @(posedge clk_i) begin
    key_word_q <= key_word;
    if (shifts[StoredKeys]) keys_q[StoredKeys] <= {keys_q[StoredKeys][2:0], key_word_q};
    for (int i = 1; i < StoredKeys; i++) if (shifts[i]) keys_q[i] <= {keys_q[i][2:0], keys_q[i+1][3]};
  end

  // aes_pipeline has its own enables for the forward rounds.
  localparam int RoundEnables = WAY == Forward ? 1 : ROUNDS;

  logic [Stages-1:0][LABEL_BITS-1:0] labels_q;
  logic [Stages-1:0] valid_q;
  logic [RoundEnables-1:0] advance;

  local_enables #(
      .COPIES(RoundEnables + 1)
  ) u_enables (
      .clk_i,
      .enables_next_i({(RoundEnables + 1){ready_next_i}}),
      .enables_o     ({advance, ready_o})
  );

  always_ff @(posedge clk_i) begin
    {labels_q[0], valid_q[0]} <= advance[0] ? {label_i, valid_i} : {labels_q[0], valid_q[0]};
    for (int i = 1; i < Stages; i++) begin
      if (advance[i*RoundEnables/Stages]) {labels_q[i], valid_q[i]} <= {labels_q[i-1], valid_q[i-1]};
    end
    if (rst_i) valid_q <= '0;
  end
  assign {label_o, valid_o} = {labels_q[Stages-1], valid_q[Stages-1]};

  if (WAY == Forward) begin : gen_forward
    block_t last_round;
    logic unused_inverse;

    assign unused_inverse = inverse_i;
    assign key_word = keys_i.word;

    aes_pipeline #(
        .ROUNDS(ROUNDS),
        .ROUND_STAGES(ROUND_STAGES),
        .SBOX_TABLE(SBOX_TABLE)
    ) u_rounds (
        .clk_i,
        .advance_next_i(ready_next_i),
        .round_keys_i  ({LastRoundMixes ? 128'h0 : keys_i.last, keys_q, keys_i.first}),
        .block_i       (word_i),
        .block_o       (last_round)
    );

    if (LastRoundMixes) begin : gen_mixed
      aes_mix_key #(
          .WIDE_LUTS(SBOX_TABLE)
      ) u_mix (
          .state_i(last_round),
          .key_i  (keys_i.last),
          .state_o(word_o)
      );
    end else begin : gen_unmixed
      assign word_o = last_round;
    end
  end else if (WAY == Inverse) begin : gen_inverse
    block_t substituted[ROUNDS+1];
    logic unused_inputs;

    aes_inverse_mix #(
        .COLUMNS  (1),
        .WIDE_LUTS(SBOX_TABLE)
    ) u_key_mix (
        .data_i(keys_i.word),
        .data_o(key_word)
    );

    optional_register #(
        .WIDTH(128),
        .PIPELINED(Cut && LastRoundMixes)
    ) u_entry (
        .clk_i,
        .enable_i(advance[0]),
        .data_i  (word_i),
        .data_o  (substituted[0])
    );

    assign unused_inputs = inverse_i ^ (^keys_i.last);
    assign word_o = substituted[ROUNDS] ^ keys_i.first;

    for (genvar i = 0; i < ROUNDS; i++) begin : gen_round
      block_t state_d, state_q, entries;

      if (i > 0 || LastRoundMixes) begin : gen_mixed
        block_t unmixed;

        aes_inverse_mix #(
            .WIDE_LUTS(SBOX_TABLE)
        ) u_mix (
            .data_i(substituted[i]),
            .data_o(unmixed)
        );
        assign state_d = unmixed ^ keys_q[ROUNDS-i];
      end else begin : gen_whitened
        assign state_d = substituted[i] ^ keys_i.last;
      end

      always_ff @(posedge clk_i) begin
        if (advance[i]) state_q <= state_d;
      end

      aes_sbox #(
          .BYTES(16),
          .INVERSE(1'b1),
          .SBOX_TABLE(SBOX_TABLE),
          .PIPELINED(Cut)
      ) u_sbox (
          .clk_i,
          .enable_i(advance[i]),
          .data_i  (unshift_rows(state_q)),
          .data_o  (entries)
      );

      optional_register #(
          .WIDTH(128),
          .PIPELINED(Cut)
      ) u_stage (
          .clk_i,
          .enable_i(advance[i]),
          .data_i  (entries),
          .data_o  (substituted[i+1])
      );
    end
  end else begin : gen_two_way
    block_t [ROUNDS:0] keys;
    block_t state_d[ROUNDS+1];
    logic [ROUNDS:0] inverse;

    assign key_word = keys_i.word;
    assign keys = {keys_i.last, keys_q, keys_i.first};
    assign inverse[0] = inverse_i;
    assign state_d[0] = word_i ^ (inverse_i ? keys[ROUNDS] : keys[0]);
    assign word_o = state_d[ROUNDS];

    for (genvar i = 0; i < ROUNDS; i++) begin : gen_round
      block_t state_q, unused_unmixed;
      logic [2:0] inverse_q;

      always_ff @(posedge clk_i) begin
        if (advance[i]) {state_q, inverse_q} <= {state_d[i], inverse_q[1:0], inverse[i]};
      end
      assign inverse[i+1] = inverse_q[2];

      aes_two_way_round #(
          .MIXES(i < ROUNDS - 1),
          .SBOX_TABLE(SBOX_TABLE)
      ) u_round (
          .clk_i,
          .enable_i     (advance[i]),
          .inverse_i    (inverse_q),
          .state_i      (state_q),
          .inverse_key_i(keys[ROUNDS-1-i]),
          .forward_key_i(inverse[i+1] ? '0 : keys[i+1]),
          .state_o      (state_d[i+1]),
          .unmixed_o    (unused_unmixed)
      );
    end
  end
endmodule
