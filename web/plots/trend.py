"""A design's area, clock and cycles over its results."""

from collections.abc import Sequence
from math import ceil, nan

from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from cipherbench.db.figures.formats import figure
from cipherbench.db.views.history import HistoryEntry
from cipherbench.web.plots.canvas import GRID, PAPER, QUIET, Canvas, Plot, label, style
from cipherbench.web.plots.captions import basis_line

_MOST_TICKS = 7


def trend(entries: Sequence[HistoryEntry]) -> Plot | None:
    summaries = [entry.summary for entry in entries]
    unit = next((s.area_unit for s in summaries if s.area_unit), "")
    titles = {"area": f"Area ({label(unit)})", "fmax_mhz": "Clock (MHz)", "cycles": "Cycles, 64 B"}
    if summaries[-1].kind == "block":
        titles["cycles"] = "Cycles, a block"
    shown = [field for field in titles if any(getattr(s, field) for s in summaries)]
    if not shown:
        return None
    changes = [place for place, entry in enumerate(entries) if entry.flow_change and place]

    def draw(canvas: Canvas) -> None:
        status = summaries[-1].security_status
        security = f"{label(summaries[-1].design)} on {label(summaries[-1].target)}\nSecurity: " + (
            status.upper() if status == "broken" else status
        )
        imported = any(summary.origin == "imported" for summary in summaries)
        security += "; Crosses: imported, not reproduced" * imported
        security += "; Hollow: stale" * any(entry.stale for entry in entries)
        if basis := next((s.clock_basis for s in summaries if s.clock_basis), None):
            security += f"\n{basis_line(basis)}"
        canvas.figure.suptitle(security, x=0.01, ha="left", fontsize=7.5, color=QUIET)
        panels = canvas.figure.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
        for index, (axes, field) in enumerate(zip(panels, shown, strict=True)):
            colour, marker, _ = style(index)
            values = [getattr(summary, field) or nan for summary in summaries]
            # The line breaks at a change of tools, across which nothing is comparable.
            for start, end in zip([0, *changes], [*changes, len(entries)], strict=True):
                axes.plot(range(start, end), values[start:end], color=colour, linewidth=1)
            for place, summary in enumerate(summaries):
                if value := getattr(summary, field):
                    shape = "x" if summary.origin == "imported" else marker
                    face = PAPER if entries[place].stale else colour
                    (point,) = axes.plot(place, value, shape, color=colour, mfc=face, ms=4)
                    canvas.link(point, summary.id, f"{titles[field]}: {figure(value)}")
                    if field == "fmax_mhz":
                        spread = [summary.fmax_min_mhz, summary.fmax_max_mhz]
                        axes.plot([place, place], spread, color=colour, linewidth=0.8)
            for place in changes:
                axes.axvline(place - 0.5, color=QUIET, linestyle="--", linewidth=0.9)
            axes.set_ylabel(titles[field])
            axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
            axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
            axes.grid(axis="y", color=GRID, linewidth=0.5)
        ticks = range(len(entries) - 1, -1, -ceil(len(entries) / _MOST_TICKS))
        names = [label((summaries[t].commit or "")[:7] or summaries[t].created[:10]) for t in ticks]
        panels[-1].set_xticks(ticks, names, fontsize=7.5)
        panels[-1].set_xlim(-0.5, len(entries) - 0.5)
        panels[-1].set_xlabel("Commit" + " (dashed: the tools or options changed)" * bool(changes))

    newest = summaries[-1]
    return Plot(f"The history of {newest.design} on {newest.target}", 0.6 + 1.5 * len(shown), draw)
