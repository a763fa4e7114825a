"""The commands that read results: `rank`, `show` and `serve`."""

import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cipherbench.harness.cli.options import (
    JsonOption,
    ReferenceOption,
    WithReferenceOption,
    WorkspaceOption,
    finish,
    open_catalogue,
    open_workspace,
    stored_results,
)
from cipherbench.harness.errors import InputError, unknown

if TYPE_CHECKING:
    from cipherbench.db.records import Result
    from cipherbench.harness.catalogue import Catalogue

_NOTHING_YET = "Measure with `cipherbench run`, or add --reference for the results that ship."


def rank(
    target: Annotated[str | None, typer.Option(metavar="NAME", help="Default: ecp5.")] = None,
    kind: Annotated[
        Literal["aead", "block", "stream", "hash"] | None, typer.Option(help="Default: aead.")
    ] = None,
    by: Annotated[
        Literal["tpa", "throughput", "area", "latency"] | None,
        typer.Option(help="Default: tpa (throughput/area), or area where there is no clock."),
    ] = None,
    size: Annotated[Literal["16", "64", "1536", "long"], typer.Option(help="Bytes.")] = "long",
    operation: Annotated[Literal["encrypt", "decrypt"], typer.Option()] = "encrypt",
    content: Annotated[Literal["message", "ad", "both"], typer.Option()] = "message",
    new_key: Annotated[bool, typer.Option("--new-key", help="Count the key's loading.")] = False,
    designs: Annotated[
        list[str] | None, typer.Option("--design", metavar="GLOB", help="Only these. Repeatable.")
    ] = None,
    each: Annotated[bool, typer.Option("--each", help="Every design of each cipher.")] = False,
    full_block: Annotated[
        bool, typer.Option("--full-block", help="Rank full-block designs among the others.")
    ] = False,
    hard_blocks: Annotated[
        bool, typer.Option("--hard-blocks", help="Rank designs that use block RAM or DSP.")
    ] = False,
    hide_restricted: Annotated[
        bool, typer.Option("--hide-restricted", help="Hide designs that fall short of the API.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="Every verified result, of every kind and target.")
    ] = False,
    output: Annotated[Literal["table", "json"], typer.Option("--format")] = "table",
    reference: ReferenceOption = False,
    with_reference: WithReferenceOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Rank the best design of each cipher."""
    from fnmatch import filter as matching
    from functools import partial

    from cipherbench.db import ranking
    from cipherbench.db.rows import Criteria
    from cipherbench.harness.cli.tables import print_ranking, print_rows
    from cipherbench.harness.staleness import staleness

    catalogue = open_catalogue()
    results = stored_results(open_workspace(workspace), reference, with_reference)
    _check_target(target, results)
    names = {*catalogue.designs, *(result.design for result in results)}
    for pattern in designs or ():
        if not matching(names, pattern):
            raise unknown("design", pattern, names)
    criteria = Criteria(
        target=target or "ecp5",
        kind=kind or "aead",
        by=by or ("tpa" if everything else ranking.default_metric(results, target or "ecp5")),
        size=size,
        operation=operation,
        content=content,
        new_key=new_key,
        designs=tuple(designs or ()),
        each=each,
        full_block=full_block,
        hard_blocks=hard_blocks,
        restricted=not hide_restricted,
    )
    stale = partial(staleness, catalogue=catalogue)
    if everything:
        asked = [r for r in results if target in (None, r.target) and kind in (None, r.facts.kind)]
        table, rows = None, ranking.rank_all(asked, criteria, stale)
    else:
        table = ranking.rank(results, criteria, stale)
        rows = list(table.rows)

    if output == "json":
        print(json.dumps([row.model_dump(mode="json") for row in rows], indent=2))
        for design, reason in table.left_out if table else ():
            print(f"Left out: {design} ({reason})", file=sys.stderr)
    elif table and (rows or table.left_out):
        print_ranking(table)
    elif rows:
        print_rows(rows)
    if not rows:
        print(f"Nothing to rank. {_NOTHING_YET}", file=sys.stderr)
    raise finish(0, catalogue)


def show(
    design: Annotated[str, typer.Argument(metavar="DESIGN")],
    target: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: ecp5, if it has a result there.")
    ] = None,
    as_json: JsonOption = False,
    reference: ReferenceOption = False,
    with_reference: WithReferenceOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Show a design's result: area, clock, critical path, cycles, provenance and logs."""
    from cipherbench.harness.cli.details import print_result
    from cipherbench.harness.staleness import staleness

    catalogue, place = open_catalogue(), open_workspace(workspace)
    results = stored_results(place, reference, with_reference)
    result = find_result(results, design, target, catalogue)
    if as_json:
        print(result.model_dump_json(indent=2))
    else:
        print_result(result, staleness(result, catalogue), place.logs)


def find_result(
    results: "Sequence[Result]", design: str, target: str | None, catalogue: "Catalogue"
) -> "Result":
    """The result that a ranking would use."""
    from cipherbench.harness.staleness import current_results

    _check_target(target, results)
    names = {*catalogue.designs, *(result.design for result in results)}
    if design not in names:
        raise unknown("design", design, names)
    current = current_results(results, catalogue)
    found = [r for r in current if r.design == design and target in (None, r.target)]
    if not found:
        where = f" on {target}" if target else ""
        raise InputError(f"{design} has no result{where}. {_NOTHING_YET}")
    return max(found, key=lambda result: (result.target == "ecp5", result.created))


def _check_target(target: str | None, results: "Sequence[Result]") -> None:
    from cipherbench.harness.config import packaged_targets

    known = {*packaged_targets(), *(result.target for result in results)}
    if target is not None and target not in known:
        raise unknown("target", target, known)


def serve(
    host: Annotated[str, typer.Option(metavar="H")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="P")] = 8000,
    reference: ReferenceOption = False,
    with_reference: WithReferenceOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Serve the rankings site."""
    import os
    from functools import partial

    from cipherbench.flows.tools import user_cache
    from cipherbench.harness.catalogue import Catalogue
    from cipherbench.harness.staleness import staleness
    from cipherbench.web.server import serve_site

    os.environ.setdefault("MPLCONFIGDIR", str(user_cache() / "matplotlib"))
    results = partial(stored_results, open_workspace(workspace), reference, with_reference)
    results()  # a database that cannot be read should show now
    try:
        # The catalogue is read for each page, since designs change while the site is up.
        serve_site(
            results, lambda: partial(staleness, catalogue=Catalogue.from_environment()), host, port
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot listen on {host}:{port}: {error}. Choose another --host or --port"
        ) from None
