"""A user's clone of a public repository: where it is from, its commit, and any edits to it."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cipherbench.db.records import REPOSITORY_PATTERN
from cipherbench.flows.hdl.reader import LANGUAGES
from cipherbench.harness.designs.commit import committed, differences_from_commit, git
from cipherbench.harness.errors import InputError

# As https://user:token@host/path, ssh://git@host:22/path, or git@host:path.
_REMOTE = re.compile(
    r"(?:(?:https?|ssh|git)://(?:.*@)?(?P<host>[^/:@]+)(?::\d+)?/|[^/:@]+@(?P<short>[^/:@]+):/?)"
    r"(?P<path>[^?#]+?)(?:\.git)?/*(?:[?#].*)?"
)


def public_address(remote: str) -> str | None:
    """A remote's URL as https://HOST/PATH, with no user or password. None for a local path."""
    found = _REMOTE.fullmatch(remote.strip())
    address = found and f"https://{(found['host'] or found['short']).lower()}/{found['path']}"
    return address if address and re.fullmatch(REPOSITORY_PATTERN, address) else None


@dataclass(frozen=True)
class Clone:
    root: Path
    repository: str
    commit: str

    @classmethod
    def at(cls, folder: Path) -> Self:
        answer = git(folder, "rev-parse", "--show-toplevel", "HEAD")
        if answer is None:
            raise InputError(f"{folder} is not a git clone with a commit, or git is not installed")
        top, commit = answer.rsplit("\n", 1)
        root = Path(top).resolve()
        if root != folder.resolve():
            raise InputError(f"{folder} lies inside the clone {root}. Give --from that folder")
        # The URL may hold a password, so no message repeats it.
        repository = public_address(git(root, "config", "--get", "remote.origin.url") or "")
        if repository is None:
            raise InputError(
                f"the remote `origin` of {folder} is not a public address. In that clone, run: "
                "git remote set-url origin https://HOST/OWNER/NAME"
            )
        return cls(root, repository, commit)

    def is_of(self, repository: str) -> bool:
        return self.repository.lower() == repository.lower()

    def refuse_edits(self, files: Iterable[Path]) -> None:
        """Raises unless each of the files is the clone's own, and is as the commit has it.

        No source of the commit may be missing.
        """
        paths = sorted({file.resolve() for file in files})
        if outside := next((path for path in paths if not path.is_relative_to(self.root)), None):
            raise InputError(f"the core needs {outside}, which is outside the clone {self.root}")
        # Where no list names the sources, a deleted file changes which are chosen.
        sources = (path for path in committed(self.root) if path.suffix.lower() in LANGUAGES)
        deleted = [path for path in sources if not os.path.lexists(path)]
        if edited := deleted or differences_from_commit(self.root, paths):
            raise InputError(
                f"{edited[0]} is not as commit {self.commit:.12} has it, and a public core is "
                "measured as published. Undo the edit, or take a fresh clone"
            )
