"""The folder that holds a user's results, cache and logs."""

from dataclasses import dataclass
from pathlib import Path

from cipherbench.db.store import Store
from cipherbench.harness.errors import InputError


@dataclass(frozen=True)
class Workspace:
    root: Path

    @property
    def store(self) -> Store:
        return Store(self.root / "results.db")

    @property
    def cache(self) -> Path:
        return self.root / "cache"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    def create(self) -> None:
        try:
            for folder in (self.cache, self.logs):
                folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"cannot create the workspace {self.root}: {error.strerror}. "
                "Choose another with --workspace"
            ) from None
