"""Each grade, from the core's fault to its place in a ranking and in the gate."""

import json

import pytest

from made_up import result
from support import edit

RESET = "if (rst) {phase, idle, do_valid} <= 0;"
COMPARISON = "forged <= pdi_data != state;"
LOSES_WORDS = [("wire room = !do_valid || do_ready;", "wire room = 1;")]
NO_RESET = [(RESET, "if (rst) {idle, do_valid} <= 0;"), ("[3:0] phase;", "[3:0] phase = 0;")]
IGNORES_A_BYTE = [(COMPARISON, "forged <= pdi_data[31:8] != state[31:8];")]
# The salt keeps its value from power-up, and spoils every answer unless that is zero.
SALTED = [
    ("reg [31:0] key, state;", "reg [31:0] key, state, salt;"),
    ("state <= key;", "state <= key ^ salt;\n        salt <= {salt[30:0], salt[31]};"),
]


def changed(bench, edits):
    for old, new in edits:
        edit(bench.core / "rtl" / "lwc.v", old, new)
    return bench


def verdict(bench, status):
    return json.loads(bench("verify", "mini", "--json", status=status).stdout)[0]


def test_a_fragile_core_is_ranked_with_its_reason_and_fails_until_that_is_accepted(bench):
    done = changed(bench, NO_RESET).add("--allow-stall-failures").run(status=1)
    assert "--allow-fragile" in done.stderr and "fails after a reset" in done.stderr
    assert verdict(bench, 1)["conformance"] == "fragile"
    (row,) = bench.rows()
    assert row["conformance"] == "fragile" and "after a reset" in row["conformance_reason"]
    bench.add("--allow-fragile").run()
    assert verdict(bench, 0)["allowed_failures"]


def test_the_gate_fails_when_the_grade_drops_even_if_that_is_accepted(bench):
    check = "check", "--design", "mini", "--target", "ge", "--baseline", bench.folder / "b.json"
    bench.add("--allow-fragile")(*check, "--update")
    assert "dropped from api to fragile" in changed(bench, LOSES_WORDS)(*check, status=1).stdout


def test_a_fragile_core_is_ranked_by_default_and_can_be_filtered_out(bench):
    done = changed(bench, LOSES_WORDS).add().run(status=1)
    assert "mini (fragile) [a,b]" in done.stdout
    assert "[a] fragile: its answers are right, but it fails under stalls." in done.stdout
    bench("verify", "mini", status=1)
    assert bench.standing() == {("mini", "ge"): None}
    assert [row["rank"] for row in bench.rows("--conformance", "fragile")] == [1]
    assert bench.rows("--conformance", "not-fragile") == []


def test_a_core_that_needs_zeros_is_ranked_on_an_fpga_and_not_on_an_asic(bench):
    changed(bench, SALTED).add().run("ge", "xc7", status=1)
    standing = bench.standing()
    assert standing["mini", "xc7"] is None
    assert standing["mini", "ge"].startswith("fragile: it needs zeros at power-up")
    assert {row["cycles"] for row in bench.rows()} == {9 + 64 // 4}  # the framing, and the words


def test_a_forgery_that_random_power_up_hides_is_found(bench):
    found = verdict(changed(bench, SALTED + IGNORES_A_BYTE).add("--allow-fragile"), 1)
    assert found["faults"] == ["accepted forgery", "needs zeros at power-up"]
    case = found["failures"][0].split()[1].rstrip(",")
    assert case == "forged-tag-byte-3+zeroed"
    bench("verify", "mini", "--case", case, "--wave", bench.folder / "case.vcd", status=1)
    assert (bench.folder / "case.vcd").exists()


def test_an_unsafe_core_with_right_answers_is_measured_and_shown_apart(bench):
    done = changed(bench, IGNORES_A_BYTE).add("--allow-fragile").run(status=1)
    assert "Left out: mini (unsafe: it accepts a forgery. Measured: " in done.stdout
    assert "could not be confirmed" in done.stderr
    (row,) = bench.rows("--conformance", "unsafe")
    assert row["rank"] is None and row["area"] > 0


def test_a_wrong_answer_is_unsafe_and_has_no_figures(bench):
    changed(bench, [("32'h83000004", "32'h82000004")]).add("--allow-fragile").run(status=1)
    (stored,) = bench.workspace.store.history()
    assert (stored.status, stored.conformance, bench.rows()) == ("failed", "unsafe", [])


@pytest.mark.parametrize(
    ("stored", "grade"),
    [({}, "api"), ({"checks": "strict"}, "strict"), ({"stall_failures": 2}, "fragile")],
)
def test_a_result_from_before_the_grades_derives_its_own(stored, grade):
    plain = {"level": "netlist", "known_answers": 1, "skipped": 0, "cases": {}}
    assert result("old", verification=plain | stored).conformance == grade


def test_an_output_that_floats_while_it_is_not_valid_costs_no_grade(bench):
    gate = """module gate (input on, input [31:0] x, output [31:0] y);
      assign y = on ? x : 32'bz;
    endmodule
    module LWC #("""
    edits = [
        ("module LWC #(", gate),
        ("output reg [31:0] do_data", "output [31:0] do_data"),
        ("[3:0] phase;", "[3:0] phase; reg [31:0] sent; gate g (do_valid, sent, do_data);"),
        ("do_last, do_data} <=", "do_last, sent} <="),
    ]
    changed(bench, edits).add().run()
    assert [row["conformance"] for row in bench.rows()] == ["api"]
