// The upper layer, E, or with INVERSE the lower, D: a stream of blocks in and out, in order, each
// with its kind. The round keys come on key_word_i while the layer is empty. The two that a block
// meets first and last must also hold on entry_key_i and exit_key_i.
module elmd_layer #(
    parameter int W          = 32,
    parameter int ROUNDS     = 10,
    parameter bit INVERSE    = 1'b0,
    parameter bit SBOX_TABLE = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input elmd_pkg::key_word_t key_word_i,
    input aes_pkg::block_t     entry_key_i,
    input aes_pkg::block_t     exit_key_i,

    input  logic [W-1:0]    word_i,
    input  elmd_pkg::kind_t kind_i,
    input  logic            valid_i,
    output logic            ready_o,

    output logic [W-1:0]    word_o,
    output elmd_pkg::kind_t kind_o,
    output logic            valid_o,
    input  logic            ready_i
);
  if (W == 128) begin : gen_pipeline
    elmd_pipeline #(
        .ROUNDS(ROUNDS),
        .INVERSE(INVERSE),
        .SBOX_TABLE(SBOX_TABLE)
    ) u_pipeline (.*);
  end else begin : gen_ring
    elmd_ring #(
        .ROUNDS(ROUNDS),
        .INVERSE(INVERSE),
        .SBOX_TABLE(SBOX_TABLE)
    ) u_ring (.*);
  end
endmodule
