"""Ratios between measured designs, and what they say of a claim."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from markdown_blocks import code, table

from cipherbench.db.figures.criteria import METRICS, Criteria, Size
from cipherbench.db.figures.formats import MISSING, number
from cipherbench.db.figures.rows import NOISE_SEEDS, Row, row_of
from cipherbench.db.figures.summary import FIELDS
from cipherbench.db.storage.archive import Candidate
from cipherbench.db.views.marks import marks
from cipherbench.db.views.published import ROUTED_TARGET
from cipherbench.db.wording import listed
from cipherbench.harness.gate.noise import AREA_FLOOR_PERCENT

HOLDS, FAILS = "holds", "does not hold"
CLOSE, UNMEASURED, UNTESTABLE = "too close to call", "not measured yet", "cannot be tested here"
TOO_LARGE, CONGESTED = "does not fit", "not routed in time"
AREA_TARGET, CELLS_TARGET = "xc7", "nangate45"
CELLS_NOISE = 0.05
"""A ratio this near its limit decides nothing. docs/standard-cells.md has the measured noise."""
AREA_NOISE = AREA_FLOOR_PERCENT / 100
"""The same for a size on any other target. It is the least that the gate allows a harmless edit."""
EQUAL = 0.9
"""The share of a throughput that counts as equal to it."""
_SIZES = ("area", "logic")
_SHOWN = (
    *("ffs", "logic", "fmax_mhz", "seeds", "bits_per_cycle", "throughput_mbps"),
    *("latency_cycles", "latency_ns"),
)

Wanted = Collection[tuple[str, str]]
"""Each design and target that should have a reference result."""


def headings(fields: Iterable[str], area_unit: str = "LUTs") -> list[str]:
    return [">" * FIELDS[field].numeric + FIELDS[field].unit_for(area_unit) for field in fields]


def named(row: Row) -> str:
    return code(row.design) + (f" ({', '.join(marks(row))})" if marks(row) else "")


class Spread(NamedTuple):
    """The least and the most that other placer seeds would multiply a figure by."""

    low: float = 1
    high: float = 1

    def over(self, other: "Spread") -> "Spread":
        return Spread(self.low / other.high, self.high / other.low)


class Ratio(NamedTuple):
    value: float | None
    spread: Spread = Spread()

    def __str__(self) -> str:
        if self.value is None:
            return MISSING
        return f"{self.value:.{3 if self.value < 0.1 else 2}f}×"

    def below(self, limit: float) -> str:
        return self._verdict(limit, wanted_below=True)

    def at_least(self, limit: float) -> str:
        return self._verdict(limit, wanted_below=False)

    def _verdict(self, limit: float, wanted_below: bool) -> str:
        if self.value is None:
            return UNMEASURED
        if self.value * self.spread.low < limit < self.value * self.spread.high:
            return CLOSE
        return HOLDS if (self.value < limit) == wanted_below else FAILS


def extreme(choose: Callable[..., Ratio], ratios: Sequence[Ratio]) -> Ratio:
    if any(ratio.value is None for ratio in ratios):
        return Ratio(None)
    return choose(ratios, key=lambda ratio: ratio.value)


class Claim(NamedTuple):
    text: str
    paper: Ratio | str
    here: Ratio = Ratio(None)
    verdict: str = UNTESTABLE
    aside: str = ""
    """What a reader must know beside the verdict."""
    is_stated: bool = True
    """False if we read it from the paper's tables, or carried it over to another technology."""

    def __str__(self) -> str:
        return f"{self.text} ({self.aside})" if self.aside else self.text


