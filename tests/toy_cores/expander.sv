// Uses the API's expanding mode on messages of one segment of whole words: it appends a word when
// encrypting, removes it when decrypting, and has a constant five-byte tag that it checks itself.
module expander (
    input  logic        clk,
    input  logic        rst,
    input  logic [31:0] pdi_data,
    input  logic        pdi_valid,
    output logic        pdi_ready,
    input  logic [31:0] sdi_data,
    input  logic        sdi_valid,
    output logic        sdi_ready,
    output logic [31:0] do_data,
    output logic        do_last,
    output logic        do_valid,
    input  logic        do_ready
);
  cipher_if cipher ();
  lwc_api #(.TAG_BYTES(5), .EXPANDING(1'b1)) u_api (.*);

  logic [1:0] trailing_q;  // words still to add after an encryption: one of data, two of tag
  logic framed_q, decrypt, final_word, sends;

  assign decrypt = cipher.in_segment.decrypt;
  assign final_word = cipher.in_item.message && cipher.in_last;
  assign sends = cipher.in_item.tag ? cipher.in_last : cipher.in_item.message && !(decrypt && final_word);

  always_comb begin
    cipher.frame = cipher.in_segment;
    cipher.frame.length = cipher.in_segment.length + (decrypt ? -16'd4 : 16'd4);
  end
  assign cipher.frame_valid = cipher.in_valid && cipher.in_item.message && !framed_q;
  assign cipher.key_ready = 1'b1;
  assign cipher.in_ready = trailing_q == 0 && (!sends || cipher.out_ready);
  assign cipher.out_valid = trailing_q != 0 || (cipher.in_valid && sends);
  assign cipher.out_data = trailing_q == 3 ? 32'hEEEEEEEE : trailing_q != 0 ? 32'h77777777 : cipher.in_data;
  assign cipher.out_reject = trailing_q == 0 && cipher.in_item.tag && cipher.in_data != 32'h77000000;

  always_ff @(posedge clk) begin
    if (cipher.frame_valid && cipher.frame_ready) framed_q <= 1'b1;
    if (trailing_q != 0 && cipher.out_ready) trailing_q <= trailing_q - 1'b1;
    if (cipher.in_valid && cipher.in_ready && final_word) {framed_q, trailing_q} <= decrypt ? 3'd0 : 3'd3;
    if (rst) {framed_q, trailing_q} <= '0;
  end
endmodule
