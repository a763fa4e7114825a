"""For tests that start runs in the background, and look at what those leave behind."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from cipherbench.harness.workspace import Workspace
from support import environment_of, program

PATIENCE_SECONDS = 300


def start_cipherbench(started, *args, workspace, **environment):
    return started(
        [program("cipherbench"), *args],
        env=environment_of(workspace, **environment),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )


def end(process):
    with process:
        process.kill()


def eventually(find):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def tools_in(folder, word=""):
    """The ids of the processes that work below the folder, with that word in their command."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            below = folder in (process / "cwd").readlink().parents
            if below and word.encode() in (process / "cmdline").read_bytes():
                found.append(int(process.name))
    return found


def endless_yosys(folder):
    """A PATH whose Yosys, for `--native`, starts a program of its own and never ends."""
    tool = folder / "bin" / "yosys"
    tool.parent.mkdir()
    tool.write_text('#!/bin/sh\ncase "$1" in -V|--version) echo 1;; *) sleep 9876 & wait;; esac\n')
    tool.chmod(0o755)
    return {"PATH": f"{tool.parent}{os.pathsep}{os.environ['PATH']}"}


def figures(workspace):
    """All that is stored, but for when."""
    results = Workspace(workspace).store.history()
    return sorted(result.model_dump_json(exclude={"created"}) for result in results)
