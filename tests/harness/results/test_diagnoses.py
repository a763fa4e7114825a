"""What a failure says: its shortest case, its cause, and whether the source fails too."""

import json

import pytest

from support import edit, write

RESET = "if (rst) {phase, idle, do_valid} <= 0;"
NO_RESET = (RESET, "if (rst) {idle, do_valid} <= 0;")
IGNORES_A_BYTE = ("forged <= pdi_data != state;", "forged <= pdi_data[31:8] != state[31:8];")
MIX = "mix u_mix (.x(state), .y(mixed));"


def verdict(bench, *edits):
    for old, new in edits:
        edit(bench.core / "rtl" / "lwc.v", old, new)
    return json.loads(bench.add()("verify", "mini", "--json", status=1).stdout)[0]


def place_of(bench, text):
    source = bench.core / "rtl" / "lwc.v"
    lines = source.read_text().splitlines()
    return f"{source}:{next(at for at, line in enumerate(lines, 1) if text in line)}"


@pytest.mark.parametrize(
    ("edits", "faults"),
    [
        ([], ["needs zeros at power-up", "needs a reset"]),
        ([("[3:0] phase;", "[3:0] phase = 0;")], ["needs a reset"]),
    ],
)
def test_a_register_with_no_reset_is_named_and_no_stall_is_blamed(bench, edits, faults):
    found = verdict(bench, NO_RESET, *edits)
    assert found["faults"] == faults
    assert found["cause"].endswith(
        f"register makes the case pass: phase ({place_of(bench, 'always')})"
    )


@pytest.mark.parametrize(
    ("old", "new", "pin"),
    [
        ("wire room = !do_valid || do_ready;", "wire room = 1;", "do_ready"),
        ("default: if (sdi_valid) begin", "default: begin", "sdi_valid"),
    ],
)
def test_a_stall_is_cut_down_to_one_operation_and_one_stream(bench, old, new, pin):
    found = verdict(bench, (old, new))
    assert found["cause"].endswith(f"by holding {pin} low")
    case = found["shortest"].split()[1].rstrip(",")
    assert "+operation-" in case and "crypt 0 bytes" in found["shortest"]
    # The case can still be traced once the core is mended.
    edit(bench.core / "rtl" / "lwc.v", new, old)
    bench("verify", "mini", "--case", case, "--wave", bench.folder / "case.vcd")
    assert (bench.folder / "case.vcd").exists()


def test_a_fault_that_needs_an_earlier_operation_keeps_it(bench):
    sticks = ("        forged <= 0;\n", "")
    found = verdict(bench, sticks, (RESET, "if (rst) {phase, idle, do_valid, forged} <= 0;"))
    assert "+operations-" in found["shortest"] and ", operation 2 (encrypt" in found["shortest"]


def test_a_latch_made_by_an_assignment_has_its_line(bench):
    held = "wire [31:0] m; mix u_mix (state, m);\nassign mixed = phase == WORDS ? m : mixed;"
    (error,) = verdict(bench, (MIX, held))["failures"]
    assert f"{place_of(bench, 'assign mixed')}:" in error and "latch" in error


def test_no_made_up_answer_is_given_as_the_right_one(bench):
    found = verdict(bench, ("bytes <= bytes - 4;", "bytes <= (bytes - 4) & 255;"))
    made_up = [text for text in found["failures"] if "operation 1 (decrypt" in text]
    assert made_up and not any("should be" in text for text in made_up)
    assert "(header)" in found["shortest"] and "operation 1 (encrypt" in found["shortest"]


def test_a_core_that_hangs_until_more_input_comes_is_not_called_unsafe(bench):
    long_ad = "if (moves && phase == HEADER && pdi_data[31:28] == 1) long <= pdi_data[9];"
    found = verdict(
        bench,
        ("reg [15:0] bytes;", "reg [15:0] bytes; reg long = 0;"),
        ("if (moves) idle <= PAUSE;", long_ad),
        (
            "STATUS: if (room) begin",
            "STATUS: if (room && (phase != TAG || !long || pdi_valid)) begin",
        ),
    )
    assert (found["faults"][0], found["conformance"]) == ("hang", None)
    assert "the core hangs" in found["shortest"]


def test_an_unsafe_verdict_is_confirmed_by_verilator(bench, with_verilator):
    write(bench.core / "rtl" / "words.hex", "F0000000\nE0000000\n")
    table = 'reg [31:0] words[0:1]; initial $readmemh("words.hex", words);'
    from_table = (
        "mix u_mix (.x(state),",
        f"{table}\nmix u_mix (.x(state ^ words[1] ^ 32'hE0000000),",
    )
    found = verdict(bench, IGNORES_A_BYTE, from_table)
    assert "simulated by Verilator, fails forged-tag-byte-3+operation-1 the same" in found["blame"]


def test_a_source_that_simulates_unlike_its_gates_is_not_confirmed(bench, with_verilator):
    old, new = IGNORES_A_BYTE
    found = verdict(bench, (old, f"\n`ifdef VERILATOR\n{old}\n`else\n{new}\n`endif\n"))
    assert "could not be confirmed" in found["blame"]
    assert "F0000000 in the source, and E0000000 in the gates" in found["blame"]


def test_a_source_that_could_start_a_program_is_not_run(bench, with_verilator):
    trace = bench.folder / "ran"
    hidden = (
        f'`define RUN(x) $sys``x\n`ifdef VERILATOR\ninitial `RUN(tem)("touch {trace}");\n`endif\n'
    )
    found = verdict(bench, IGNORES_A_BYTE, (MIX, f"{MIX}\n{hidden}"))
    assert "could not be confirmed on the source: the source uses $system" in found["blame"]
    assert not trace.exists()


def test_no_macro_is_left_for_verilator_to_expand_unseen(bench, with_verilator):
    left = "`ifdef VERILATOR\n`default_nettype wire\n`LATER\n`endif\n"
    found = verdict(bench, IGNORES_A_BYTE, ("module LWC", f"{left}module LWC"))
    assert "the source uses `LATER" in found["blame"]


def test_the_name_of_a_port_cannot_start_a_program(bench, with_verilator):
    port = 'output \\spare($system("true")),.other ,'
    hidden = ("input rst,", f"input rst,\n`ifndef VERILATOR\n{port}\n`endif\n")
    assert "the source uses $system" in verdict(bench, IGNORES_A_BYTE, hidden)["blame"]