class Evidence:
    """The results that a ranking would accept, for long messages."""

    def __init__(self, candidates: Iterable[Candidate]) -> None:
        self.candidates = {(c.result.design, c.result.target): c for c in candidates}
        self._rows = {
            key: row_of(result, Criteria())
            for key, (_, result, left_out, *_) in self.candidates.items()
            if left_out is None
        }
        self._spreads = {
            key: Spread(row.fmax_min_mhz / row.fmax_mhz, row.fmax_max_mhz / row.fmax_mhz)
            for key, row in self._rows.items()
            if row.seeds >= NOISE_SEEDS
        }

    def noise(self, target: str) -> float:
        """The furthest that a seed's clock lies from its design's median, as a share of that."""
        spreads = (spread for (_, on), spread in self._spreads.items() if on == target)
        return max((abs(end - 1) for spread in spreads for end in spread), default=0.0)

    def row(self, design: str, target: str = ROUTED_TARGET) -> Row | None:
        return self._rows.get((design, target))

    def row_at(self, design: str, size: Size, target: str = ROUTED_TARGET) -> Row | None:
        """Its figures for messages of that size."""
        if self.row(design, target) is None:
            return None
        return row_of(self.candidates[design, target].result, Criteria(size=size))

    def name(self, design: str, *targets: str) -> str:
        """With its marks, from the first of the targets on which it has figures."""
        rows = (self.row(design, target) for target in (*targets, ROUTED_TARGET, AREA_TARGET))
        return next((named(row) for row in rows if row), code(design))

    def unsafe_rows(self, target: str = ROUTED_TARGET) -> list[Row]:
        """The figures of cores that were measured, but that no ranking takes."""
        measured = (c.result for (_, on), c in self.candidates.items() if on == target)
        rows = (row_of(result, Criteria()) for result in measured if result.status == "ok")
        return [row for row in rows if row.conformance == "unsafe"]

    def is_limited_by_api(self, design: str, target: str = ROUTED_TARGET) -> bool:
        found = self.candidates.get((design, target))
        path = found.result.critical_path if found else None
        return path is not None and path.place == "API"

    def absence(self, design: str, target: str = ROUTED_TARGET) -> str:
        """What stands in place of the figures of a design that has none."""
        found = self.candidates.get((design, target))
        if found is None or found.stale:
            return UNMEASURED
        # No other failure is kept among the reference results.
        return {TOO_LARGE: TOO_LARGE, "failed": CONGESTED}.get(found.result.status, UNMEASURED)

    def value(self, design: str, field: str, target: str = ROUTED_TARGET) -> float | None:
        row = self.row(design, target)
        return None if row is None else getattr(row, field)

    def ratio(self, design: str, base: str, field: str, target: str = ROUTED_TARGET) -> Ratio:
        """If either design takes no long messages, throughputs are compared at 1536 bytes."""
        rows = [row for name in (design, base) if (row := self.row(name, target))]
        if FIELDS[field].metric.clock_exponent > 0 and any(row.long_at_bytes for row in rows):
            rows = [row for name in (design, base) if (row := self.row_at(name, "1536", target))]
        over, under = (getattr(row, field) for row in rows) if len(rows) == 2 else (None, None)
        if over is None or not under:
            return Ratio(None)
        assumed = Spread(1 - self.noise(target), 1 + self.noise(target))
        ours, theirs = (self._spreads.get((name, target), assumed) for name in (design, base))
        unclocked = Spread(1 - AREA_NOISE, 1 + AREA_NOISE) if field in _SIZES else Spread()
        spreads = {1: ours.over(theirs), 0: unclocked, -1: theirs.over(ours)}
        return Ratio(over / under, spreads[FIELDS[field].metric.clock_exponent])

    def ties(self, one: Row, other: Row, by: str) -> bool:
        """Whether noise could put two rows of a ranking in either order."""
        (low, high), (other_low, other_high) = self._range(one, by), self._range(other, by)
        return low <= other_high and other_low <= high

    def _range(self, row: Row, by: str) -> list[float]:
        noise = self.noise(row.target) if METRICS[by].metric.clock_exponent else AREA_NOISE / 2
        if row.target == CELLS_TARGET:
            noise = CELLS_NOISE / 2
        return row.range_of(by) or [(row.value(by) or 0) * (1 + end) for end in (-noise, noise)]

    def cells(self, design: str, fields: Sequence[str], target: str = ROUTED_TARGET) -> list[str]:
        """Its figures as text, or the reason for none."""
        if row := self.row(design, target):
            return [FIELDS[field].text(row) for field in fields]
        return [self.absence(design, target), *[MISSING] * (len(fields) - 1)]

    def figures(self, designs: Sequence[str]) -> str:
        top = ["design", f">LUTs on {AREA_TARGET}", f">logic on {AREA_TARGET}"]
        top.append(f">LUTs on {ROUTED_TARGET}")
        lines = (
            [
                self.name(d),
                *(number(self.value(d, field, AREA_TARGET)) for field in ("area", "logic")),
                *self.cells(d, ["area", *_SHOWN]),
            ]
            for d in designs
        )
        return table([*top, *headings(_SHOWN)], lines)

    def noise_rule(self) -> str:
        if not self._spreads:
            return f"No design has {NOISE_SEEDS} seeds yet, so no verdict allows for noise."
        said = (
            f"A comparison is {CLOSE} if the clocks of the placer seeds that were routed could "
            "put it in either order. A further seed may fall outside their range."
        )
        few = sorted({row.target for row in self._rows.values() if 0 < row.seeds < NOISE_SEEDS})
        assumed = [f"±{self.noise(on):.0%} on `{on}`" for on in few if self.noise(on)]
        if not assumed:
            return said
        return (
            f"{said} If a design has fewer than {NOISE_SEEDS} seeds, its noise is taken as the "
            "furthest that any seed on that target lies from its design's median: "
            f"{listed(assumed)}."
        )


def inferred(*claims: Claim) -> list[Claim]:
    """The claims, marked as ones that the paper does not state."""
    return [claim._replace(is_stated=False) for claim in claims]


def claims_table(claims: Iterable[Claim]) -> str:
    return table(
        ["claim", ">paper", ">here", "verdict"],
        (
            [str(c) + " †" * (not c.is_stated), str(c.paper), str(c.here), f"**{c.verdict}**"]
            for c in claims
        ),
    )
