"""What several test files need."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cipherbench.harness.progress import Progress
from cipherbench.harness.runner import Runner

ROOT = Path(__file__).parents[1]
TOY_CORES = ROOT / "tests" / "toy_cores"


def new_runner(workspace, time_limit=900):
    return Runner(workspace, Progress(), jobs=2, time_limit=time_limit)


def require(program):
    """Skips the test where the program is missing, except in CI, which must have it."""
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CIPHERBENCH_REQUIRE_TOOLS") else pytest.skip)(
            f"{program} is not installed"
        )


def cipherbench(*args, workspace, cores=TOY_CORES, **environment):
    """Runs the installed command, as a user would."""
    settings = {"CIPHERBENCH_WORKSPACE": str(workspace), "CIPHERBENCH_CORES": str(cores)}
    done = subprocess.run(
        [Path(sys.executable).with_name("cipherbench"), *map(str, args)],
        capture_output=True,
        text=True,
        env=os.environ | settings | environment,
        check=False,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
