"""The installed command, as a user runs it."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from cipherbench.db.figures.rows import Row
from in_process import command
from processes import run_script
from support import ROOT, TOY_CORES, cipherbench, copy_toys, edit, fetch, serving

CONTRACT_KEYS = """design algorithm cipher kind interface target rank verified area area_unit luts
    ffs brams dsps seeds fmax_mhz fmax_min_mhz fmax_max_mhz bits_per_cycle throughput_mbps tpa
    latency_cycles latency_ns"""


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "a work space"


def rows(*args, workspace):
    done = command("rank", "--format", "json", *args, workspace=workspace, status=0)
    return json.loads(done.stdout)


def test_from_rtl_to_the_web_page_and_on_to_another_machine(workspace, tmp_path):
    done = cipherbench("run", "--design", "toy-8", workspace=workspace, status=0)
    assert re.search(r"^1  toy-8 ", done.stdout, re.MULTILINE)
    assert "cipherbench serve --workspace" in done.stderr

    (row,) = rows(workspace=workspace)
    assert set(CONTRACT_KEYS.split()) <= set(row)
    assert (row["rank"], row["verified"], row["bits_per_cycle"]) == (1, "netlist", 8)
    assert row["tpa"] == pytest.approx(8 * row["fmax_mhz"] / row["luts"])
    with serving(workspace) as address:
        page, plot, log = (fetch(address + path) for path in ("/", "/plot.svg", "/result/1/logs/0"))
    assert "toy-8" in page
    assert f">{row['fmax_mhz']:.1f}<" in page
    assert "toy-8" in plot
    assert "Yosys" in log

    shown = command("show", "toy-8", workspace=workspace).stdout
    for part in ("lwc_post_processor", "Critical path", "Cycles", "yosys 0.", "commit"):
        assert part in shown
    assert all(Path(log).is_file() for log in re.findall(r"  (/.*\.log)$", shown, re.MULTILINE))

    again = cipherbench("run", "--design", "toy-8", workspace=workspace)
    assert (again.stdout, "..." in again.stderr) == (done.stdout, False)

    bundle, elsewhere = tmp_path / "it's a $bundle; x", tmp_path / "elsewhere"
    assert command("export", bundle, "--sources", workspace=workspace).returncode == 0
    for new in (1, 0):
        assert f"Stored {new} new" in command("import", bundle, workspace=elsewhere).stdout
    marked = {"origin": "imported", "not_reproduced": True}
    assert rows(workspace=elsewhere) == [row | marked]
    cipherbench("reproduce", "toy-8", "--target", "ecp5", workspace=elsewhere, status=0)
    assert rows(workspace=elsewhere) == [row]

    figures = json.loads(run_script(bundle / "ecp5" / "toy-8" / "run.sh", tmp_path).stdout)
    assert [figures[key] for key in ("area", "ffs", "fmax_mhz")] == [
        row[key] for key in ("area", "ffs", "fmax_mhz")
    ]


def test_reproduce_and_the_script_notice_another_figure(workspace, tmp_path):
    command("run", "--design", "mixer-plain", "--target", "ge", workspace=workspace)
    bundle = tmp_path / "bundle"
    command("export", bundle, "--sources", workspace=workspace)
    script = bundle / "ge" / "mixer-plain" / "run.sh"
    assert run_script(script, tmp_path).returncode == 0
    edit(script.parent / "inputs" / "stored.json", '"ffs": 34', '"ffs": 33')
    assert run_script(script, tmp_path).returncode == 1

    content = json.loads((bundle / "results.json").read_text())
    content["results"][0]["area"]["ffs"] = 33
    (tmp_path / "wrong.json").write_text(json.dumps(content))
    command("import", tmp_path / "wrong.json", workspace=tmp_path / "other")
    done = command("reproduce", "mixer-plain", "--target", "ge", workspace=tmp_path / "other")
    assert done.returncode == 1
    assert "area (ffs): stored 33, now 34" in done.stdout


def test_a_part_of_the_results_is_exported_shown_and_imported(workspace, tmp_path):
    bundle, choice = tmp_path / "part.json", ["--design", "llama-it*", "--target", "xc7"]
    assert command("export", bundle, "--reference", *choice, workspace=workspace).returncode == 0
    shown = json.loads(command("import", bundle, "--show", workspace=workspace).stdout)
    assert [(row["design"], row["target"]) for row in shown["results"]] == [("llama-iter", "xc7")]
    renamed = command("import", bundle, "--target", "mine", workspace=workspace)
    assert (renamed.returncode, "for a folder of vendor reports" in renamed.stderr) == (2, True)
    assert not workspace.exists()
    assert "Stored 1 new result of 1" in command("import", bundle, workspace=workspace).stdout

    (workspace / "cores").mkdir()
    (workspace / "cores" / "broken.toml").write_text("[")
    done = command("show", "llama-iter", workspace=workspace)
    assert (done.returncode, "llama-iter on xc7" in done.stdout) == (2, True)


def test_the_manual_lists_a_row_s_keys_and_shows_only_the_public_function():
    pages = {path.name: path.read_text() for path in (ROOT / "docs").glob("*.md")}
    keys = re.search(r"(?m)^    design algorithm .*\n(    .*\n)+", pages["commands.md"])[0]
    assert sorted(keys.split()) == sorted(Row._fields)
    imports = re.findall(r"(?:from|import) cipherbench\..*", "".join(pages.values()))
    assert set(imports) == {"from cipherbench.harness.frames import load_results"}


def test_a_sweep_verifies_a_design_for_each_value(workspace):
    sweep = ["--design", "mixer-deep", "--target", "ge", "--param", "ROUNDS=5,6"]
    done = command("run", *sweep, workspace=workspace, status=1)
    assert "FAILED mixer-deep+ROUNDS=5 on ge: the RTL fails verification" in done.stderr
    ranked = rows("--target", "ge", "--kind", "block", workspace=workspace)
    assert [row["design"] for row in ranked] == ["mixer-deep+ROUNDS=6"]


def test_a_terminal_without_unicode_still_gets_a_ranking(workspace):
    words = "rank", "--reference", "--all"
    done = cipherbench(*words, workspace=workspace, status=0, PYTHONIOENCODING="ascii")
    assert "llama-iter" in done.stdout


def test_list(workspace):
    designs = json.loads(command("list", "--json", workspace=workspace).stdout)
    gcm = next(design for design in designs if design["design"] == "aes128-gcm-iter")
    assert [gcm[key] for key in ("algorithm", "cipher", "kind", "interface", "width")] == [
        *("aes128-gcm", "AES-GCM", "aead", "lwc", 32)
    ]


def test_verify_counts_records(workspace, tmp_path):
    good = (TOY_CORES / "toy.txt").read_text()
    wrong, beyond = good.replace("CT = 0F", "CT = 1F"), good.replace("Key = ", "Key = 00")
    (tmp_path / "kat").write_text(good + good + wrong + beyond)
    done = command("verify", "toy-32", "--kat", tmp_path / "kat", "--json", workspace=workspace)
    (counts,) = json.loads(done.stdout)
    assert (done.returncode, counts["passed"], counts["failed"], counts["skipped"]) == (1, 2, 1, 1)
    assert "record-at-line-13" in done.stderr

    (tmp_path / "kat").write_text(beyond)
    done = command("verify", "toy-32", "--kat", tmp_path / "kat", workspace=workspace, status=2)
    assert "none of the 1 records" in done.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("run --design lama-iter", "Did you mean 'llama-iter'?"),
        ("run --target epc5", "Did you mean 'ecp5'?"),
        ("run missing.toml", "cannot read missing.toml"),
        ("run --param UNROLL=two", "--param takes a name and whole numbers"),
        ("run --design mixer-deep --param rounds=1", "Did you mean 'ROUNDS'?"),
        ("verify aes128-gcm-itr", "Did you mean 'aes128-gcm-iter'?"),
        ("rank --target xc8", "Did you mean 'xc7'?"),
        ("rank --by speed", "'speed' is not one of"),
        ("rank --min-area 9 --max-area 2", "--min-area: 9 is above the maximum, 2"),
        ("rank --max-throughput nan", "--max-throughput: Input should be a finite number"),
        ("rank --reference --baseline aes", "--baseline: 'aes' has no rank"),
        ("plot -o out.png", "must end in .svg or .pdf"),
        ("plot -o out.svg", "there is nothing for the plot"),
        ("site nowhere", "there are no results"),
        ("show llama-iter", "llama-iter has no result"),
        ("export out.json", "there are no results to export"),
        ("export out.json --reference --design lama-iter", "Did you mean 'llama-iter'?"),
        ("import nowhere", "nowhere does not exist"),
        ("import \x1b[2Jnowhere", "error:  [2Jnowhere does not exist"),
    ],
)
def test_bad_usage(workspace, args, message):
    done = command(*args.split(), workspace=workspace)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "status", "message"),
    [
        ("toy.sv", "cipher ();", "cipher ()", 1, r"my cores/toy\.sv:24: ERROR: expected ';'"),
        ("toy.core", "[toy_cipher", "[[toy_cipher", 2, r"my cores/toy\.core: "),
        ("toy.core", "toy.sv", "gone.sv", 2, r"cannot read .*my cores/gone\.sv"),
        ("toy.core", "  W: {", "  WIDTH: {", 2, r"my cores/toy\.core: .*W"),
        ("model.py", "AEAD, ODD", "import nothing\nAEAD, ODD", 2, r"model\.py does not load"),
        ("model.py", "return masked", "masked", 2, r"returned NoneType, and must return bytes"),
        (
            "toy.core",
            "[cipherbench:test:api]",
            "[cipherbench:test:none]",
            2,
            r"(?s)dependency.*test_none",
        ),
        ("designs.toml", '"toy.txt"', '"gone.txt"', 2, r"cannot read .*gone\.txt"),
        ("toy.txt", "CT = 0F", "CT = 1F", 2, r"toy\.txt:1: the model gives another answer"),
    ],
)
def test_one_broken_design_does_not_stop_another(
    tmp_path, shared_workspace, file, old, new, status, message
):
    cores, workspace = copy_toys(tmp_path / "my cores", (file, old, new)), tmp_path / "ws"
    shared_workspace.create()
    workspace.mkdir()
    (workspace / "cache").symlink_to(shared_workspace.cache)
    both = ["--design", "toy-32", "--design", "mixer-plain", "--target", "ge"]
    done = command("run", *both, workspace=workspace, cores=cores, status=status)
    assert re.search(message, done.stderr), done.stderr
    with closing(sqlite3.connect(workspace / "results.db")) as database:
        measured = database.execute("SELECT design FROM results WHERE area NOT NULL").fetchall()
    assert measured == [("mixer-plain",)]


def test_doctor_names_a_missing_compiler(workspace):
    done = cipherbench("doctor", workspace=workspace, status=0)
    assert Path(re.search(r"ship are in (.*)", done.stdout)[1], "api", "api.core").is_file()
    done = cipherbench("doctor", workspace=workspace, CXX="no-such-compiler", status=2)
    assert "apt install g++" in done.stdout


def test_help_loads_nothing_heavy():
    code = "import sys, cipherbench.harness.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "pydantic", "flask", "fusesoc", "matplotlib"} & set(loaded)
