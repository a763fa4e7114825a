"""What a failure is called, what is excused, and that no verdict rests on chance."""

import json

import pytest

from cipherbench.harness.designs.added_cores import AddedCores
from cipherbench.harness.designs.catalogue import Catalogue
from in_process import command
from mini import add_mini, added_design, copy_mini
from support import edit, measure, verdict_on

COMPARISON = "forged <= pdi_data != state;"
LOSES_WORDS = "wire room = !do_valid || do_ready;", "wire room = 1;"
WRONG_TAG_HEADER = "32'h83000004", "32'h82000004"
RESET = "if (rst) {phase, idle, do_valid} <= 0;"
LAST_WIRE = "  wire [31:0] mixed;\n"


def declaring(text):
    return LAST_WIRE, f"{LAST_WIRE}{text}\n"


@pytest.fixture
def mini(tmp_path, workspace):
    def with_edits(*edits, flags=()):
        folder = copy_mini(tmp_path / "core")
        for old, new in edits:
            edit(folder / "rtl" / "lwc.v", old, new)
        add_mini(folder, workspace, *flags)
        return added_design(workspace)

    return with_edits


@pytest.mark.parametrize(
    "edits",
    [
        [LOSES_WORDS, (COMPARISON, "forged <= pdi_data != state && do_ready;")],
        # It keeps every word, but trusts a tag that comes late.
        [
            declaring("reg late; always @(posedge clk) late <= !pdi_valid;"),
            (COMPARISON, "forged <= pdi_data != state && !late;"),
        ],
    ],
    ids=["output stall", "input stall"],
)
def test_a_forgery_under_stalls_is_not_excused(mini, workspace, shared_workspace, edits):
    outcome = verdict_on(mini(*edits, flags=["--allow-stall-failures"]), shared_workspace)
    first = outcome.report.failures[0]
    assert (outcome.exit_status, first.kind, first.needs) == (
        1,
        "accepted forgery",
        "needs a stall",
    )
    assert "a forgery was not rejected" in str(outcome).splitlines()[1]
    assert "only under stalls" not in str(outcome) and "--allow-stall" not in str(outcome)

    catalogue = Catalogue(added=AddedCores(workspace))
    result = measure(catalogue, shared_workspace, designs=["mini"], targets=["ge"])["mini"]
    assert (result.status, result.faults[0]) == ("ok", "accepted forgery")
    assert result.conformance == "unsafe"


def test_a_lost_verdict_is_not_taken_for_an_accepted_forgery(mini, shared_workspace):
    report = verdict_on(
        mini(LOSES_WORDS, flags=["--allow-stall-failures"]), shared_workspace
    ).report
    assert not report.failures and report.timings
    assert {failure.kind for failure in report.allowed} == {"needs a stall"}


@pytest.mark.parametrize(
    "other_fault",
    [WRONG_TAG_HEADER, ("(pdi_data ^ state) & used", "(pdi_data ^ state) & (used | decrypting)")],
    ids=["wrong header", "unused bytes not zero"],
)
def test_a_forgery_is_reported_before_other_failures(mini, shared_workspace, other_fault):
    ignores_a_byte = COMPARISON, "forged <= pdi_data[31:8] != state[31:8];"
    outcome = verdict_on(mini(other_fault, ignores_a_byte), shared_workspace)
    assert outcome.to_json()["faults"] == ["accepted forgery", "wrong answer"]
    assert "a forgery was not rejected" in str(outcome).splitlines()[1]
    assert outcome.report.summary.startswith("case forged-tag-byte-3+operation-1, ")


@pytest.mark.parametrize(
    "loses_a_word", ["waited == 40 && phase == TAG", "waited == 1000", "history == 8'b01101101"]
)
def test_a_rare_stall_fault_has_one_verdict_beside_any_spare_flip_flops(
    mini, workspace, shared_workspace, loses_a_word
):
    mini(
        ("module LWC #(", "module LWC #(parameter SPARE = 1,"),
        declaring("""(* keep *) reg [SPARE-1:0] spare;
            reg [10:0] waited;
            reg [7:0] history;
            always @(posedge clk) begin
              spare <= pdi_data;
              waited <= room || rst ? 0 : waited + 1;
              history <= rst ? 0 : {history, do_ready};
            end"""),
        ("if (do_ready) do_valid", f"if (do_ready || ({loses_a_word})) do_valid"),
    )
    designs = [added_design(workspace, f"mini+SPARE={count}") for count in (1, 3)]
    one, three = (verdict_on(design, shared_workspace).report for design in designs)
    assert one.kinds == ("needs a stall",)
    assert list(map(str, one.failures)) == list(map(str, three.failures))


