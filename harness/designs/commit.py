"""Finds the commit that a design's sources come from."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from cipherbench.harness.designs.model_permission import PACKAGED_CORES
from cipherbench.harness.project_files import is_workspace

# setup.py writes this into a wheel, which has no repository around it.
_BUILT_FROM = Path(__file__).with_name("COMMIT")
_EMPTY = "CIPHERBENCH_EMPTY"


def commit_of(description: Path, files: Sequence[Path]) -> tuple[str | None, bool]:
    """The commit, and whether the files differ from it."""
    shipped = description.is_relative_to(PACKAGED_CORES)
    if shipped and _BUILT_FROM.exists():
        commit, _, state = _BUILT_FROM.read_text().strip().partition(" ")
        return commit, bool(state)
    own = [file for file in files if not file.is_relative_to(PACKAGED_CORES)]
    folder = own[-1].parent if own and not shipped else description.parent
    answer = git(folder, "rev-parse", "--show-toplevel", "HEAD")
    if answer is None:
        return None, False
    root, commit = answer.rsplit("\n", 1)
    # A description in a workspace is no part of the repository, even if that is around it.
    in_workspace = is_workspace(description.parent.parent) and not shipped
    paths = [*files] if in_workspace else [description, *files]
    # Nor are the files of a cipherbench that is installed there.
    paths = [path.resolve() for path in paths if "site-packages" not in path.parts]
    ours = [path for path in paths if path.is_relative_to(root)]
    if not ours:
        return None, False
    status = ["status", "--porcelain", "--ignored", "--ignore-submodules", "--", *map(str, ours)]
    return commit, bool(git(Path(root), *_without_filters(Path(root)), *status))


def committed(root: Path, commit: str = "HEAD") -> dict[Path, list[str]]:
    """Each path of the commit, with its kind and its hash. No `git replace` is followed."""
    listed = git(root, "--no-replace-objects", "ls-tree", "-r", "-z", commit) or ""
    entries = (line.partition("\t") for line in listed.split("\0") if line)
    return {root / name: head.split()[1:] for head, _, name in entries}


def differences_from_commit(root: Path, files: Sequence[Path], commit: str = "HEAD") -> list[Path]:
    """Those of the files that the commit lacks, or has with other content.

    The content is compared, since an index can be told to overlook a file.
    """
    known = committed(root, commit)
    different = []
    for folder in (path for path, (kind, _) in known.items() if kind == "commit"):
        if inside := [file for file in files if file.is_relative_to(folder)]:
            different += differences_from_commit(folder, inside, known[folder][1])
            files = [file for file in files if file not in inside]
    for file in files:
        # A checkout may have changed its line endings, or may have them as they were committed.
        ways: list[list[str]] = [["--no-filters"], []]
        hashes = (git(root, *_without_filters(root), "hash-object", *w, str(file)) for w in ways)
        if file not in known or known[file][1] not in hashes:
            different.append(file)
    return different


def _without_filters(root: Path) -> list[str]:
    """To compare a file, git would run the filter that the repository's config names."""
    keys = (git(root, "config", "--name-only", "--get-regexp", r"^filter\.") or "").splitlines()
    return [f"--config-env={key}={_EMPTY}" for key in keys]


def git(folder: Path, *args: str) -> str | None:
    # The repository's own config must not start a file monitor, nor fetch what it lacks.
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=", *args]
    environment = os.environ | {_EMPTY: "", "GIT_ALLOW_PROTOCOL": ""}
    try:
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, check=False
        )
    except OSError:
        return None
    return None if done.returncode else os.fsdecode(done.stdout).strip()
