"""A run that is killed, starved of disk or shares its workspace loses nothing."""

import asyncio
import os
import random
import shlex
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from itertools import cycle

import pytest

import made_up
from cipherbench.flows.errors import FlowError
from cipherbench.flows.steps.execute import KilledError, StoppedError, execution_of
from cipherbench.flows.steps.step import Step
from cipherbench.flows.steps.tools import NativeTool
from cipherbench.harness.config import Config
from cipherbench.harness.measuring.campaign import requests_of, run_campaign
from cipherbench.harness.running.machines import MachineLostError, ThisMachine
from cipherbench.harness.workspace import Workspace
from in_process import command
from processes import endless_yosys, eventually, figures, start_cipherbench, tools_in
from support import cipherbench, environment_of, fetch, new_runner, program, serving

RUN = ("run", "--design", "mixer-plain", "--design", "mixer-deep", "--target", "ge", "--jobs", "2")
NATIVE = ("run", "--design", "mixer-plain", "--target", "xc7", "--native")
STEPS = 12


def begun(progress):
    return [line.removesuffix(" ...") for line in progress.splitlines() if line.endswith(" ...")]


def finished(progress):
    ends = (line.partition(" (")[0] for line in progress.splitlines())
    return [line.rpartition(": ")[0] for line in ends if line.endswith(" s")]


def integrity(workspace):
    with closing(sqlite3.connect(workspace / "results.db")) as database:
        return database.execute("PRAGMA integrity_check").fetchone()[0]


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("undisturbed")
    done = cipherbench(*RUN, workspace=workspace)
    assert (done.returncode, len(finished(done.stderr))) == (0, STEPS)
    assert len(figures(workspace)) == 2
    return figures(workspace)


def test_a_run_that_is_killed_at_every_step_is_resumed(undisturbed, started, tmp_path):
    """In turn just after a step has begun, and just after one has ended, until all are built."""
    chance, built = random.Random(0), []
    for has_come in cycle([begun, finished]):
        run, progress = start_cipherbench(started, *RUN, workspace=tmp_path), ""
        while not has_come(progress) and (line := run.stderr.readline()):
            progress += line
        if not has_come(progress):
            break
        time.sleep(chance.uniform(0, 0.03))
        run.kill()
        progress += run.stderr.read()
        eventually(lambda: not tools_in(tmp_path))
        assert set(figures(tmp_path)) <= set(undisturbed)
        assert integrity(tmp_path) == "ok"
        assert not set(built) & set(begun(progress))
        built += finished(progress)
    assert (run.wait(), figures(tmp_path)) == (0, undisturbed), progress
    # A kill can fall between a step's end and its report.
    assert STEPS // 2 <= len(built) <= STEPS


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_tool_outlives_its_run(ending, started, tmp_path):
    run = start_cipherbench(started, *NATIVE, workspace=tmp_path, **endless_yosys(tmp_path))
    eventually(lambda: tools_in(tmp_path, "9876"))
    run.send_signal(ending)
    assert "Traceback" not in run.communicate()[1]
    assert run.returncode == (-ending if ending == signal.SIGKILL else 130)
    eventually(lambda: not tools_in(tmp_path))
    assert figures(tmp_path) == []

    left = len(list(tmp_path.glob("cache/claim-*")))
    assert left == (ending == signal.SIGKILL)
    command("clean", workspace=tmp_path)
    assert not list(tmp_path.glob("cache/claim-*"))


def test_a_killed_tool_runs_again_alone_and_is_never_the_designs_failure(started, tmp_path):
    run = start_cipherbench(started, *NATIVE, workspace=tmp_path, **endless_yosys(tmp_path))
    killed = set()
    for _ in range(2):
        eventually(lambda: tools_in(tmp_path, "9876"))
        (tool,) = eventually(lambda: set(tools_in(tmp_path, "bin/yosys")) - killed)
        os.kill(tool, signal.SIGKILL)
        killed.add(tool)
        eventually(lambda tool=tool: tool not in tools_in(tmp_path))
    progress = run.communicate()[1]
    assert progress.count("It will run again, on its own") == 1
    assert "UNFINISHED mixer-plain on xc7: synthesise: yosys was killed" in progress
    assert (run.returncode, figures(tmp_path), tools_in(tmp_path)) == (1, [], [])


@pytest.mark.parametrize(
    ("fault", "runs"),
    [
        (KilledError("killed"), 2),
        (MachineLostError("lost"), 3),
    ],
    ids=["a recipe of the search is killed", "a step keeps losing its worker"],
)
def test_a_stopped_synthesis_gives_no_result(fault, runs, catalogue, tmp_path, monkeypatch, capsys):
    execute, stopped = ThisMachine.execute, []

    async def stopping(machine, step, *rest):
        if step.name == "synthesise" and stopped[:1] in ([], [step]):
            stopped.append(step)
            raise fault
        return await execute(machine, step, *rest)

    monkeypatch.setattr(ThisMachine, "execute", stopping)
    config, kept = Config(designs=["mixer-plain"], targets=["ge"], search={"budget": 2}), []
    runner = new_runner(Workspace(tmp_path))
    outcome = run_campaign(requests_of(config, catalogue), runner, kept.append)
    assert (outcome.exit_status, kept, len(stopped)) == (1, [], runs)
    assert "UNFINISHED mixer-plain on ge: synthesise" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("script", "kind"),
    [
        ("sh -c 'kill -9 $$'; exit $?", KilledError),
        ("exit 143", StoppedError),
        ("exit 1", FlowError),
    ],
)
def test_a_signal_is_recognised_behind_a_shell_script(script, kind, tmp_path):
    step = Step("wrapped", NativeTool("sh"), ("-c", script), {}, ())
    assert type(asyncio.run(execution_of(step, tmp_path, 60)).outcome) is kind


