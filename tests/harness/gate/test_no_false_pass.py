"""The gate does not pass a core that it checked less than before, or did not compare at all."""

import json
import shutil
from pathlib import Path

import pytest

from cipherbench.harness.gate.baseline import read_baseline, write_baseline
from cipherbench.harness.gate.evidence import VerifiedAgainst, lost_grade, shortfalls
from in_process import command
from mini import copy_mini
from support import edit

HERE = Path(__file__).parent
DESCRIPTION = """format = 1
[algorithms.mini]
cipher = "mini"
kind = "aead"
model = "mini_model.py"
key_bits = 32
nonce_bits = 32
tag_bits = 32
block_bytes = 4
[designs.mini]
algorithm = "mini"
files = ["rtl"]
top = "LWC"
vectors = ["KAT"]
interface = "lwc"
width = 32
parameters = { PAUSE = 1 }
"""
CONFIG = 'cores = ["designs.toml"]\ntargets = ["ge"]\n'


@pytest.fixture(scope="module")
def original(tmp_path_factory, shared_workspace):
    folder = copy_mini(tmp_path_factory.mktemp("mini"))
    shutil.copy(HERE / "mini_model.py", folder)
    (folder / "designs.toml").write_text(DESCRIPTION)
    (folder / "gate.toml").write_text(CONFIG)
    check(folder, shared_workspace, "--update", status=0)
    return folder


@pytest.fixture
def core(original, tmp_path):
    return shutil.copytree(original, tmp_path / "a checkout")


def check(folder, workspace, *options, status=None):
    files = folder / "gate.toml", "--baseline", folder / "baseline.json"
    return command("check", *files, *options, workspace=workspace.root, status=status)


def test_a_model_that_may_not_run_is_no_pass_and_no_update(core, shared_workspace, monkeypatch):
    # Only the model's long messages show this fault.
    edit(core / "rtl" / "lwc.v", "mixed ^ key ^", "mixed ^ key ^ bytes[9] ^")
    assert check(core, shared_workspace).returncode == 1
    monkeypatch.delenv("CIPHERBENCH_ALLOW_MODELS")
    before = (core / "baseline.json").read_bytes()
    for done in (check(core, shared_workspace), check(core, shared_workspace, "--update")):
        assert done.returncode == 2
        assert "set CIPHERBENCH_ALLOW_MODELS=1" in done.stdout + done.stderr
    assert (core / "baseline.json").read_bytes() == before


@pytest.mark.parametrize(
    ("slower", "size"),
    [("!used[0]", 13), ("bytes == 4 && length[3:0] != 0 && length > 16", 68)],
    ids=["a partial word", "whole words after 16-byte blocks"],
)
def test_a_slowdown_on_partial_blocks_alone_is_no_pass(core, shared_workspace, slower, size):
    rtl, counter = core / "rtl" / "lwc.v", "bytes <= pdi_data[15:0];"
    edit(rtl, "reg [15:0] bytes;", "reg [15:0] bytes, length;")
    edit(rtl, counter, f"{counter} length <= pdi_data[15:0];")
    edit(rtl, "idle <= PAUSE;", f"idle <= phase == WORDS && {slower} ? 3 : PAUSE;")
    done = check(core, shared_workspace, status=1)
    assert f", {size} bytes: cycles " in done.stdout and ", 64 bytes: " not in done.stdout


def test_a_description_that_drops_its_model_is_no_pass(core, shared_workspace):
    edit(core / "designs.toml", 'model = "mini_model.py"\n', "")
    done = check(core, shared_workspace, status=2)
    assert "no model, where the baseline had one" in done.stdout


def test_a_description_that_gains_a_model_passes(core, shared_workspace):
    edit(core / "designs.toml", 'model = "mini_model.py"\n', "")
    (core / "baseline.json").unlink()
    check(core, shared_workspace, "--update", status=0)
    (core / "designs.toml").write_text(DESCRIPTION)
    check(core, shared_workspace, status=0)


FULL = VerifiedAgainst(
    against="model",
    checks="strict",
    known_answers=8,
    cases=("forgery", "refusal"),
    stall_failures_excused=False,
)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"checks": "api"}, "the checks 'api'"),
        ({"known_answers": 7}, "7 known answers, and the baseline had 8"),
        ({"cases": ("forgery",)}, "no cases of these kinds: refusal"),
    ],
)
def test_less_evidence_is_named_and_more_is_welcome(change, words):
    less = FULL.model_copy(update=change)
    (shortfall,) = shortfalls(FULL, less)
    assert words in shortfall
    assert list(shortfalls(less, FULL)) == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"checks": "api"}, "from strict to api"),
        ({"stall_failures_excused": True}, "from strict to fragile: it now fails under stalls"),
        ({"needs_zeros": True}, "from strict to fragile: it now needs zeros"),
    ],
)
def test_a_lower_grade_is_named_and_a_higher_one_is_welcome(change, words):
    lower = FULL.model_copy(update=change)
    assert words in lost_grade(FULL, lower)
    assert lost_grade(lower, FULL) is None and lost_grade(lower, lower) is None
    worse = lower.model_copy(update={"reset_failures_excused": True})
    assert "it now fails after a reset" in lost_grade(lower, worse)


def test_other_params_leave_the_baseline_unmatched(core, shared_workspace):
    (core / "gate.toml").write_text(CONFIG + "[params]\nPAUSE = [3]\n")
    done = check(core, shared_workspace, "--format", "json")
    outcomes = {d["design"]: d["outcome"] for d in json.loads(done.stdout)["designs"]}
    assert (done.returncode, outcomes) == (1, {"mini": "failed", "mini+PAUSE=3": "new"})
    done = check(core, shared_workspace, "--param", "PAUSE=3")
    assert (done.returncode, "nothing was compared" in done.stdout) == (2, True)


def test_a_point_that_left_the_sweep_is_missed(core, shared_workspace):
    path = core / "baseline.json"
    (entry,) = read_baseline(path).values()
    write_baseline({("mini", "ge"): entry, ("mini+PAUSE=2", "ge"): entry}, path)
    assert "mini+PAUSE=2 on ge: failed" in check(core, shared_workspace, status=1).stdout
    assert check(core, shared_workspace, "--update").returncode == 0
    assert read_baseline(path) == {("mini", "ge"): entry}


def test_another_target_compares_nothing(core, shared_workspace):
    edit(core / "baseline.json", '"ge"', '"xc7"')
    assert "nothing was compared" in check(core, shared_workspace, status=2).stdout


def test_a_baseline_of_format_1_opens_whole_and_names_the_step(core, shared_workspace):
    path = Path(shutil.copy(HERE / "baseline-format-1.json", core / "baseline.json"))
    stored = json.loads(path.read_text())["designs"]["mini"]["ge"]
    (entry,) = read_baseline(path).values()
    assert entry.model_dump(mode="json", include=set(stored)) == stored
    assert "run check with --update" in check(core, shared_workspace, status=2).stdout
    assert check(core, shared_workspace, "--update").returncode == 0
    assert check(core, shared_workspace).returncode == 0
