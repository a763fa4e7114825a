"""Figures from the papers, as printed. They are shown beside ours, and never ranked."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cipherbench.db.figures.criteria import Criteria
from cipherbench.db.figures.rows import Row, row_of
from cipherbench.db.records import ClosedRecord
from cipherbench.db.storage.archive import Candidate

ROUTED_TARGET = "ecp5"
"""Where our clock comes from, for a paper's FPGA: every design of ours is routed on it."""


class PrintedFigure(ClosedRecord):
    name: str
    nearest: str | None = None
    """Our design that is most like it."""
    area: int | None = None
    fmax_mhz: float | None = None
    throughput_mbps: float | None = None
    latency_cycles: int | None = None
    note: str | None = None


class PrintedTable(ClosedRecord):
    place: str
    """In the paper."""
    device: str
    tool: str
    area_unit: str
    area_target: str
    """Of the targets that our designs ship on, the one whose area is most like the paper's."""
    clock_target: str = ROUTED_TARGET
    scope: str
    figures: tuple[PrintedFigure, ...]


class Paper(ClosedRecord):
    title: str
    citation: str
    tables: tuple[PrintedTable, ...]


class Measured(NamedTuple):
    id: str
    row: Row


@cache
def papers() -> tuple[Paper, ...]:
    content = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return tuple(map(Paper.model_validate, content["paper"]))


def measured(candidates: Iterable[Candidate]) -> dict[tuple[str | None, str], Measured]:
    """Our rankable results of the designs that are nearest to a figure, by design and target."""
    wanted = {f.nearest for paper in papers() for table in paper.tables for f in table.figures}
    return {
        (result.design, result.target): Measured(key, row_of(result, Criteria()))
        for key, result, left_out, *_ in candidates
        if result.design in wanted and left_out is None
    }