def test_a_time_out_is_neither_stored_nor_cached(tmp_path):
    config = tmp_path / "hasty.toml"
    config.write_text('designs = ["mixer-plain"]\ntargets = ["ge"]\ntime_limit = 0.001\n')
    done = command("run", config, workspace=tmp_path)
    assert "UNFINISHED mixer-plain on ge: elaborate: yosys was stopped after" in done.stderr
    assert (done.returncode, figures(tmp_path)) == (1, [])
    config.write_text('designs = ["mixer-plain"]\ntargets = ["ge"]\n')
    assert command("run", config, workspace=tmp_path).returncode == 0


def test_damaged_cache_entries_are_built_again(undisturbed, tmp_path):
    command(*RUN, workspace=tmp_path)
    spoilers = [
        lambda file: file.write_bytes(file.read_bytes().replace(b"1", b"2", 1)),
        lambda file: file.write_bytes(file.read_bytes()[:-9]),
        lambda file: file.unlink(),
    ]
    for index, file in enumerate(sorted(tmp_path.glob("cache/*/[a-z]*"))):
        spoilers[index % 3](file)
    with (tmp_path / "cache" / "costs.jsonl").open("ab") as costs:
        costs.write(b'\xff\x00["cut short", 1.\n[1, 2, 3, "a", [], 1e999]\n[1, 2, 3, NaN, 0, -5]\n')
    done = command(*RUN, workspace=tmp_path)
    assert done.stderr.count("is damaged, and will be built again") == STEPS + 2
    assert (done.returncode, figures(tmp_path)) == (0, undisturbed)


@pytest.mark.parametrize("kibibytes", [16, 100, 1300])
def test_a_full_disk_ends_the_run_cleanly(kibibytes, undisturbed, tmp_path):
    small, kept = tmp_path / "small", tmp_path / "kept"
    small.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", f"size={kibibytes}k", "none", str(small)]
    if subprocess.run(["unshare", "-rm", *mount], capture_output=True, check=False).returncode:
        pytest.skip("this system lets a user mount no small disk")
    run = [str(program("cipherbench")), *RUN]
    script = f"{shlex.join(mount)}; {shlex.join(run)}; status=$?; cp -a small kept; exit $status"
    done = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script],
        cwd=tmp_path,
        env=environment_of(small),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 2, done.stderr
    assert "Make room" in done.stderr.splitlines()[-1]
    assert set(figures(kept)) <= set(undisturbed)
    assert integrity(kept) == "ok"
    assert (command(*RUN, workspace=kept).returncode, figures(kept)) == (0, undisturbed)


def test_two_runs_and_the_site_share_a_workspace(undisturbed, started, tmp_path):
    with serving(tmp_path) as site:
        runs = [start_cipherbench(started, *RUN, workspace=tmp_path) for _ in range(2)]
        while any(run.poll() is None for run in runs):
            fetch(f"{site}/table")
            time.sleep(0.2)
        assert "mixer-deep" in fetch(f"{site}/table")
    built = [step for run in runs for step in begun(run.stderr.read())]
    assert (len(built), len(set(built))) == (STEPS, STEPS)
    assert ([run.returncode for run in runs], figures(tmp_path)) == ([0, 0], undisturbed)


def test_a_write_that_was_cut_off_does_not_stop_a_reader(tmp_path):
    store = Workspace(tmp_path).store
    store.add(made_up.result("kept"))
    dying = (
        "import os, sqlite3, sys; database = sqlite3.connect(sys.argv[1]);"
        "database.execute('PRAGMA cache_size = 1');"
        "database.execute('UPDATE summaries SET summary = randomblob(5000000)'); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", dying, store.path], check=False)
    assert (tmp_path / "results.db-journal").stat().st_size
    assert [summary.design for summary in store.summaries()] == ["kept"]
    assert integrity(tmp_path) == "ok"


def test_a_run_that_is_killed_while_it_stores_leaves_no_half_result(undisturbed, tmp_path):
    dying = (
        "import os; from cipherbench.db.storage import store;"
        "from cipherbench.harness.cli import main;"
        "store.summary_text = lambda _: os.kill(os.getpid(), 9); main.main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", dying, *RUN], env=environment_of(tmp_path), check=False
    )
    assert (done.returncode, figures(tmp_path), integrity(tmp_path)) == (-9, [], "ok")
    assert (command(*RUN, workspace=tmp_path).returncode, figures(tmp_path)) == (0, undisturbed)
