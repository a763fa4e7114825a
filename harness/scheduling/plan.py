"""The steps that a campaign is likely to need, worked out without running any."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf

from cipherbench.flows.errors import MissingToolError, SourceError
from cipherbench.harness.cache import Cache
from cipherbench.harness.config import DEFAULT_RECIPE
from cipherbench.harness.errors import InputError
from cipherbench.harness.request import Request
from cipherbench.harness.scheduling.costs import Costs

RESULT = "result.json"
# A search for Vivado's highest clock usually ends within so many runs.
_VIVADO_RUNS = 5


@dataclass(frozen=True)
class Plan:
    request: Request
    key: str
    """Of the whole result, in the cache."""
    is_cached: bool
    seconds: Mapping[str, float | None]
    """For each step, by its label."""

    @property
    def urgency(self) -> tuple[float, int]:
        """What is cached is stored at once. Then the longest, or else the largest, goes first."""
        size = sum(len(file.content) for file in self.request.sources.files)
        return inf if self.is_cached else sum(filter(None, self.seconds.values())), size


def plan_of(
    requests: Sequence[Request],
    cache: Cache,
    costs: Costs,
    refuse: Callable[[Request, Exception], None],
) -> list[Plan]:
    """`refuse` hears of each request whose input is bad."""
    # A missing tool or an unusable library should show before any work is done.
    for target in {request.target for request in requests}:
        target.tool_versions()
        target.area_model()
    plans = []
    for request in requests:
        try:
            key = request.digest()
        except (InputError, MissingToolError, SourceError) as error:
            refuse(request, error)
        else:
            labels = [f"{request}: {action}" for action in _actions(request)]
            plans.append(Plan(request, key, cache.has(key), {s: costs.seconds(s) for s in labels}))
    return plans


def _actions(request: Request) -> list[str]:
    """Each step's input is another's output, so only their names are known beforehand."""
    target, budget = request.target, request.search.budget if request.search else 0
    if target.vivado_part:
        building = [f"vivado, run {run + 1}" for run in range(budget + _VIVADO_RUNS)]
    else:
        mapping = ["convert", "synthesise", "flatten"] if target.native else ["synthesise"]
        building = [
            action if recipe == DEFAULT_RECIPE else f"{action} ({recipe})"
            for recipe in request.recipes
            for action in mapping + ["pack"] * target.routes
        ]
        building += [f"route, trial {trial + 1}" for trial in range(budget * target.routes)]
        building += [f"route, seed {seed}" for seed in request.seeds]
    return ["elaborate", "verify RTL", *building, "expand netlist", "verify netlist"]
