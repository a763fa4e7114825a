"""Finds files in a user's project, which may also hold a workspace and cipherbench itself."""

import fnmatch
import os
from itertools import chain
from pathlib import Path


def project_files(root: Path, pattern: str) -> list[Path]:
    found: list[Path] = []
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if not is_foreign(Path(folder, name))]
        found += (Path(folder, name) for name in fnmatch.filter(names, pattern))
    return sorted(found)


def is_foreign(folder: Path) -> bool:
    """It is hidden, a workspace, a Python environment, or an exported copy of sources."""
    is_environment = folder.name == "site-packages" or os.path.isfile(folder / "pyvenv.cfg")  # noqa: PTH113
    is_ours = is_workspace(folder) or _is_replica(folder)
    return folder.name.startswith(".") or is_environment or is_ours


def _is_replica(folder: Path) -> bool:
    """`export --sources` wrote it for a result, or the script in such a folder built in it."""
    signs = "stored.json", "lib/cipherbench/__init__.py"
    places = folder, folder / "inputs"
    return any(all(os.path.isfile(place / sign) for sign in signs) for place in places)  # noqa: PTH113


def is_workspace(folder: Path) -> bool:
    """It has cache/ and logs/, as a user's own folder may, and something that we put there."""
    if not all(os.path.isdir(folder / name) for name in ("cache", "logs")):  # noqa: PTH112
        return False
    added = (path for path in folder.glob("cores/*.toml") if path.name != "designs.toml")
    signs = map(folder.glob, ("results.db", "cache/*/.checksums", "cores/*.link"))
    return any(chain(added, *signs))
