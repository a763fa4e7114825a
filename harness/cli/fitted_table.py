"""Lays a ranking out in lines that fit the terminal."""

import re
import shutil
from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from cipherbench.db.figures.rows import Row
from cipherbench.db.views.columns import Column
from cipherbench.db.views.text import printable

_WIDTH_OF_A_PIPE = 120
_GAP = "  "
_NAMING_KEYS = ("rank", "target", "design")


class _Strip(NamedTuple):
    """A column's heading and cells."""

    column: Column
    heading: list[str]
    cells: list[str]

    @property
    def width(self) -> int:
        return max(map(len, [*self.heading, *self.cells]))

    def stacked(self) -> "_Strip":
        """With a heading of several lines, as narrow as its cells or its longest word."""
        words = re.sub(r"/(?=[a-z]{2})", "/ ", self.heading[0])
        width = max(map(len, [*words.split(), *self.cells]))
        return self._replace(heading=[line.replace("/ ", "/") for line in wrap(words, width)])

    def lines(self, heading_lines: int) -> list[str]:
        texts = [*[""] * (heading_lines - len(self.heading)), *self.heading, *self.cells]
        width, pad = self.width, str.rjust if self.column.numeric else str.ljust
        return [pad(text, width) for text in texts]


def fitted_lines(rows: Sequence[Row], shown: Sequence[Column], deciding: str) -> list[str]:
    """Columns that do not fit go on in further tables. The first has the marks and `deciding`."""
    room = shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 0)).columns

    def strip(column: Column) -> _Strip:
        return _Strip(
            column, [printable(column.heading)], [printable(column.text(r)) for r in rows]
        )

    strips = list(map(strip, shown))
    if _width(strips) > room:
        strips = [each.stacked() for each in strips]
    if _width(strips) <= room:
        return _lines(strips)
    naming = [each for each in strips if each.column.key in _NAMING_KEYS]
    again = [each for each in naming if each.column.key == "target"]
    again.append(strip(Column("design", "design", _name, False)))
    first, *rest = sorted(
        (each for each in strips if each.column.key not in _NAMING_KEYS),
        key=lambda each: (each.column.key != deciding, _is_label(each.column)),
    )
    tables = [[*naming, first]]
    for each in rest:
        if _width([*tables[-1], each]) <= room:
            tables[-1].append(each)
        else:
            tables.append([*again, each])
    return [line for table in tables for line in (*_lines(table), "")]


def _name(row: Row) -> str:
    return f"{row.design}{' (BROKEN)' * row.is_broken}{' (UNSAFE)' * (row.conformance == 'unsafe')}"


def _is_label(column: Column) -> bool:
    return not column.numeric or column.key == "bits"


def _width(strips: Sequence[_Strip]) -> int:
    return sum(each.width for each in strips) + len(_GAP) * (len(strips) - 1)


def _lines(strips: Sequence[_Strip]) -> list[str]:
    heading_lines = max(len(each.heading) for each in strips)
    lines = zip(*(each.lines(heading_lines) for each in strips), strict=True)
    return [_GAP.join(line).rstrip() for line in lines]
