"""The gate as a maintainer uses it, from a repository of their own."""

import json
import shlex
import shutil
from statistics import median

import pytest

from cipherbench.harness.backends.open_flow import OpenFlow
from cipherbench.harness.cli.selection import open_config
from cipherbench.harness.errors import InputError
from cipherbench.harness.gate.baseline import read_baseline
from in_process import command
from support import (
    ROOT,
    SMALL_ECP5_TABLE,
    TOY_CORES,
    cipherbench,
    commit_all,
    edit,
    fetch,
    git,
    serving,
    write,
)

CONFIG = f"""format = 1
cores = ["../rtl"]
designs = ["toy-8"]
targets = ["small"]
seeds = 1
{SMALL_ECP5_TABLE}"""


class Checkout:
    def __init__(self, folder, workspace):
        self.folder, self.workspace = folder, workspace
        self.config, self.baseline = folder / "ci" / "gate.toml", folder / "ci" / "baseline.json"

    def check(self, *options, run=command, status=None):
        words = "check", self.config, "--baseline", self.baseline, *options
        return run(*words, workspace=self.workspace, cores="", status=status)

    def findings(self, *options, run=command):
        done = self.check("--format", "json", *options, run=run)
        designs = json.loads(done.stdout)["designs"]
        found = [f for design in designs for f in design["findings"] if f["outcome"] != "passed"]
        return done.returncode, {(f["cause"], f["outcome"]): f for f in found}


@pytest.fixture(scope="module")
def repository(tmp_path_factory, shared_workspace):
    theirs = Checkout(tmp_path_factory.mktemp("their repository"), shared_workspace.root)
    shutil.copytree(TOY_CORES, theirs.folder / "rtl")
    write(theirs.config, CONFIG)
    theirs.check("--update", status=0)
    commit_all(theirs.folder)
    return theirs


@pytest.fixture
def clone(repository, tmp_path):
    git(tmp_path, "clone", repository.folder, "a clone")
    return Checkout(tmp_path / "a clone", repository.workspace)


def test_a_fresh_checkout_passes_and_an_update_changes_nothing(clone):
    reports = [clone.folder / "out" / name for name in ("gate.md", "gate.xml")]
    done = clone.check("--report", reports[0], "--report", reports[1])
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, "toy-8 on small: passed")
    assert "check: passed" in reports[0].read_text()
    assert 'failures="0"' in reports[1].read_text()
    before = clone.baseline.read_bytes()
    for options in ([], ["--fast"]):
        assert clone.check("--update", *options).returncode == 0
        assert clone.baseline.read_bytes() == before
    (entry,) = read_baseline(clone.baseline).values()
    assert (len(entry.clock.seeds_mhz), len(entry.area.rebuilds)) == (7, 4)
    assert entry.clock.rebuilt_mhz == pytest.approx(median(entry.clock.seeds_mhz.values()), rel=0.3)


def test_the_replay_of_a_failure_works_in_a_fresh_checkout(clone, monkeypatch):
    monkeypatch.chdir(clone.folder)
    edit(clone.folder / "rtl" / "toy_cipher.sv", "api.in_ready = !trailer_q &&", "api.in_ready =")
    message = clone.findings("--fast")[1]["verification", "failed"]["message"]
    replay = shlex.split(message.partition("Replay: cipherbench ")[2])
    assert replay[:4] == ["verify", "toy-8", "--config", "ci/gate.toml"]
    command(*replay, workspace=clone.workspace, cores="", status=1)
    assert (clone.folder / "failure.vcd").stat().st_size


def test_one_more_cycle_for_each_message(clone):
    cipher = clone.folder / "rtl" / "toy_cipher.sv"
    edit(cipher, "api.in_ready = !trailer_q &&", "api.in_ready = !trailer_q && !waits &&")
    edit(
        cipher,
        "  assign api.key_ready",
        """  logic waited_q, waits;
  assign waits = api.in_item.nonce && !waited_q;
  always_ff @(posedge clk_i) waited_q <= !rst_i && !trailer_q && (waited_q || api.in_valid);
  assign api.key_ready""",
    )
    status, found = clone.findings("--fast")
    assert status == 1
    assert found["cycles", "failed"]["message"] == "+1 for each message, to encrypt message"


