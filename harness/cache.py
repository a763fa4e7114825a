"""Files kept by the digest of what made them."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path


class Cache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: str, names: Iterable[str]) -> dict[str, bytes] | None:
        try:
            return {name: (self._folder / key / name).read_bytes() for name in names}
        except FileNotFoundError:
            return None

    def put(self, key: str, files: Mapping[str, bytes]) -> None:
        """An entry appears whole or not at all."""
        with self.scratch() as folder:
            for name, content in files.items():
                (folder / name).write_bytes(content)
            shutil.rmtree(self._folder / key, ignore_errors=True)
            # Another run may have just stored the same entry.
            with suppress(OSError):
                folder.rename(self._folder / key)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        folder = Path(tempfile.mkdtemp(prefix="scratch-", dir=self._folder)).absolute()
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
