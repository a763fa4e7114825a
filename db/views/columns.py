"""A ranking's columns as text, the same in the terminal, on the site and in the exports."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cipherbench.db.errors import FilterError
from cipherbench.db.figures.figure import Figure
from cipherbench.db.figures.formats import MISSING, figure, number
from cipherbench.db.figures.rows import NOISE_SEEDS, Row
from cipherbench.db.figures.table import FIGURES
from cipherbench.db.views.marks import Mark, marks, marks_of
from cipherbench.db.wording import listed

_OWN_KEYS = (
    *("rank", "target", "design", "algorithm", "bits", "security", "conformance", "origin"),
    *("author", "hard", "range", "left_out"),
)
_LATENCIES = ("latency_cycles", "latency_ns")
SHARES = ("api_area", "api_ffs", "cipher_area")
"""The estimated split of the area, which a ranking shows only on request."""


class Column(NamedTuple):
    key: str
    heading: str
    text: Callable[[Row], str]
    numeric: bool = True


def columns(rows: Sequence[Row]) -> list[Column]:
    """Leaves out the columns that would say nothing about these rows."""
    origins = {row.origin for row in rows}
    shown = [Column("rank", "#", lambda r: "≈" * r.near_previous + number(r.rank))]
    if len({row.target for row in rows}) > 1:
        shown.append(Column("target", "target", lambda r: r.target, False))
    shown += [
        Column("design", "design", _design, False),
        Column("algorithm", "algorithm", lambda r: r.algorithm, False),
        Column("bits", "key/nonce/tag", lambda r: f"{r.key_bits}/{r.nonce_bits}/{r.tag_bits}"),
        Column("security", "security", lambda r: r.security_status, False),
        Column("conformance", "conformance", lambda r: r.conformance or MISSING, False),
        *[Column("origin", "origin", lambda r: r.origin, False)] * (len(origins) > 1),
        Column("author", "author", lambda r: r.author, False),
    ]
    for entry in FIGURES:
        if entry.key == "latency_cycles" and any(row.fmax_mhz for row in rows):
            continue
        shown_if = any if entry.metric.name else entry.in_rankings
        if shown_if and shown_if(getattr(row, entry.key) is not None for row in rows):
            shown.append(_column_of(entry, rows))
        if entry.key == "ffs" and any(row.brams or row.dsps for row in rows):
            shown.append(Column("hard", "BRAM/DSP", lambda r: f"{r.brams:g}/{r.dsps}"))
        if entry.key == "fmax_mhz" and any(row.seeds > 1 for row in rows):
            shown.append(Column("range", "MHz range", _clock_range))
    if any(row.left_out for row in rows):
        shown.append(Column("left_out", "no rank, as", lambda r: r.left_out or "", False))
    return shown


def share_columns(rows: Sequence[Row]) -> list[Column]:
    """The split is known only in a target's first unit."""
    units = {row.area_unit for row in rows}
    if len(units) != 1 or any(row.area_unit == row.second_area_unit for row in rows):
        return []
    return [
        Column(entry.key, f"{entry.heading.replace('area', *units)} (estimate)", entry.text)
        for entry in FIGURES
        if entry.key in SHARES and any(getattr(row, entry.key) is not None for row in rows)
    ]


def pick_columns(every: Sequence[Column], keys: Sequence[str]) -> list[Column]:
    """Those with the keys, in the keys' order, and always the design's. With no keys, all."""
    known = dict.fromkeys([*_OWN_KEYS, *(entry.key for entry in FIGURES if _has_column(entry))])
    if unknown := [key for key in keys if key not in (*known, "all")]:
        raise FilterError(
            "column", f"there is no {unknown[0]!r}. Choose all, or {', '.join(known)}"
        )
    if not keys or "all" in keys:
        return list(every)
    by_key = {column.key: column for column in every}
    first = [key for key in ("rank", "target") if key in keys]
    return [by_key[key] for key in dict.fromkeys([*first, "design", *keys]) if key in by_key]


def _has_column(entry: Figure) -> bool:
    return bool(entry.metric.name or entry.in_rankings or entry.key in SHARES)


