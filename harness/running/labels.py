"""What a step is called in progress lines, plans and recorded costs."""

from typing import NamedTuple

from cipherbench.flows.devices.target import DEFAULT_RECIPE


class Label(NamedTuple):
    action: str
    recipe: str = DEFAULT_RECIPE
    seed: int | None = None
    mhz: int | None = None
    trial: int | None = None
    """Counts the runs of a search, whose recipes and seeds no plan can foresee."""
    title: str = ""
    """Tells one design's step from another's."""

    def __str__(self) -> str:
        return f"{self.title}: {self.step}" if self.title else self.step

    @property
    def step(self) -> str:
        """The label as text, without its title."""
        run = self.trial and f"trial {self.trial}"
        run = f"seed {self.seed}" if self.seed else f"{self.mhz} MHz" if self.mhz else run
        text = f"{self.action}, {run}" if run else self.action
        return text if self.recipe == DEFAULT_RECIPE else f"{text} ({self.recipe})"

    @property
    def as_planned(self) -> "Label":
        """Without what is known only once a search is under way."""
        if self.trial:
            return Label(self.action, trial=self.trial, title=self.title)
        return self._replace(recipe=DEFAULT_RECIPE) if self.seed else self


PACK, ROUTE = "pack", "route"
ELABORATE, ASK, VERIFY_RTL = Label("elaborate"), Label("ask the core"), Label("verify RTL")
RTL_CHECK = ELABORATE, ASK, VERIFY_RTL
DIAGNOSE, LOCATE, LIST_MODULES = Label("diagnose"), Label("find the line"), Label("list modules")
NETLIST_CHECK = EXPAND_NETLIST, VERIFY_NETLIST = Label("expand netlist"), Label("verify netlist")
