"""Energy for each bit, split into what the clock, the logic and leakage spend."""

from cipherbench.db.figures.formats import figure
from cipherbench.db.ranking import Ranking
from cipherbench.web.plots.bars import MOST_BARS
from cipherbench.web.plots.canvas import GRID, PAPER, Canvas, Plot, style
from cipherbench.web.plots.captions import caption, name_of

_PARTS = {"logic": "power_logic_mw", "clock": "power_clock_mw", "leakage": "power_leakage_mw"}


def energy(ranking: Ranking) -> Plot | None:
    measured = [row for row in ranking.rows if row.energy_pj_per_bit]
    rows = sorted(measured, key=lambda row: row.energy_pj_per_bit)[:MOST_BARS]
    if not rows:
        return None
    clocks = " or ".join(dict.fromkeys(figure(row.power_mhz) for row in rows))
    cut = f"; the lowest {MOST_BARS} of {len(measured)}" * (len(measured) > MOST_BARS)

    def draw(canvas: Canvas) -> None:
        axes = canvas.figure.add_subplot(xlabel=f"pJ/bit at {clocks} MHz (lower is better{cut})")
        caption(canvas, ranking, rows, ranking.criteria.workload)
        for place, row in enumerate(rows):
            left = 0.0
            for index, (part, key) in enumerate(_PARTS.items()):
                share = row.energy_pj_per_bit * getattr(row, key) / row.power_mw
                colour, name = style(index).colour, None if place else part
                (bar,) = axes.barh(place, share, 0.62, left, color=colour, ec=PAPER, label=name)
                tooltip = f"{row.design}, {part}: {figure(share)} pJ/bit"
                canvas.link(bar, ranking.candidates[row.design].id, tooltip)
                left += share
            total = figure(row.energy_pj_per_bit)
            axes.annotate(total, (left, place), (4, 0), textcoords="offset points", va="center")
        axes.set_yticks(range(len(rows)), list(map(name_of, rows)))
        axes.set(xlim=(0, 1.14 * rows[-1].energy_pj_per_bit), ylim=(len(rows) - 0.4, -0.6))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x", color=GRID, linewidth=0.5)
        canvas.figure.legend(loc="outside lower center", ncols=len(_PARTS), fontsize=7.5)

    return Plot(f"Energy for each bit. {ranking.title}", 2.0 + 0.22 * len(rows), draw)
