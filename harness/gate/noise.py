"""How far a figure moves when nothing that matters has changed, and the tolerance that follows."""

from collections.abc import Collection
from statistics import fmean, median, stdev

BASELINE_SEEDS = 7

# The floors cover what a few samples can miss.
_AREA_DEVIATIONS, AREA_FLOOR_PERCENT = 2.5, 2.0
_CLOCK_DEVIATIONS, _CLOCK_FLOOR_PERCENT = 2.5, 5.0
# However noisy the design, a path that is a fifth longer must fail.
_CLOCK_CEILING_PERCENT = 12.0


def area_tolerance(areas: Collection[float]) -> float:
    return _tolerance(areas, _AREA_DEVIATIONS, AREA_FLOOR_PERCENT)


def clock_tolerance(clocks: Collection[float]) -> float:
    """The tolerance in percent. One stray seed does not move a median, and so is left out."""
    middle = median(clocks)
    usual = sorted(clocks, key=lambda clock: abs(clock - middle))[: max(3, len(clocks) - 1)]
    return min(_tolerance(usual, _CLOCK_DEVIATIONS, _CLOCK_FLOOR_PERCENT), _CLOCK_CEILING_PERCENT)


def _tolerance(samples: Collection[float], deviations: float, floor: float) -> float:
    spread = 100 * stdev(samples) / fmean(samples) if len(samples) > 1 and any(samples) else 0
    return round(max(floor, deviations * spread), 1)
