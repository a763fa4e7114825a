"""Gives Xeda a build of ours, as nearly as its settings allow, and times it."""

import json
import os
import sys
from pathlib import Path

from peer_build import NEXTPNR, YOSYS, ExportedBuild, Figures, WayTimes, value_of
from stopwatch import installed, timed

VERSION = "0.4.4"
_DESIGN, _SOURCE, _RUNS = "design.json", "sources.sv", "xeda_run"
_IS_PINNED = f"""
import sys
from importlib.metadata import version
sys.exit(version("xeda") != "{VERSION}" and "That environment must hold Xeda {VERSION}.")
"""
# Xeda's command line reuses synthesis at most. Its library can skip routing too.
_REUSE_ALL = f"""
import sys
from xeda.flow_runner import DefaultRunner
runner = DefaultRunner(
    "{_RUNS}", incremental=True, cached_dependencies=True, skip_if_previous_run_exists=True
)
sys.exit(not runner.run("nextpnr", "{_DESIGN}").succeeded)
"""


def install(venv: Path) -> None:
    timed(sys.executable, "-m", "venv", venv)
    timed(venv / "bin/python", "-m", "pip", "install", f"xeda=={VERSION}")


def check_version(venv: Path) -> None:
    timed(venv / "bin/python", "-c", _IS_PINNED)


def through_xeda(build: ExportedBuild, venv: Path, folder: Path) -> list[WayTimes]:
    tools = folder / "bin"
    tools.mkdir(parents=True)
    for program in (YOSYS, NEXTPNR):
        (tools / program.removeprefix("yowasp-")).symlink_to(installed(program))
    _write_design(build, folder)
    environment = {
        k: v for k, v in os.environ.items() if not k.startswith(("XEDA_", "YOWASP_MOUNT"))
    }
    environment["PATH"] = f"{tools}{os.pathsep}{os.environ['PATH']}"
    reuse = ["--incremental", "--cached-dependencies", "--xeda-run-dir", _RUNS]
    command = [str(venv / "bin/xeda"), "run", "nextpnr", _DESIGN, *reuse]
    cold = timed(*command, cwd=folder, env=environment)
    repeated = timed(*command, cwd=folder, env=environment)
    by_command = WayTimes(f"Xeda {VERSION}, command line", cold, repeated, _figures(folder))
    repeated = timed(venv / "bin/python", "-c", _REUSE_ALL, cwd=folder, env=environment)
    return [by_command, WayTimes(f"Xeda {VERSION}, from Python", None, repeated, _figures(folder))]


def _write_design(build: ExportedBuild, folder: Path) -> None:
    read, _, synth = build.script[:3]
    if (read[0], synth[0]) != ("read_slang", "synth_ecp5") or "-I" in read:
        sys.exit("Choose a SystemVerilog design that has no include files.")
    files = [word for word in read if (build.inputs / word).is_file()]
    # Xeda elaborates each file alone, so a package in another file would not be found.
    (folder / _SOURCE).write_bytes(b"\n".join((build.inputs / f).read_bytes() for f in files))
    # It has no setting for slang's options, and sets parameters once slang has resolved them.
    # The value of a macro is pasted into the command, and can carry both.
    options = [w for w in read[1:] if w not in (*files, "--best-effort-hierarchy")]
    synthesis = {
        "use_slang_plugin": False,
        "defines": {"PEER_SPEED": " ".join(["1", *options])},
        "synth_flags": synth[1 : synth.index("-top")],
        "flow3": False,
        # Like config.txt below, these are outputs that we do not spend time on either.
        "netlist_verilog": None,
        "netlist_src_attrs": False,
    }
    routing = {
        "fpga": {
            "vendor": "lattice",
            "family": "ecp5",
            "capacity": build.route[build.route.index("--package") - 1].removeprefix("--"),
            "package": value_of("--package", build.route),
            "speed": value_of("--speed", build.route),
        },
        "placer": value_of("--placer", build.route),
        "seed": int(value_of("--seed", build.route)),
        "timing_allow_fail": True,
        "textcfg": None,
        "yosys": synthesis,
    }
    design = {
        "name": build.top,
        "rtl": {"top": build.top, "sources": [_SOURCE]},
        "flows": {"nextpnr": routing},
    }
    (folder / _DESIGN).write_text(json.dumps(design, indent=1))


def _figures(folder: Path) -> Figures:
    # There is just one, or the library did not find the command line's run.
    (path,) = (folder / _RUNS).glob("*/nextpnr*/results.json")
    results = json.loads(path.read_bytes())
    return Figures(results["lut"], results["Fmax"])
