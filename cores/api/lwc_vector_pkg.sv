// Reads the words of pdi.txt, sdi.txt or do.txt, for lwc_testbench. Not synthesisable.
package lwc_vector_pkg;
  localparam int MaxWidth = 256;
  localparam int Newline = 10, Return = 13;

  typedef struct packed {
    logic [MaxWidth-1:0] value;
    logic [MaxWidth-1:0] ignored;  // the bits of X digits
    int line;
    bit is_code;  // an instruction or a status
  } word_t;

  typedef word_t words_t[$];

  // Gives the next line in upper case, with no spaces and no comment.
  /* verilator lint_off UNUSEDSIGNAL */  // version 5.006 does not count $fgetc as a use
  function automatic bit read_line(int handle, output string text);
    /* verilator lint_on UNUSEDSIGNAL */
    bit in_comment = 0;
    int c;
    text = "";
    for (c = $fgetc(handle); c != -1 && c != Newline && c != Return; c = $fgetc(handle)) begin
      if (c == "#" || in_comment) in_comment = 1;
      else if (c > " " && c < 128) text = {text, string'(8'(c))};
    end
    if (c == Return) begin
      int next = $fgetc(handle);
      if (next != Newline && next != -1) void'($ungetc(next, handle));
    end
    text = text.toupper();
    return c != -1 || text != "";
  endfunction

  // With `is_output`, the file is do.txt: it has STT for INS, and may have X digits.
  function automatic words_t read_words(string path, int width, bit is_output);
    words_t words;
    string text, label, code_label = is_output ? "STT=" : "INS=";
    int handle;
    handle = $fopen(path, "r");
    if (handle == 0) $fatal(1, "FAIL: cannot read %s", path);
    for (int line = 1; read_line(handle, text); line++) begin
      label = text.substr(0, 3);
      if (label == code_label || label == "HDR=" || label == "DAT=") begin
        int bits = 4 * (text.len() - 4);
        if (bits % width != 0 || (label == code_label && bits != width))
          $fatal(1, "FAIL: %s:%0d: %0d bits, but a word has %0d", path, line, bits, width);
        for (int at = 4; at < text.len(); at += width / 4) begin
          word_t word = '0;
          word.line = line;
          word.is_code = label == code_label;
          for (int i = at; i < at + width / 4; i++) begin
            byte c = text[i];
            word.value <<= 4;
            word.ignored <<= 4;
            if (c >= "0" && c <= "9") word.value[3:0] = 4'(c - "0");
            else if (c >= "A" && c <= "F") word.value[3:0] = 4'(c - "A" + 8'd10);
            else if (c == "X" && is_output) word.ignored[3:0] = '1;
            else $fatal(1, "FAIL: %s:%0d: '%c' is not a hex digit", path, line, c);
          end
          words.push_back(word);
        end
      end
    end
    $fclose(handle);
    return words;
  endfunction
endpackage
