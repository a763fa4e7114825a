"""Chooses a recipe within a budget of routings, the same way for every design.

Every recipe is synthesised. The most promising are then routed in rounds, on a new seed each, and
the weakest drop out after each round. The default stays to the end: the winner must beat it.
"""

from collections.abc import Sequence
from math import ceil
from statistics import fmean
from typing import Protocol

from cipherbench.db.records import Attempt, Search
from cipherbench.flows.errors import FlowError
from cipherbench.flows.nextpnr_report import Clock
from cipherbench.harness.concurrency import gather
from cipherbench.harness.config import DEFAULT_RECIPE, MAX_SEEDS

# Above every final seed, so that the reported clock owes nothing to a lucky choice.
FIRST_SEED = MAX_SEEDS + 1
# No option has been seen to repay this much more area with its clock.
_HOPELESS_AREA = 1.25


class Flow(Protocol):
    async def area(self, recipe: str) -> float: ...
    async def clock(self, recipe: str, seed: int) -> Clock | None: ...


async def choose_recipe(
    flow: Flow, recipes: Sequence[str], search: Search, routes: bool
) -> tuple[str, list[Attempt]]:
    areas, attempts = await _synthesise_all(flow, recipes)
    # Sorting is stable, so the default wins a tie.
    by_area = sorted(areas, key=areas.__getitem__)
    if search.objective == "area" or not routes:
        return by_area[0], attempts
    field = list(areas)
    if search.objective == "tpa":
        field = [name for name in by_area if areas[name] <= _HOPELESS_AREA * areas[by_area[0]]]
    clocks: dict[str, list[float]] = {name: [] for name in areas}

    async def route(recipe: str, seed: int) -> Attempt:
        try:
            clock = await flow.clock(recipe, seed)
            outcome = "routed" if clock else "cut off"
        except FlowError as error:
            clock, outcome = None, str(error)
        fmax = clock.fmax_mhz if clock else None
        clocks[recipe] += [fmax] if fmax else []
        return Attempt(recipe=recipe, area=areas[recipe], seed=seed, fmax_mhz=fmax, outcome=outcome)

    def score(recipe: str) -> float:
        cost = max(areas[recipe], 1) if search.objective == "tpa" else 1
        return fmean(clocks[recipe] or [0]) / cost

    left, seed, places = search.budget, FIRST_SEED, max(2, search.budget // 2)
    if search.objective == "throughput":
        # Area says nothing about speed, so as many as possible get a first routing.
        places = max(places, search.budget - 2)
    while left >= 2 and len(field := _best(field, min(places, left), DEFAULT_RECIPE in areas)) > 1:
        attempts += await gather(route(recipe, seed) for recipe in field)
        field.sort(key=score, reverse=True)
        left, seed, places = left - len(field), seed + 1, max(2, ceil(len(field) * 0.6))
    return field[0], attempts


async def _synthesise_all(
    flow: Flow, recipes: Sequence[str]
) -> tuple[dict[str, float], list[Attempt]]:
    """A recipe that fails is dropped. If all do, the first one's failure is the design's."""

    async def synthesise(recipe: str) -> float | FlowError:
        try:
            return await flow.area(recipe)
        except FlowError as error:
            return error

    outcomes = dict(zip(recipes, await gather(map(synthesise, recipes)), strict=True))
    areas = {name: area for name, area in outcomes.items() if not isinstance(area, FlowError)}
    if not areas:
        raise next(error for error in outcomes.values() if isinstance(error, FlowError))
    return areas, [
        Attempt(recipe=n, area=areas.get(n), outcome="synthesised" if n in areas else str(outcome))
        for n, outcome in outcomes.items()
    ]


def _best(field: Sequence[str], places: int, with_default: bool) -> list[str]:
    """The leaders, in their order, with the default among them."""
    leaders = list(field[:places])
    if with_default and DEFAULT_RECIPE not in leaders:
        leaders = [*leaders[: places - 1], DEFAULT_RECIPE]
    return leaders
