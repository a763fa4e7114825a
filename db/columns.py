"""A ranking's columns as text, the same in the terminal and on the site."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cipherbench.db.rows import NOISE_SEEDS, Row

MISSING = "–"


class Column(NamedTuple):
    heading: str
    text: Callable[[Row], str]
    numeric: bool = True


def number(value: float | None, decimals: int = 0) -> str:
    return MISSING if value is None else f"{value:,.{decimals}f}"


def columns(rows: Sequence[Row]) -> list[Column]:
    """Leaves out the columns that would say nothing about these rows."""
    units = {row.area_unit for row in rows}
    unit = units.pop() if len(units) == 1 else None
    routed = any(row.fmax_mhz for row in rows)
    hard = any(row.brams or row.dsps for row in rows)
    candidates = [
        (True, Column("#", lambda r: "≈" * r.near_previous + number(r.rank))),
        (len({r.target for r in rows}) > 1, Column("target", lambda r: r.target, False)),
        (True, Column("design", _design, False)),
        (True, Column("algorithm", lambda r: r.algorithm, False)),
        (True, Column("key/nonce/tag", lambda r: f"{r.key_bits}/{r.nonce_bits}/{r.tag_bits}")),
        (True, Column("author", lambda r: r.author, False)),
        (True, Column(unit or "area", lambda r: number(r.area) + f" {r.area_unit}" * (not unit))),
        (True, Column("FFs", lambda r: number(r.ffs))),
        (hard, Column("BRAM/DSP", lambda r: f"{r.brams:g}/{r.dsps}")),
        (routed, Column("MHz", lambda r: number(r.fmax_mhz, 1))),
        (any(r.seeds > 1 for r in rows), Column("range", _clock_range)),
        (True, Column("bits/cycle", lambda r: number(r.bits_per_cycle, 2))),
        (routed, Column("Mbit/s", lambda r: number(r.throughput_mbps))),
        (routed, Column(per_area(unit), lambda r: number(r.tpa, 3))),
        (routed, Column("latency ns", lambda r: number(r.latency_ns))),
        (not routed, Column("latency cycles", lambda r: number(r.latency_cycles))),
        (any(r.left_out for r in rows), Column("no rank, as", lambda r: r.left_out or "", False)),
    ]
    return [column for shown, column in candidates if shown]


def per_area(unit: str | None) -> str:
    return f"Mbit/s per {unit.removesuffix('s')}" if unit else "Mbit/s per area"


def marks(row: Row) -> list[str]:
    flags = {
        "restricted": row.restricted,
        "steady state": row.steady_state,
        "key reloaded": row.key_reloaded,
        "native tools": row.origin == "native",
        "imported": row.origin == "imported",
        f"verified: {row.verified}": row.verified != "netlist",
    }
    return [mark for mark, holds in flags.items() if holds]


def notes(rows: Sequence[Row]) -> list[str]:
    """What a reader must know to read the rows fairly."""
    said = []
    if any(row.near_previous for row in rows):
        said.append("≈ its range over seeds overlaps that of the row above.")
    if any(0 < row.seeds < NOISE_SEEDS for row in rows):
        said.append("With fewer than three seeds, noise was not measured.")
    if len({row.steady_state for row in rows}) > 1:
        said.append("Steady-state rates have operations overlapping; the others do not.")
    if len({row.target for row in rows}) > 1:
        said += [f"{row.target}: {row.device}." for row in rows]
    for row in rows:
        if row.restricted:
            said.append(f"{row.design} is restricted: {', '.join(row.limits)}.")
        if row.key_reloaded:
            said.append(f"{row.design} cannot reuse a key, and is timed with its loading.")
    return list(dict.fromkeys(said))


def _design(row: Row) -> str:
    return f"{row.design} ({', '.join(marks(row))})" if marks(row) else row.design


def _clock_range(row: Row) -> str:
    return f"{row.fmax_min_mhz:.0f}–{row.fmax_max_mhz:.0f}" if row.seeds > 1 else MISSING