def _column_of(entry: Figure, rows: Sequence[Row]) -> Column:
    name, units = entry.metric.name, {row.area_unit for row in rows}
    heading, details = entry.heading, []
    text: Callable[[Row], str] = entry.text
    if len(units) == 1:
        heading = entry.unit_for(*units)
    elif entry.key == "area":
        text = lambda row: f"{entry.text(row)} {row.area_unit}"  # noqa: E731
    if name and any(row.relative_to for row in rows):
        text = lambda row: figure(getattr(row, f"relative_{name}"))  # noqa: E731
        heading = f"relative {entry.metric.title}"
        if "{unit" in entry.unit:
            details.append(f"in {' or '.join(sorted(units))}")
    elif "{unit" in entry.unit and len(units) == 1 and any(row.area_is_bound for row in rows):
        details.append("lower bound" if entry.better == "lower" else "upper bound")
    if entry.key in _LATENCIES:
        details += _latency_size(rows)
    return Column(entry.key, heading + "".join(f" ({detail})" for detail in details), text)


def _latency_size(rows: Sequence[Row]) -> list[str]:
    """Nothing, if it is the size that the workload names."""
    sizes = (
        "one block" if row.kind == "block" else f"{row.latency_bytes} bytes"
        for row in rows
        if row.size == "long" and row.latency_bytes
    )
    return [words] if (words := " or ".join(dict.fromkeys(sizes))) else []


def notes(rows: Sequence[Row], is_explained: Callable[[Mark], bool] = lambda _: False) -> list[str]:
    """What a reader must know to read the rows fairly. A mark that is explained gets no note."""
    said = [f"Relative figures are divided by {r.relative_to}'s." for r in rows if r.relative_to]
    units = dict.fromkeys(row.logic_unit for row in rows)
    said += [f"Logic is {' or '.join(units)}{', by target' * (len(units) > 1)}."] * bool(rows)
    said += [
        f"The count of {row.area_unit} is a lower bound: a placement may occupy more."
        for row in rows
        if row.area_is_bound
    ]
    if any(row.near_previous for row in rows):
        said.append("≈ over the seeds, the ranked figure overlaps that of the row above.")
    if any(0 < row.seeds < NOISE_SEEDS for row in rows):
        said.append("With fewer than three seeds, noise was not measured.")
    if len({row.traits.has_api for row in rows}) > 1:
        said.append("Full-block designs pay for no API; the others do.")
    if len({row.steady_state for row in rows}) > 1:
        said.append("Steady-state rates have operations overlapping; the others do not.")
    if rows and all(row.stored_bytes_per_line for row in rows):
        said.append("The bytes stored for a line are its ciphertext, tag and nonce.")
        if any(row.lines_per_second for row in rows):
            said.append("Lines a second are with lines overlapping.")
    if len({row.target for row in rows}) > 1:
        said += [f"{row.target}: {row.device}." for row in rows]
    for limits in dict.fromkeys(row.limits for row in rows if row.restricted):
        names = list(dict.fromkeys(r.design for r in rows if r.restricted and r.limits == limits))
        verb = "is" if len(names) == 1 else "are"
        said.append(f"{', '.join(names)} {verb} restricted: {', '.join(limits)}.")
    return list(dict.fromkeys([*said, *_notes_of_marks(rows, is_explained)]))


def _notes_of_marks(rows: Sequence[Row], is_explained: Callable[[Mark], bool]) -> Iterator[str]:
    """A note that holds for several designs is given once."""
    groups: dict[tuple[Mark, str], list[Row]] = {}
    for row in rows:
        for mark in marks_of(row):
            if mark.note and not is_explained(mark):
                groups.setdefault((mark, mark.note_for(row._replace(design=""))), []).append(row)
    for (mark, _), alike in groups.items():
        names = dict.fromkeys(row.design for row in alike)
        subject = "Each of " * (len(names) > 1) + listed(names)
        yield mark.note_for(alike[0]._replace(design=subject))


def _design(row: Row) -> str:
    return f"{row.design} ({', '.join(marks(row))})" if marks(row) else row.design


def _clock_range(row: Row) -> str:
    return f"{row.fmax_min_mhz:.0f}–{row.fmax_max_mhz:.0f}" if row.seeds > 1 else MISSING
