"""Ratios between measured designs, and what they say of a claim."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from markdown_blocks import code, table

from cipherbench.db.archive import Candidate
from cipherbench.db.criteria import Criteria
from cipherbench.db.published import ROUTED_TARGET
from cipherbench.db.rows import NOISE_SEEDS, Row, row_of
from cipherbench.db.text import MISSING, number

HOLDS, FAILS = "holds", "does not hold"
CLOSE, UNMEASURED, UNTESTABLE = "too close to call", "not measured yet", "cannot be tested here"
AREA_TARGET = "xc7"
EQUAL = 0.1
"""A throughput that falls short by no more than this share counts as equal."""

Field = Literal[
    "area", "ffs", "bits_per_cycle", "latency_cycles", "throughput_mbps", "tpa", "latency_ns"
]
_CLOCKED = ("throughput_mbps", "tpa", "latency_ns")


class Ratio(NamedTuple):
    value: float | None
    noise: float = 0
    """The share of it that other placer seeds might change."""

    def __str__(self) -> str:
        if self.value is None:
            return MISSING
        return f"{self.value:.{3 if self.value < 0.1 else 2}f}×"

    def below(self, limit: float) -> str:
        return self._verdict(limit, wanted_below=True)

    def at_least(self, limit: float) -> str:
        return self._verdict(limit, wanted_below=False)

    def keeps_up(self) -> str:
        """For a claim of equal throughput. More than equal is no objection."""
        if self.value is None:
            return UNMEASURED
        return HOLDS if self.value >= 1 - EQUAL else self.at_least(1)

    def _verdict(self, limit: float, wanted_below: bool) -> str:
        if self.value is None:
            return UNMEASURED
        if abs(self.value - limit) < self.noise * limit:
            return CLOSE
        return HOLDS if (self.value < limit) == wanted_below else FAILS


class Claim(NamedTuple):
    text: str
    paper: object
    here: object
    verdict: str


class Evidence:
    """The results that a ranking would accept, for long messages."""

    def __init__(self, candidates: Iterable[Candidate]) -> None:
        self.candidates = list(candidates)
        self._rows = {
            (result.design, result.target): row_of(result, Criteria())
            for _, result, objection in self.candidates
            if objection is None
        }
        spans = [
            (span[1] - span[0]) / row.tpa
            for row in self._rows.values()
            if row.target == ROUTED_TARGET and row.tpa and (span := row.range_of("tpa"))
        ]
        self.noise = max(spans, default=0.0)
        """The widest range over seeds of any design, as a share of its median."""
        self.noise_measured = bool(spans)

    def row(self, design: str, target: str = ROUTED_TARGET) -> Row | None:
        return self._rows.get((design, target))

    def value(self, design: str, field: Field, target: str = ROUTED_TARGET) -> float | None:
        """Cycle counts are the same on every target, so any will do for them."""
        row = self.row(design, target)
        if row is None and field in ("bits_per_cycle", "latency_cycles"):
            row = self.row(design, AREA_TARGET)
        return None if row is None else getattr(row, field)

    def ratio(self, design: str, base: str, field: Field, target: str = ROUTED_TARGET) -> Ratio:
        over, under = (self.value(name, field, target) for name in (design, base))
        value = over / under if over is not None and under else None
        return Ratio(value, self.noise if field in _CLOCKED else 0)

    def figures(self, designs: Sequence[str]) -> str:
        headings = ["design", f">LUTs on {AREA_TARGET}", f">LUTs on {ROUTED_TARGET}", ">FFs"]
        headings += [">MHz", ">seeds", ">bits/cycle", ">Mbit/s", ">latency cycles", ">latency ns"]
        return table(headings, map(self._figures, designs))

    def _figures(self, design: str) -> list[str]:
        row = self.row(design)
        return [
            code(design),
            number(self.value(design, "area", AREA_TARGET)),
            number(row.area) if row else UNMEASURED,
            number(self.value(design, "ffs")),
            number(row.fmax_mhz if row else None, 1),
            number(row.seeds if row else None),
            number(self.value(design, "bits_per_cycle"), 1),
            number(self.value(design, "throughput_mbps")),
            number(self.value(design, "latency_cycles")),
            number(self.value(design, "latency_ns")),
        ]

    def rule(self) -> str:
        equal = f"A throughput at most {EQUAL:.0%} short counts as equal."
        if not self.noise_measured:
            return f"{equal} No design has {NOISE_SEEDS} seeds yet, so no verdict allows for noise."
        return (
            f"{equal} Otherwise a ratio that rests on a clock is {CLOSE} within {self.noise:.0%} "
            f"of its limit: the widest range over seeds of any design with {NOISE_SEEDS} or more."
        )


def claims_table(claims: Iterable[Claim]) -> str:
    return table(
        ["claim", ">paper", ">here", "verdict"],
        ([c.text, str(c.paper), str(c.here), f"**{c.verdict}**"] for c in claims),
    )
