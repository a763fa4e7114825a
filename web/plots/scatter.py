"""Throughput against logic or area, on log axes."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from matplotlib.axes import Axes

from cipherbench.db.figures.formats import figure, number
from cipherbench.db.figures.rows import Row
from cipherbench.db.ranking import Ranking, rank
from cipherbench.web.plots.canvas import (
    FAINT,
    GRID,
    INK,
    PAPER,
    QUIET,
    Canvas,
    Plot,
    label,
    log_span,
    plain_log_ticks,
    style,
)
from cipherbench.web.plots.captions import caption, name_of
from cipherbench.web.plots.labels import Box, Point, place_labels

MOST_POINTS = 300
COLOURINGS: dict[str, Callable[[Row], str]] = {
    "cipher": lambda row: row.cipher,
    "security": lambda row: row.security_status,
    "conformance": lambda row: row.conformance,
    "origin": lambda row: row.origin,
    "cores": lambda row: "public" if row.as_published else "ours",
}
"""What colours and shapes can tell apart."""
# A label looks the same in every plot, and what calls for care is orange.
_LOOK_OF_LABEL = {
    **dict.fromkeys(("unbroken", "api", "pinned", "ours"), 0),
    **dict.fromkeys(("broken", "fragile", "imported"), 1),
    **dict.fromkeys(("standard", "strict", "native", "public"), 2),
}
_MOST_LABELS = 60
_CROWD, _THRONG = 10, 25
_POINTS_PER_INCH = 72


class Dot(NamedTuple):
    row: Row
    area: float
    speed: float


def scatter(ranking: Ranking, colouring: str = "cipher", rivals: bool = False) -> Plot | None:
    """Plots throughput against size, or bits a cycle for a target with no clock.

    With `rivals`, the designs that the filter on the cipher leaves out lie behind, unnamed.
    """
    rows = [*ranking.rows, *(row for others in ranking.others.values() for row in others)]
    routed = any(row.throughput_mbps for row in rows)
    in_area = ranking.criteria.by in ("area", "tpa") or ranking.criteria.unit == "second"
    cost = "area" if in_area else "logic"
    dots = _dots(rows, cost, routed)
    if not dots:
        return None
    name, unit = ("Throughput", "Mbit/s") if routed else ("Rate", "bits/cycle")
    cut = f" (the first {MOST_POINTS} of {len(dots)} designs)" * (len(dots) > MOST_POINTS)
    dots, first = dots[:MOST_POINTS], dots[0].row
    area_unit = first.area_unit if in_area else first.logic_unit
    bound = ", a lower bound" * (in_area and first.area_is_bound)

    def draw(canvas: Canvas) -> None:
        canvas.figure.set_dpi(_POINTS_PER_INCH)
        axes = canvas.figure.add_subplot(xscale="log", yscale="log", ylabel=f"{name} ({unit})")
        axes.set_xlabel(f"{cost.capitalize()} ({label(area_unit)}{bound}){cut}")
        caption(canvas, ranking, [dot.row for dot in dots], ranking.criteria.workload)
        behind = _dots(_rivals(ranking), cost, routed)[:MOST_POINTS] if rivals else []
        # The large and fast designs crowd into one corner, and their names need room.
        axes.set_xlim(log_span([dot.area for dot in (*dots, *behind)], 0.12, 0.3))
        axes.set_ylim(log_span([dot.speed for dot in (*dots, *behind)], 0.05, 0.13))
        plain_log_ticks(axes.xaxis)
        plain_log_ticks(axes.yaxis)
        axes.grid(color=GRID, linewidth=0.5)
        _equal_efficiency(
            axes, label(f"{unit} per {area_unit.removesuffix('s') if in_area else cost}")
        )
        # A design whose area leaves out its block RAM bounds nothing, unless that was asked for.
        whole = [d for d in dots if ranking.criteria.hard_blocks or not (d.row.brams or d.row.dsps)]
        sound = [dot for dot in whole or dots if not dot.row.is_broken]
        front = pareto_front([dot for dot in sound if not dot.row.not_reproduced] or sound)
        steps = _steps(axes, front, f"Pareto front{' of this cipher' * bool(behind)}")
        _sweeps(axes, dots)
        if behind:
            areas, speeds = [dot.area for dot in behind], [dot.speed for dot in behind]
            axes.plot(areas, speeds, ".", color=FAINT, zorder=1.8, label="other ciphers' designs")
        if any(dot.row.rank is None for dot in dots):
            axes.plot([], "o", color=QUIET, markerfacecolor=PAPER, label="not its cipher's best")
        if any(dot.row.not_reproduced for dot in dots):
            axes.plot([], "x", color=QUIET, label="imported, not reproduced")
        group_of = COLOURINGS[colouring]
        groups = [group_of(dot.row) for dot in dots]
        looks = {group: style(index) for index, group in enumerate(dict.fromkeys(groups))}
        if colouring != "cipher":
            looks = {group: style(_LOOK_OF_LABEL.get(group, 5)) for group in looks}
            for group, look in looks.items():
                axes.plot([], look.marker, color=look.colour, label=f"{colouring}: {group}")
        entries = len(axes.get_legend_handles_labels()[1])
        canvas.figure.legend(
            loc="outside lower center", ncols=3 if entries < 4 else 2, fontsize=7.5
        )
        for (row, area, speed), group in zip(reversed(dots), reversed(groups), strict=True):
            colour, marker, _ = looks[group]
            marker = "x" if row.not_reproduced else marker
            if routed and (spread := row.range_of("throughput")):
                axes.plot([area, area], spread, color=colour, linewidth=0.8)
            face = colour if row.rank else PAPER
            (point,) = axes.plot(area, speed, marker, color=colour, markerfacecolor=face)
            tooltip = f"{row.design}: {number(area)} {area_unit}, {figure(speed)} {unit}"
            canvas.link(point, ranking.candidates[row.design].id, tooltip)
        named, unnamed = _in_naming_order(dots, front), behind * (len(behind) <= _MOST_LABELS)
        colours = [looks[group_of(dot.row)].colour for dot in named]
        _name_dots(canvas, axes, [*named, *unnamed], steps, ranking, colours)

    height = 8.0 if len(dots) > _THRONG else 6.2 if len(dots) > _CROWD else 4.8
    return Plot(f"{name} against {cost}, on log axes. {ranking.title}", height, draw)


def _dots(rows: Sequence[Row], cost: str, routed: bool) -> list[Dot]:
    speeds = (row.throughput_mbps if routed else row.bits_per_cycle for row in rows)
    points = zip(rows, (row.value(cost) for row in rows), speeds, strict=True)
    return [Dot(row, area, speed) for row, area, speed in points if area and speed]


def _rivals(ranking: Ranking) -> list[Row]:
    """Broken ciphers are left out, since an unnamed point could carry no warning."""
    every = ranking.criteria.model_copy(update={"cipher": None, "each": True})
    own = {row.cipher for row in ranking.rows}
    rows = rank(ranking.candidates.values(), every).rows
    return [row for row in rows if row.cipher not in own and not row.is_broken]


def pareto_front(dots: Sequence[Dot]) -> list[Dot]:
    """Those for which nothing is both as small and faster, smallest first."""
    front: list[Dot] = []
    for dot in sorted(dots, key=lambda dot: (dot.area, -dot.speed)):
        if not front or dot.speed > front[-1].speed:
            front.append(dot)
    return front


def sweeps(dots: Sequence[Dot]) -> list[list[Dot]]:
    """Designs that differ only in the last parameter of their names, in its order."""
    groups: dict[str, list[tuple[int, Dot]]] = {}
    for dot in dots:
        stem, _, value = dot.row.design.rpartition("=")
        if "+" in stem and value.removeprefix("-").isdecimal():
            groups.setdefault(stem, []).append((int(value), dot))
    runs = [sorted(group, key=lambda member: member[0]) for group in groups.values()]
    return [[dot for _, dot in run] for run in runs if len(run) > 1]


def _steps(axes: Axes, front: Sequence[Dot], name: str) -> list[Point]:
    """Draws the front as steps, and returns their corners."""
    if not front:
        return []
    corners, level = [], axes.get_ylim()[0]
    for _, area, speed in front:
        corners += [(area, level), (area, speed)]
        level = speed
    corners.append((axes.get_xlim()[1], level))
    axes.plot(*zip(*corners, strict=True), "--", color=QUIET, linewidth=0.8, label=name)
    return corners


def _sweeps(axes: Axes, dots: Sequence[Dot]) -> None:
    for index, run in enumerate(sweeps(dots)):
        areas, speeds = [dot.area for dot in run], [dot.speed for dot in run]
        name = "parameter sweep" if index == 0 else None
        axes.plot(areas, speeds, color=INK, linewidth=0.8, label=name, gid=f"sweep-{index}")


def _equal_efficiency(axes: Axes, unit: str) -> None:
    """Each line has its value where it leaves the plot."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    decades = range(floor(log10(bottom / right)), ceil(log10(top / left)))
    steps = (1, 2, 5) if len(decades) <= 2 else (1, 3) if len(decades) <= 4 else (1,)
    ratios = [step * 10.0**decade for decade in decades for step in steps]
    crossing = [ratio for ratio in ratios if bottom / right * 1.3 < ratio < top / left / 1.3]
    for ratio in crossing:
        name = f"equal {unit}" if ratio == crossing[0] else None
        speeds = [ratio * left, ratio * right]
        axes.plot([left, right], speeds, ":", color=QUIET, linewidth=0.6, label=name)
        end = min(right, top / ratio)
        at_side = end == right
        axes.annotate(
            f"{ratio:.3g}",
            (end, min(top, ratio * end)),
            (2, 0) if at_side else (0, 2),
            textcoords="offset points",
            ha="left" if at_side else "center",
            va="center" if at_side else "bottom",
            annotation_clip=False,
            fontsize=7,
            color=QUIET,
        )


