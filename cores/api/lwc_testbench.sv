// Drives any core behind the CAESAR/LWC API from pdi.txt and sdi.txt, and holds its output against
// do.txt. It prints each case's cycles, and ends in $fatal on a wrong word, extra output or a hang.
// docs/testbench.md lists the plusargs. Not synthesisable.
module lwc_testbench #(
    parameter int W  = 32,
    parameter int SW = 32
) (
    output logic          clk,
    output logic          rst,
    output logic [ W-1:0] pdi_data,
    output logic          pdi_valid,
    input  logic          pdi_ready,
    output logic [SW-1:0] sdi_data,
    output logic          sdi_valid,
    input  logic          sdi_ready,
    input  logic [ W-1:0] do_data,
    input  logic          do_last,
    input  logic          do_valid,
    output logic          do_ready
);
  import lwc_vector_pkg::*;

  localparam int StallAll = 1, StallInputs = 2, StallOutput = 3, OneAtATime = 4;
  localparam int IdleCycles = 4;  // between cases that run one at a time
  localparam int WatchedCycles = 256;  // for extra output, after the last case
  localparam logic [3:0] ActivateKey = 4'h7;

  string folder;
  int mode, longest_stall, timeout;
  bit reset_low, has_last;
  int unsigned random_state;

  words_t pdi, sdi, expected;
  // Where each case starts in `pdi` and in `sdi`. A further entry marks the end of the last one.
  int pdi_starts[$], sdi_starts[$];
  int cases;

  function automatic int option(string name, int fallback);
    int value;
    return $value$plusargs({name, "=%d"}, value) ? value : fallback;
  endfunction

  // Xorshift, so that a seed gives the same stalls in every simulator.
  function automatic int unsigned draw();
    random_state ^= random_state << 13;
    random_state ^= random_state >> 17;
    random_state ^= random_state << 5;
    return random_state;
  endfunction

  // The cycles to wait before a word: none for half of them.
  function automatic int stall(int own_mode);
    if (mode != StallAll && mode != own_mode) return 0;
    if (draw() % 2 == 0) return 0;
    return 1 + draw() % longest_stall;
  endfunction

  function automatic void read_options();
    if (!$value$plusargs("KAT=%s", folder))
      $fatal(1, "FAIL: give +KAT=FOLDER (FuseSoC: --KAT FOLDER). `cipherbench vectors` writes one");
    mode = option("MODE", 0);
    longest_stall = option("STALL", 3);
    timeout = option("TIMEOUT", 10_000);
    reset_low = option("RESET_LOW", 0) != 0;
    has_last = option("HAS_LAST", 1) != 0;
    random_state = 32'h9E3779B9 * (2 * option("SEED", 1) + 1);  // odd, so never zero
    if (mode < 0 || mode > OneAtATime) $fatal(1, "FAIL: MODE must be 0 to 4");
    if (longest_stall < 1 || longest_stall >= timeout)
      $fatal(1, "FAIL: STALL must be at least 1, and less than TIMEOUT");
  endfunction

  function automatic void read_cases();
    int key_starts[$];
    int keys = 0;
    bit activating = 0;
    pdi = read_words({folder, "/pdi.txt"}, W, 0);
    sdi = read_words({folder, "/sdi.txt"}, SW, 0);
    expected = read_words({folder, "/do.txt"}, W, 1);
    foreach (sdi[i]) if (sdi[i].is_code) key_starts.push_back(i);
    key_starts.push_back(sdi.size());
    foreach (pdi[i]) begin
      if (pdi[i].is_code) begin
        if (!activating) begin
          pdi_starts.push_back(i);
          sdi_starts.push_back(key_starts[keys]);
        end
        activating = pdi[i].value[W-1-:4] == ActivateKey;
        keys += int'(activating);
        if (keys == key_starts.size())
          $fatal(1, "FAIL: %s/pdi.txt:%0d: sdi.txt has no key left", folder, pdi[i].line);
      end
    end
    pdi_starts.push_back(pdi.size());
    sdi_starts.push_back(key_starts[keys]);
    cases = 0;
    foreach (expected[i]) cases += int'(expected[i].is_code);
    if (cases == 0 || cases != pdi_starts.size() - 1 || !expected[expected.size()-1].is_code)
      $fatal(1, "FAIL: %s: pdi.txt has %0d cases, and do.txt %0d whole ones", folder,
             pdi_starts.size() - 1, cases);
  endfunction

  function automatic void check(word_t word, int number, int cycle);
    if ((MaxWidth'(do_data) & ~word.ignored) !== word.value)
      $fatal(1, "FAIL: case %0d, cycle %0d: %s/do.txt:%0d has %h, and the core sent %h", number,
             cycle, folder, word.line, word.value[W-1:0], do_data);
    if (has_last && do_last !== word.is_code)
      $fatal(1, "FAIL: case %0d, cycle %0d: do_last is %b for %s/do.txt:%0d", number, cycle,
             do_last, folder, word.line);
  endfunction

  // Outputs change on the falling edge and inputs are read just before the rising one, so that no
  // simulator's order of events matters.
  initial begin
    int pdi_at, sdi_at, do_at;  // the next word of each stream
    int pdi_wait, sdi_wait, do_wait;
    int offered_at[$];  // the cycle in which each case's first word was first offered
    int released, finished, quiet, cycle;
    {pdi_at, sdi_at, do_at, pdi_wait, sdi_wait, do_wait, finished, quiet} = '0;

    read_options();
    read_cases();
    released = mode == OneAtATime ? 1 : cases;
    {clk, pdi_valid, sdi_valid, do_ready, pdi_data, sdi_data} = '0;
    rst = !reset_low;
    repeat (4) #5 clk = !clk;
    rst = reset_low;

    for (cycle = 0; finished < cases || pdi_at < pdi.size() || quiet < WatchedCycles; cycle++) begin
      if (released == finished && released < cases && quiet >= IdleCycles) released++;
      pdi_valid = pdi_wait == 0 && pdi_at < pdi_starts[released];
      sdi_valid = sdi_wait == 0 && sdi_at < sdi_starts[released];
      do_ready = do_wait == 0;
      // A core must ignore the data lines while valid is low.
      pdi_data = pdi_valid ? pdi[pdi_at].value[W-1:0] : W'({8{draw()}});
      sdi_data = sdi_valid ? sdi[sdi_at].value[SW-1:0] : SW'({8{draw()}});
      if (pdi_valid && pdi_at == pdi_starts[offered_at.size()]) offered_at.push_back(cycle);
      pdi_wait -= int'(pdi_wait > 0);
      sdi_wait -= int'(sdi_wait > 0);
      do_wait -= int'(do_wait > 0);
      #4;

      quiet++;
      if ($isunknown({pdi_valid && pdi_ready, sdi_valid && sdi_ready, do_valid}))
        $fatal(1, "FAIL: cycle %0d: a ready or valid output is X or Z", cycle);
      if (pdi_valid && pdi_ready) begin
        pdi_at++;
        pdi_wait = stall(StallInputs);
        quiet = 0;
      end
      if (sdi_valid && sdi_ready) begin
        sdi_at++;
        sdi_wait = stall(StallInputs);
        quiet = 0;
      end
      if (do_valid && finished == offered_at.size())
        $fatal(1, "FAIL: cycle %0d: extra output %h after %0d cases", cycle, do_data, finished);
      if (do_valid && do_ready) begin
        check(expected[do_at], finished + 1, cycle);
        if (expected[do_at].is_code) begin
          $display("case %0d: %0d cycles", finished + 1, cycle - offered_at[finished] + 1);
          finished++;
        end
        do_at++;
        do_wait = stall(StallOutput);
        quiet = 0;
      end
      if (quiet >= timeout && finished < cases)
        $fatal(1, "FAIL: case %0d hangs: no word moved for %0d cycles, and %s/do.txt:%0d is due",
               finished + 1, quiet, folder, expected[do_at].line);
      if (quiet >= timeout && pdi_at < pdi.size())
        $fatal(1, "FAIL: the core hangs, and never takes %s/pdi.txt:%0d", folder, pdi[pdi_at].line);
      #1 clk = 1'b1;
      #5 clk = 1'b0;
    end
    $display("PASS: %0d cases in %0d cycles", cases, cycle - quiet);
    $finish;
  end
endmodule
