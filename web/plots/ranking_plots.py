"""The plots of a ranking, by the names that URLs and `cipherbench plot` give them."""

from collections.abc import Callable

from cipherbench.db.ranking import Ranking
from cipherbench.web.plots.bars import bars
from cipherbench.web.plots.canvas import Plot
from cipherbench.web.plots.energy import energy
from cipherbench.web.plots.scatter import scatter
from cipherbench.web.plots.sizes import sizes

PLOTS: dict[str, Callable[[Ranking], Plot | None]] = {
    "scatter": scatter,
    "bars": bars,
    "sizes": sizes,
    "energy": energy,
}
"""Each gives None if the ranking has nothing for it to show."""


def plot_named(name: str, ranking: Ranking, colour: str, rivals: bool = False) -> Plot | None:
    """Only the scatter has colours to choose, and rivals to show."""
    return scatter(ranking, colour, rivals) if name == "scatter" else PLOTS[name](ranking)
