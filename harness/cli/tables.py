"""Prints tables and rankings as plain aligned text, which survives a pipe and a narrow window."""

from collections.abc import Collection, Sequence

from cipherbench.db.figures.criteria import Criteria
from cipherbench.db.figures.rows import Row
from cipherbench.db.ranking import LeftOut, rank
from cipherbench.db.records import Result
from cipherbench.db.storage.archive import Archive, SecurityLookup, nothing_known
from cipherbench.db.storage.selection import Staleness
from cipherbench.db.views.columns import columns
from cipherbench.db.views.details import Section
from cipherbench.db.views.footnotes import narrowed_table
from cipherbench.db.views.outcome import outcome
from cipherbench.db.views.text import printable
from cipherbench.harness.cli.fitted_table import fitted_lines


def print_table(
    headings: Sequence[str], rows: Sequence[Sequence[object]], right: Collection[str] = ()
) -> None:
    lines = [[printable(cell) for cell in line] for line in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(headings, line, widths, strict=True)
        print("  ".join(c.rjust(w) if h in right else c.ljust(w) for h, c, w in cells).rstrip())


def print_section(section: Section) -> None:
    print(f"\n{printable(section.title)}")
    width = max(map(len, section.facts), default=0)
    for name, value in section.facts.items():
        print(printable(f"  {name:{width}}  {value}"))
    for table in section.tables:
        print()
        print_table(*table)


def print_ranking(
    title: str,
    rows: Sequence[Row],
    left_out: Sequence[LeftOut],
    remarks: Sequence[str],
    deciding: str,
) -> None:
    if title:
        print(printable(title))
    if rows:
        shown, notes = narrowed_table(rows, columns(rows))
        print(*fitted_lines(rows, shown, deciding), sep="\n")
        for note in (*remarks, *notes):
            print(printable(note))
    for line in left_out_lines(left_out):
        print(line)


def left_out_lines(left_out: Sequence[LeftOut]) -> list[str]:
    return [printable(f"Left out: {design} ({reason})") for design, reason in left_out]


def print_run(
    results: Sequence[Result],
    security: SecurityLookup = nothing_known,
    stale: Staleness = lambda _: None,
) -> None:
    """A ranking for each target and kind that a run covered."""
    groups: dict[Criteria, list[Result]] = {}
    for result in results:
        if result.status == "ok":
            criteria = Criteria(
                target=result.target,
                kind=result.facts.kind,
                by="tp_logic" if result.clocks else "logic",
                # A design that has no long rate is shown at the size of a cache line.
                size="long" if result.rates else "64",
                full_block=not result.facts.traits.has_api,
                each=True,
                hard_blocks=result.uses_hard_blocks,
            )
            groups.setdefault(criteria, []).append(result)
    for criteria in sorted(
        groups, key=lambda c: (c.target, c.kind, c.full_block, c.hard_blocks, c.size != "long")
    ):
        print()
        archive = Archive(given=groups[criteria], security=security)
        ranking = rank(archive.candidates(stale), criteria)
        print_ranking(
            ranking.title, ranking.rows, ranking.left_out, outcome(ranking), criteria.figure.key
        )
