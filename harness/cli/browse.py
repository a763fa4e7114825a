"""The commands that read results: `rank`, `plot` and `show`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

import typer

from cipherbench.harness.cli.filters import with_filters
from cipherbench.harness.cli.options import (
    JsonOption,
    ReferenceOption,
    WithReferenceOption,
    finish,
    prepare_plots,
)
from cipherbench.harness.errors import InputError
from cipherbench.harness.messages import say


@with_filters
def rank(
    filters: Mapping[str, object],
    everything: Annotated[
        bool, typer.Option("--all", help="Every verified result, of every kind and target.")
    ] = False,
    output: Annotated[
        Literal["table", "json", "csv", "md", "latex"], typer.Option("--format")
    ] = "table",
    chosen: Annotated[
        list[str] | None,
        typer.Option(
            "--column", metavar="KEY", help="For md and latex: a column, or all. Repeatable."
        ),
    ] = None,
    reference: ReferenceOption = False,
    with_reference: WithReferenceOption = False,
) -> None:
    """Rank the best design of each cipher."""
    from cipherbench.db.ranking import rank_all
    from cipherbench.db.views.dead_ends import dead_end
    from cipherbench.db.views.exports import export_rows
    from cipherbench.db.views.outcome import hidden_results, outcome
    from cipherbench.harness.cli.lookup import NOTHING_YET, Lookup
    from cipherbench.harness.cli.tables import left_out_lines, print_ranking

    if chosen and output not in ("md", "latex"):
        raise InputError("--column needs --format md or --format latex")
    stored = Lookup(reference, with_reference)
    criteria = stored.criteria(filters)
    if everything:
        if criteria.baseline:
            raise InputError("--baseline names a design of one ranking, and --all holds several")
        target = criteria.target if "target" in filters else None
        kind = criteria.kind if "kind" in filters else None
        rows = rank_all(stored.archive.candidates(stored.stale, target, kind), criteria)
        title, left_out, remarks = "", [], []
    else:
        table = stored.ranking(criteria)
        rows, title, left_out = list(table.rows), table.title, list(table.left_out)
        remarks = outcome(table)

    if output != "table":
        text = export_rows(
            output,
            rows,
            title,
            left_out,
            remarks,
            deciding=criteria.figure.key,
            chosen=chosen or (),
        )
        print(text, end="")
        if output in ("json", "csv"):
            for line in (*(hidden_results(table) if title else ()), *left_out_lines(left_out)):
                say(line)
    elif rows or left_out:
        print_ranking(title, rows, left_out, remarks, criteria.figure.key)
    if not rows:
        known = criteria.target in stored.listing.by_target
        say(f"Nothing to rank for {criteria}." if known else f"Nothing to rank. {NOTHING_YET}")
        if stored.listing.summaries and not everything:
            reasons, nearest = dead_end(table, lambda: stored.archive.candidates(stored.stale))
            say(" ".join([*reasons, *([f"There are rows for {nearest}."] if nearest else [])]))
    raise finish(0, stored.catalogue)


@with_filters
def plot(
    filters: Mapping[str, object],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Ends in .svg or .pdf.")
    ],
    name: Annotated[
        Literal["scatter", "bars", "sizes", "energy"],
        typer.Option("--plot", help="Throughput against logic or size, bars, or energy."),
    ] = "scatter",
    colour: Annotated[
        Literal["cipher", "security", "conformance", "origin", "cores"],
        typer.Option(help="What the scatter's colours and shapes tell apart."),
    ] = "cipher",
    reference: ReferenceOption = False,
    with_reference: WithReferenceOption = False,
) -> None:
    """Draw one of a ranking's plots."""
    extension = output.suffix.lower()
    if extension not in (".svg", ".pdf"):
        raise InputError(f"{output} must end in .svg or .pdf")
    prepare_plots()
    from cipherbench.harness.cli.lookup import NOTHING_YET, Lookup
    from cipherbench.harness.cli.tables import left_out_lines
    from cipherbench.web.plots.ranking_plots import plot_named

    stored = Lookup(reference, with_reference)
    criteria = stored.criteria(filters)
    table = stored.ranking(criteria)
    for line in left_out_lines(table.left_out):
        say(line)
    drawn = plot_named(name, table, colour)
    if drawn is None:
        hint = "" if criteria.target in stored.listing.by_target else f". {NOTHING_YET}"
        raise InputError(f"there is nothing for the plot '{name}' in {criteria}{hint}")
    output.write_bytes(drawn.render("pdf" if extension == ".pdf" else "svg"))
    say(f"Wrote {output}: {drawn.description}")
    raise finish(0, stored.catalogue)


def show(
    design: Annotated[str, typer.Argument(metavar="DESIGN")],
    target: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: ecp5, if it has a result there.")
    ] = None,
    as_json: JsonOption = False,
    reference: ReferenceOption = False,
    with_reference: WithReferenceOption = False,
) -> None:
    """Show a design's result: area, clock, critical path, cycles, provenance and logs."""
    from cipherbench.db.views.details import Section, sections
    from cipherbench.db.views.exports import result_json
    from cipherbench.db.views.text import printable
    from cipherbench.harness.cli.lookup import Lookup
    from cipherbench.harness.cli.tables import print_section
    from cipherbench.harness.results.staleness import staleness

    stored = Lookup(reference, with_reference)
    result, catalogue, place = stored.result(design, target), stored.catalogue, stored.place
    if as_json:
        print(result_json(result), end="")
        raise finish(0, catalogue)
    print(printable(f"{design} on {result.target} ({result.device}): {result.status}"))
    for section in sections(result, staleness(result, catalogue, place)):
        print_section(section)
    if result.logs:
        print_section(Section("Logs", {k: str(place.logs / v) for k, v in result.logs.items()}))
    raise finish(0, catalogue)