def test_a_wrong_core_fails_and_is_not_recorded(clone):
    edit(clone.folder / "rtl" / "toy_cipher.sv", "{Bytes{key_q}}", "{Bytes{~key_q}}")
    status, found = clone.findings("--fast")
    assert (status, list(found)) == (1, [("verification", "failed")])
    before = clone.baseline.read_bytes()
    assert clone.check("--update", "--fast").returncode == 1
    assert clone.baseline.read_bytes() == before


def test_a_slower_clock_gets_more_seeds_and_shows_its_path(clone):
    content = json.loads(clone.baseline.read_text())
    clock = content["designs"]["toy-8"]["small"]["clock"]
    clock["seeds_mhz"] = {seed: 1.5 * mhz for seed, mhz in clock["seeds_mhz"].items()}
    clone.baseline.write_text(json.dumps(content))
    status, found = clone.findings()
    assert (status, list(found)) == (1, [("clock", "failed")])
    assert "-33.3% on 7 seeds" in found["clock", "failed"]["message"]
    assert "in the quickest of 5 builds" in found["clock", "failed"]["message"]
    assert "critical path" in found["clock", "failed"]["details"][0]
    assert clone.findings("--fast") == (0, {})


def test_a_budget(clone):
    clone.config.write_text(CONFIG + '[[gate]]\ndesign = "toy-*"\nmax_area = 50\n')
    status, found = clone.findings()
    assert status == 1
    assert "budget: at most 50" in found["area", "failed"]["message"]


def test_a_figure_of_one_file_reaches_every_command_and_the_site(clone, tmp_path, monkeypatch):
    (tmp_path / "cache").symlink_to(clone.workspace / "cache")
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests" / "made_up_figure"))
    monkeypatch.setenv("COLUMNS", "400")
    assert "bytes of state" in cipherbench("run", clone.config, workspace=tmp_path, cores="").stdout
    options = ["--target", "small", "--by", "state", "--relative", "--format", "json"]
    (row,) = json.loads(cipherbench("rank", *options, workspace=tmp_path).stdout)
    assert (row["state_bytes"], row["relative_state"]) == (row["ffs"] / 8, 1)
    with serving(tmp_path) as address:
        assert "bytes of state" in fetch(f"{address}/?target=small&by=state")
        assert json.loads(fetch(f"{address}/table.json"))[0]["state_bytes"] == row["state_bytes"]
    clone.check("--update", "--fast", run=cipherbench, status=0)
    edit(clone.baseline, f'"state_bytes": {row["state_bytes"]}', '"state_bytes": 1')
    assert list(clone.findings("--fast", run=cipherbench)[1]) == [("bytes of state", "failed")]


def test_a_design_that_is_gone_fails_and_a_new_one_is_reported(clone):
    edit(clone.folder / "rtl" / "designs.toml", "[designs.toy-8]", "[designs.toy-8b]")
    assert [(s, list(f)) for s, f in [clone.findings("--fast")]] == [(1, [("design", "failed")])]
    status, found = clone.findings("--fast", "--design", "toy-8b")
    assert (status, list(found)) == (2, [("design", "new"), ("design", "not comparable")])
    assert clone.check("--update", "--fast", "--design", "toy-8*").returncode == 0
    assert list(read_baseline(clone.baseline)) == [("toy-8b", "small")]
    assert "the baseline has no clock" in clone.check("--design", "toy-8b", status=2).stdout


