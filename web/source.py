"""Where the site's results come from."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from flask import current_app

from cipherbench.db.ranking import RowReader, sharing_rows
from cipherbench.db.storage.archive import Archive
from cipherbench.db.storage.selection import Staleness

EXTENSION = "cipherbench.source"
_ROWS = "cipherbench.rows"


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


def kept_rows() -> RowReader:
    """For `rank`. It keeps each standing result's rows from one request to the next."""
    read: RowReader = current_app.extensions.setdefault(_ROWS, sharing_rows())
    return read
