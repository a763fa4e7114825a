"""Where the site's results come from."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from flask import current_app

from cipherbench.db.storage.archive import Archive
from cipherbench.db.storage.selection import Staleness

EXTENSION = "cipherbench.source"


class Source(NamedTuple):
    archive: Archive
    staleness: Callable[[], Staleness]
    """Called for each page, since designs change while the site is up."""
    logs: Path | None = None
    """The only folder from which a file is served."""
    workspace: Path | None = None
    """For the commands that a page offers."""
    about: Callable[[str, str], str] = lambda design, algorithm: ""
    """What today's descriptions say that a design's algorithm is."""


def source() -> Source:
    found: Source = current_app.extensions[EXTENSION]
    return found
