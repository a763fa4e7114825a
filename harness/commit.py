"""Finds the commit that a design's sources come from."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from cipherbench.harness.catalogue import PACKAGED_CORES

# setup.py writes this into a wheel, which has no repository around it.
_BUILT_FROM = Path(__file__).with_name("COMMIT")


def commit_of(description: Path, files: Sequence[Path]) -> tuple[str | None, bool]:
    """The commit, and whether the files differ from it."""
    if description.is_relative_to(PACKAGED_CORES) and _BUILT_FROM.exists():
        commit, _, state = _BUILT_FROM.read_text().strip().partition(" ")
        return commit, bool(state)
    answer = _git(description.parent, "rev-parse", "--show-toplevel", "HEAD")
    if answer is None:
        return None, False
    root, commit = answer.rsplit("\n", 1)
    ours = [str(file) for file in (description, *files) if file.is_relative_to(root)]
    return commit, bool(_git(Path(root), "status", "--porcelain", "--ignored", "--", *ours))


def _git(folder: Path, *args: str) -> str | None:
    # The repository's own config must not start a file monitor.
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=", *args]
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    except OSError:
        return None
    return None if done.returncode else done.stdout.strip()