def test_a_design_goes_missing_from_a_config_that_names_none(clone):
    clone.config.write_text('cores = ["../rtl/mixer"]\ntargets = ["ge"]')
    clone.baseline.write_text(clone.baseline.read_text().replace('"small"', '"ge"'))
    status, found = clone.findings("--fast")
    assert (status, set(found)) == (1, {("design", "failed"), ("design", "new")})
    assert "no design matches it" in found["design", "failed"]["message"]


def test_an_unreadable_description_gives_no_report(clone):
    edit(clone.folder / "rtl" / "mixer" / "designs.toml", "format = 1", "format = ")
    assert clone.check("--format", "json", status=2).stdout == ""


def test_a_seed_that_never_routes_gets_others(clone, monkeypatch):
    routed = OpenFlow.clock

    async def clock(flow, recipe, seed):
        return None if seed == 1 else await routed(flow, recipe, seed)

    monkeypatch.setattr(OpenFlow, "clock", clock)
    # Another name, so that no whole result is found in the cache.
    edit(clone.folder / "rtl" / "designs.toml", "[designs.toy-8]", "[designs.unlucky]")
    edit(clone.baseline, '"toy-8"', '"unlucky"')
    report = clone.check("--design", "unlucky", status=0).stdout
    assert report.startswith("unlucky on small: passed") and "on 6 seeds" in report


@pytest.mark.parametrize("old", ['"yosys": "', '"options": "'])
def test_other_tools_or_options_never_blame_the_commit(clone, old):
    edit(clone.baseline, old, old + "9")
    edit(clone.baseline, '"ffs": ', '"ffs": 1')
    status, found = clone.findings()
    assert (status, list(found)) == (2, [("design", "not comparable")])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: text.replace("\n", "\n<<<<<<< HEAD\n", 1), r"json:2: a merge-conflict"),
        (lambda text: text.replace('baseline": 2', 'baseline": 3'), "has format 3"),
        (lambda text: text.replace('"ffs"', '"ffs": 1, "ffs"'), "'ffs' stands twice"),
        (lambda text: text.replace('"dsps": 0', '"dsps": -1'), r"toy-8\.small\.area\.dsps"),
        (lambda text: '{"cipherbench_baseline": 1, "designs": {}}', "designs"),
        (lambda text: "[]", "is not a baseline"),
    ],
)
def test_a_damaged_baseline_is_refused(repository, tmp_path, spoil, message):
    path = tmp_path / "baseline.json"
    path.write_text(spoil(repository.baseline.read_text()))
    with pytest.raises(InputError, match=message):
        read_baseline(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_baseline_saved_on_windows_is_the_same(repository, tmp_path, encoding):
    path = tmp_path / "baseline.json"
    path.write_text(repository.baseline.read_text(), encoding, newline="\r\n")
    assert read_baseline(path) == read_baseline(repository.baseline)


@pytest.mark.parametrize(
    ("config", "options", "message"),
    [
        (CONFIG, "--baseline missing.json", "missing.json does not exist"),
        (CONFIG, "--design tyo-8", "no design matches 'tyo-8'"),
        (CONFIG, "--report out.pdf", "must end in"),
        (CONFIG.replace("../rtl", "rtl"), "", "no folder that holds one"),
        (CONFIG + '[[gate]]\ndesign = "tyo-8"\nmax_area = 5', "", "rule matches 'tyo-8'"),
        (CONFIG + "[[gate]]\nmin_mhz = 5", "--target xc7", "has no clock to hold to a budget"),
        (CONFIG + "[search]\nbudget = 4", "", "remove [search]"),
    ],
)
def test_bad_input_is_never_a_pass(clone, config, options, message):
    clone.config.write_text(config)
    done = clone.check(*options.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_config_with_cores_and_no_designs_means_its_own(tmp_path):
    shutil.copytree(TOY_CORES / "mixer", tmp_path / "rtl")
    (tmp_path / "gate.toml").write_text("cores = ['rtl\\designs.toml']")
    config, *_ = open_config(tmp_path / "gate.toml", None, None, None, None, False)
    assert config.designs == ("mixer-plain", "mixer-deep", "mixer-ram")
