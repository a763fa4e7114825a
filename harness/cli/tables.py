"""Prints tables and rankings as plain aligned text, which survives a pipe and a narrow window."""

import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from cipherbench.db.columns import columns, notes
from cipherbench.db.records import Result
from cipherbench.db.rows import Criteria, Row

if TYPE_CHECKING:
    from cipherbench.db.ranking import Ranking


def printable(text: object) -> str:
    """Names and notes come from other people's files, and must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", str(text))


def print_table(
    headings: Sequence[str], rows: Sequence[Sequence[object]], right: Collection[str] = ()
) -> None:
    lines = [[printable(cell) for cell in line] for line in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(headings, line, widths, strict=True)
        print("  ".join(c.rjust(w) if h in right else c.ljust(w) for h, c, w in cells).rstrip())


def print_rows(rows: Sequence[Row]) -> None:
    shown = columns(rows)
    print_table(
        [column.heading for column in shown],
        [[column.text(row) for column in shown] for row in rows],
        right={column.heading for column in shown if column.numeric},
    )
    for note in notes(rows):
        print(printable(note))


def print_ranking(ranking: "Ranking") -> None:
    print(printable(ranking.title))
    if ranking.rows:
        print_rows(ranking.rows)
    for design, reason in ranking.left_out:
        print(printable(f"Left out: {design} ({reason})"))


def print_run(results: Sequence[Result]) -> None:
    """A ranking for each target and kind that a run covered."""
    from cipherbench.db.ranking import rank

    groups: dict[Criteria, list[Result]] = {}
    for result in results:
        if result.status == "ok":
            criteria = Criteria(
                target=result.target,
                kind=result.facts.kind,
                by="tpa" if result.clocks else "area",
                # A design that has no long rate is shown at the size of a cache line.
                size="long" if result.rates else "64",
                full_block=result.facts.interface == "full-block",
                each=True,
                hard_blocks=result.uses_hard_blocks,
            )
            groups.setdefault(criteria, []).append(result)
    for criteria in sorted(
        groups, key=lambda c: (c.target, c.kind, c.full_block, c.hard_blocks, c.size != "long")
    ):
        print()
        print_ranking(rank(groups[criteria], criteria, lambda _: None))
