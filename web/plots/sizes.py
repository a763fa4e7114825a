"""Throughput against message size, which shows where a ranking's order changes."""

from collections import Counter
from typing import NamedTuple

from cipherbench.db.figures.formats import figure
from cipherbench.db.figures.reading import Reading
from cipherbench.db.ranking import Ranking
from cipherbench.web.plots.canvas import GRID, PAPER, Canvas, Plot, log_span, plain_log_ticks, style
from cipherbench.web.plots.captions import caption, name_of

MOST_LINES = 12
_LONG_AT = 20_000
"""Where the long rate stands on the axis of bytes."""


class Curve(NamedTuple):
    """Speeds by their place on the axis of bytes."""

    alone: dict[int, float]
    """With one operation at a time, and for a long message."""
    overlapping: dict[int, float]


def curve_of(reading: Reading, clock: float) -> Curve:
    """A design has no point at a size that it refuses."""
    alone = {int(s): r * clock for s, r in reading.rates.items() if s not in ("long", "0")}
    steady, overlaps = reading.rates.get("long"), reading.result.facts.traits.overlaps
    if steady is None or (reading.refuses_long and not (overlaps and alone)):
        return Curve(alone, {})
    if not overlaps:
        return Curve(alone | {_LONG_AT: steady * clock}, {})
    return Curve(alone, {max(alone) if reading.refuses_long else _LONG_AT: steady * clock})


def _ticks(points: Counter[int]) -> list[int]:
    """Whole blocks can make 504 bytes of 512. Of sizes so near, the commonest gets the tick."""
    ticks: list[int] = []
    for size, _ in points.most_common():
        if all(max(size, tick) > 1.5 * min(size, tick) for tick in ticks):
            ticks.append(size)
    return sorted(ticks)


def sizes(ranking: Ranking) -> Plot | None:
    routed = any(row.fmax_mhz for row in ranking.rows)
    name, unit = ("Throughput", "Mbit/s") if routed else ("Rate", "bits/cycle")
    curves: dict[str, Curve] = {}
    for row in ranking.rows[:MOST_LINES]:
        reading = Reading(ranking.candidates[row.design].result, ranking.criteria)
        if (clock := row.fmax_mhz if routed else 1) and any(curve := curve_of(reading, clock)):
            curves[row.design] = curve
    parts = [part for curve in curves.values() for part in curve]
    ticks = _ticks(Counter(size for part in parts for size in part))
    overlaps = any(curve.overlapping for curve in curves.values())
    if len(ticks) < 2 and not overlaps:
        return None
    cut = f" (the first {MOST_LINES} of {len(ranking.rows)})" * (len(ranking.rows) > MOST_LINES)
    key = "\nFilled: one operation at a time. Hollow: operations overlapping" * overlaps

    def draw(canvas: Canvas) -> None:
        axes = canvas.figure.add_subplot(xscale="log", yscale="log", ylabel=f"{name} ({unit})")
        lines = []
        for index, (design, (alone, overlapping)) in enumerate(curves.items()):
            colour, marker, dashes = style(index)
            result_id = ranking.candidates[design].id
            (line,) = axes.plot(
                list(alone), list(alone.values()), marker + dashes, color=colour, lw=1, ms=5
            )
            canvas.link(
                line, result_id, f"{design}: {', '.join(map(figure, alone.values()))} {unit}"
            )
            lines.append(line)
            for size, speed in overlapping.items():
                (point,) = axes.plot(size, speed, marker, color=colour, mfc=PAPER, ms=6)
                canvas.link(point, result_id, f"{design}, overlapping: {figure(speed)} {unit}")
        axes.set_xticks(ticks, ["long" if size == _LONG_AT else str(size) for size in ticks])
        axes.set_xticks([], minor=True)
        axes.set_xlim(log_span([size for part in parts for size in part], 0.05, 0.05))
        axes.set_xlabel(f"Bytes{cut}{key}")
        axes.set_ylim(log_span([speed for part in parts for speed in part.values()]))
        plain_log_ticks(axes.yaxis)
        axes.grid(color=GRID, linewidth=0.5)
        rows = [row for row in ranking.rows if row.design in curves]
        caption(canvas, ranking, rows, ranking.criteria.work)
        names = list(map(name_of, rows))
        canvas.figure.legend(
            lines, names, loc="outside lower center", ncols=2, fontsize=7.5, handlelength=3.2
        )

    height = 3.4 + 0.2 * len(curves)
    return Plot(f"{name} against message size. {ranking.title}", height, draw)