def _in_naming_order(dots: Sequence[Dot], front: Sequence[Dot]) -> list[Dot]:
    """Each cipher's first point, since its others look the same; then warnings; then the front."""
    first = {dot.row.cipher: dot for dot in reversed(dots)}
    return sorted(
        dots,
        key=lambda dot: (first[dot.row.cipher] is not dot, not dot.row.is_broken, dot not in front),
    )


def _name_dots(
    canvas: Canvas,
    axes: Axes,
    dots: Sequence[Dot],
    steps: Sequence[Point],
    ranking: Ranking,
    colours: Sequence[str],
) -> None:
    """Names the first dots, which have colours. The names keep off the others too."""
    count = len(colours)
    # Labels are placed in the finished frame, which must then stay where it is.
    canvas.figure.draw_without_rendering()
    canvas.figure.set_layout_engine("none")
    size = 7 if count > _THRONG else 7.5
    texts = [
        axes.text(1, 1, name_of(dot.row), fontsize=size, ha="center", va="center")
        for dot in dots[: min(count, _MOST_LABELS)]
    ]
    extents = [text.get_window_extent() for text in texts]
    places = place_labels(
        [(float(x), float(y)) for x, y in axes.transData.transform([dot[1:] for dot in dots])],
        [(float(extent.width) + 3, float(extent.height) + 1.5) for extent in extents],
        Box(*map(float, axes.bbox.extents)),
        [(float(x), float(y)) for x, y in axes.transData.transform(steps)] if steps else (),
    )
    to_data = axes.transData.inverted().transform
    for dot, text, place, colour in zip(dots, texts, places, colours, strict=False):
        if place is None:
            text.remove()
            continue
        box = place.box
        x, y = to_data(((box.left + box.right) / 2, (box.bottom + box.top) / 2))
        text.set(position=(x, y), color=colour)
        canvas.link(text, ranking.candidates[dot.row.design].id, dot.row.design)
        if place.needs_leader:
            axes.plot(*to_data([place.point, place.anchor]).T, color=colour, lw=0.5, zorder=1.9)
    if unnamed := count - sum(map(bool, places)):
        axes.set_xlabel(f"{axes.get_xlabel()}. No room for {unnamed} of {count} names")