@pytest.mark.parametrize(
    ("kind", "edits"),
    [
        ("wrong answer", [WRONG_TAG_HEADER]),
        (
            "hang",
            [
                ("phase == STATUS ? INSTRUCTION", "phase == STATUS ? 4'd15"),
                ("default: if (sdi_valid)", "LOAD, KEY_HEADER, KEY: if (sdi_valid)"),
            ],
        ),
        (
            "needs zeros at power-up",
            [(RESET, "if (rst) {phase, do_valid} <= 0;"), ("if (idle != 0) idle <= idle - 1;", "")],
        ),
        (
            "needs a reset",
            [
                (RESET, "if (rst) {idle, do_valid} <= 0;"),
                ("reg [3:0] phase;", "reg [3:0] phase = 0;"),
            ],
        ),
    ],
)
def test_each_failure_has_its_kind_and_only_a_stall_is_excused(mini, shared_workspace, kind, edits):
    report = verdict_on(mini(*edits, flags=["--allow-stall-failures"]), shared_workspace).report
    assert report.kinds[0] == kind and not report.only_under_stalls


def test_a_fault_that_needs_no_stall_is_not_put_down_to_one(mini, shared_workspace):
    """Only the longest stall case has so many keys after one reset."""
    design = mini(
        declaring("""reg [5:0] keys;
            always @(posedge clk) keys <= rst ? 0 : keys + (phase == KEY && sdi_valid);"""),
        ("(pdi_data ^ state) & used", "(pdi_data ^ state ^ {keys >= 9, 31'b0}) & used"),
        flags=["--allow-stall-failures"],
    )
    report = verdict_on(design, shared_workspace).report
    assert all(failure.case.stalls for failure in report.failures)
    assert report.kinds == ("wrong answer",) and not report.only_under_stalls


def test_a_variant_of_a_case_can_be_replayed(mini, workspace, tmp_path):
    mini()
    wave = ["--wave", tmp_path / "case.vcd", "--json"]
    done = command(
        "verify", "mini", "--case", "reset-in-cycle-9+zeroed", *wave, workspace=workspace.root
    )
    assert json.loads(done.stdout)[0]["faults"] == []
    text = (tmp_path / "case.vcd").read_text()
    reset = next(line.split()[3] for line in text.splitlines() if line.endswith(" rst $end"))
    assert f"b1 {reset}\n" in text.split("#110\n")[1].split("#")[0]
    assert text.count(f"b1 {reset}\n") == 2


@pytest.mark.parametrize(("block", "pause"), [(3, 7), (5, 12)])
def test_a_two_pass_cores_long_rate_follows_both_its_rhythms(mini, shared_workspace, block, pause):
    """The first pass takes a cycle a word. The second pauses after each block of words."""
    ports = """input [31:0] fdi_data, input fdi_valid, output fdi_ready,
        output [31:0] fdo_data, output fdo_valid, input fdo_ready, input rst,"""
    design = mini(
        ("input rst,", ports),
        declaring(f"""reg [4:0] step;
            assign fdo_data = pdi_data;
            assign fdo_valid = moves && phase == WORDS && !in_tag;
            assign fdi_ready = phase == STATUS && step < {block};
            always @(posedge clk)
              step <= phase != STATUS || step == {block + pause - 1} ? 0 : step + 1;"""),
        ("STATUS: if (room) begin", "STATUS: if (room && !(phase == STATUS && fdi_valid)) begin"),
    )
    rates = verdict_on(design, shared_workspace).report.rates
    exact = 32 / (1 + (block + pause) / block)
    assert [rate.bits_per_cycle for rate in rates] == pytest.approx([exact] * len(rates))
    assert {rate.content for rate in rates} == {"message", "ad", "both"}


def test_partial_blocks_are_timed_apart_from_the_ranked_sizes(verified):
    report = verified("toy-32")
    assert {timing.size for timing in report.timings} == {16, 64, 512, 1536}
    cycles = {
        timing.size: timing.cycles
        for timing in report.partial_timings
        if (timing.operation, timing.content, timing.new_key) == ("encrypt", "message", False)
    }
    assert cycles == {13: 14 + 4, 68: 14 + 17}  # fixed cycles, and one for each word
