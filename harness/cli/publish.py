"""The commands that show the site: `serve` and `site`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cipherbench.harness.cli.options import (
    ReferenceOption,
    WithReferenceOption,
    open_workspace,
    prepare_plots,
)
from cipherbench.harness.errors import InputError
from cipherbench.harness.messages import say

if TYPE_CHECKING:
    from cipherbench.web.source import Source

_FILES_BETWEEN_REPORTS = 200


def _source(reference: bool, with_reference: bool) -> "Source":
    from cipherbench.harness.results.staleness import WatchedStaleness
    from cipherbench.web.source import Source

    prepare_plots()
    place = open_workspace()
    staleness = WatchedStaleness(place)
    catalogue = staleness().catalogue
    archive = place.archive(catalogue.security, reference, with_reference)
    archive.listing()  # a database that cannot be read should show now
    return Source(archive, staleness, place.logs, place.root, catalogue.about)


def serve(
    host: Annotated[str, typer.Option(metavar="H")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="P")] = 8000,
    reference: ReferenceOption = False,
    with_reference: WithReferenceOption = False,
) -> None:
    """Serve the rankings site."""
    source = _source(reference, with_reference)
    from cipherbench.web.server import serve_site

    try:
        serve_site(source, host, port)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot listen on {host}:{port}: {error}. Choose another --host or --port"
        ) from None


def site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An earlier copy is replaced.")],
    reference: ReferenceOption = False,
    with_reference: WithReferenceOption = False,
) -> None:
    """Write the site as static files, for GitHub Pages or any web server."""
    source = _source(reference, with_reference)
    from cipherbench.harness.cli.lookup import NOTHING_YET
    from cipherbench.web.static_site import write_site

    if not source.archive.listing().summaries:
        raise InputError(f"there are no results. {NOTHING_YET}")

    def report(written: int) -> None:
        if written % _FILES_BETWEEN_REPORTS == 0:
            say(f"{written} files ...")

    count = write_site(source, folder, report)
    say(f"Wrote {count} files. The front page is {folder / 'index.html'}")
