"""Writes the site as files, by following its links from the front page."""

import hashlib
import re
import tempfile
from collections import deque
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from cipherbench.web.app import create_app
from cipherbench.web.links import FILE_OF_URL
from cipherbench.web.source import Source

MANIFEST = ".cipherbench-site"
"""Lists the files of a copy, so that the next one replaces those and no others."""
_LONGEST_NAME = 120


class _Files:
    """Names a file for each URL. All lie in one folder, so a bare name links under any prefix."""

    def __init__(self) -> None:
        self.waiting: deque[str] = deque()
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()

    def __call__(self, url: str) -> str:
        if url not in self._names:
            parts = urlsplit(url)
            path = PurePosixPath(parts.path)
            stem = "-".join(path.with_suffix("").parts[1:]) if path.name else "index"
            name = "_".join(filter(None, [stem, *parts.query.replace("=", "-").split("&")]))
            plain = re.sub(r"[^a-z0-9_-]", "-", name)[:_LONGEST_NAME]
            suffix = path.suffix or ".html"
            if plain != name or plain + suffix in self._taken:
                plain += "-" + hashlib.sha256(url.encode()).hexdigest()[:10]
            self._names[url] = plain + suffix
            self._taken.add(plain + suffix)
            self.waiting.append(url)
        return self._names[url]


def write_site(source: Source, folder: Path, progress: Callable[[int], object]) -> int:
    """Returns the number of files. A run that goes on meanwhile does not change the copy."""
    folder.mkdir(parents=True, exist_ok=True)
    earlier = _earlier_files(folder)
    stale = source.staleness()
    source.archive.freeze()
    app, files = create_app(Source(source.archive, lambda: stale, about=source.about)), _Files()
    app.extensions[FILE_OF_URL] = files
    app.testing = True
    client, written = app.test_client(), [".nojekyll"]
    files("/")
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as scratch:
        draft = Path(scratch)
        (draft / ".nojekyll").touch()
        while files.waiting:
            url = files.waiting.popleft()
            with client.get(url) as response:
                if response.status_code != 200:
                    raise OSError(f"the page {url} could not be made: {response.status}")
                (draft / files(url)).write_bytes(response.data)
            written.append(files(url))
            progress(len(written))
        theirs = [name for name in written[1:] if name not in earlier and (folder / name).exists()]
        if theirs:
            raise OSError(f"{folder / theirs[0]} exists, and is not from `cipherbench site`")
        # Listed before they are moved, so that a copy that is cut off can still be replaced.
        _list(folder, {*earlier, *written})
        for name in written:
            (draft / name).replace(folder / name)
    for name in earlier - set(written):
        (folder / name).unlink(missing_ok=True)
    _list(folder, set(written))
    return len(written)


def _earlier_files(folder: Path) -> set[str]:
    if not (folder / MANIFEST).exists():
        if (folder / "index.html").exists():
            raise OSError(f"{folder} holds another site. Choose another folder")
        return set()
    listed = (folder / MANIFEST).read_text(errors="replace").split()
    return set(listed) & {path.name for path in folder.iterdir() if path.is_file()}


def _list(folder: Path, names: set[str]) -> None:
    (folder / MANIFEST).write_text("".join(f"{name}\n" for name in sorted(names)))
