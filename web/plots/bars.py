"""A ranking's metric as bars, relative to its baseline."""

from cipherbench.db.figures.formats import figure
from cipherbench.db.ranking import Ranking
from cipherbench.web.plots.canvas import GRID, INK, PAPER, Canvas, Plot, label, style
from cipherbench.web.plots.captions import caption, name_of

MOST_BARS = 40


def bars(ranking: Ranking) -> Plot | None:
    by, baseline, rows = ranking.criteria.by, ranking.baseline, ranking.rows[:MOST_BARS]
    base = baseline and baseline.value(by)
    if not (rows and baseline and base):
        return None
    entry = ranking.criteria.figure
    title = f"{ranking.criteria.metric_title.capitalize()} relative to {label(baseline.design)}"
    cut = f"; the first {MOST_BARS} of {len(ranking.rows)}" * (len(ranking.rows) > MOST_BARS)

    def draw(canvas: Canvas) -> None:
        axes = canvas.figure.add_subplot(xlabel=f"{title}\n({entry.better} is better{cut})")
        caption(canvas, ranking, rows, ranking.criteria.workload)
        colour, longest = style(0).colour, 1.0
        for place, row in enumerate(rows):
            ratio = (row.value(by) or 0) / base
            face = PAPER if row.design == baseline.design else colour
            (bar,) = axes.barh(place, ratio, 0.62, color=face, edgecolor=colour)
            canvas.link(bar, ranking.candidates[row.design].id, f"{row.design}: {figure(ratio)}")
            spread = [end / base for end in row.range_of(by)]
            axes.plot(spread, [place] * len(spread), "|-", color=INK, linewidth=0.8, markersize=4)
            reach = max([ratio, *spread])
            value = axes.annotate(
                figure(ratio), (reach, place), (4, 0), textcoords="offset points", va="center"
            )
            # The baseline's line would strike it through.
            value.set_bbox({"facecolor": PAPER, "linewidth": 0, "pad": 0.5})
            longest = max(longest, reach)
        axes.axvline(1, color=INK, linewidth=0.6, linestyle="--", zorder=0.9)
        axes.set_yticks(range(len(rows)), list(map(name_of, rows)))
        axes.set(xlim=(0, 1.14 * longest), ylim=(len(rows) - 0.4, -0.6))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x", color=GRID, linewidth=0.5)

    return Plot(f"{title}. {ranking.title}", 1.7 + 0.22 * len(rows), draw)
