"""Throughput against area, on log axes."""

import io
import threading
from collections.abc import Sequence
from itertools import cycle
from math import log10

from matplotlib import rc_context, ticker
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from cipherbench.db.rows import Row

_MARKERS = "os^DvPX<>"
_LEAST_DECADES = 0.8
# Matplotlib's settings are global, and the server has threads.
_DRAWING = threading.Lock()


def throughput_against_area(rows: Sequence[Row]) -> bytes:
    points = [
        (row, row.area, row.throughput_mbps) for row in rows if row.throughput_mbps and row.area
    ]
    with (
        _DRAWING,
        rc_context({"svg.fonttype": "none", "svg.hashsalt": "", "text.parse_math": False}),
    ):
        figure = Figure(figsize=(7.2, 4.4), layout="constrained")
        axes = figure.add_subplot(xscale="log", yscale="log", ylabel="Throughput (Mbit/s)")
        for (row, area, throughput), marker in zip(points, cycle(_MARKERS)):
            axes.plot(area, throughput, marker, markersize=8, label=row.design)
        if points:
            axes.set_xlabel(f"Area ({points[0][0].area_unit})")
            axes.set_xlim(_span([area for _, area, _ in points]))
            axes.set_ylim(_span([throughput for _, _, throughput in points]))
            figure.legend(loc="outside right upper", frameon=False)
        _plain_ticks(axes.xaxis)
        _plain_ticks(axes.yaxis)
        axes.grid(alpha=0.3)
        svg = io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()


def _span(values: Sequence[float]) -> tuple[float, float]:
    low, high = log10(min(values)), log10(max(values))
    margin = max(0.1 * (high - low), (_LEAST_DECADES - (high - low)) / 2)
    return 10 ** (low - margin), 10 ** (high + margin)


def _plain_ticks(axis: Axis) -> None:
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.10g}"))
    axis.set_minor_formatter(ticker.NullFormatter())
