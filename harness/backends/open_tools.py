"""The back ends on open tools: Yosys alone, which gives area, and Yosys with nextpnr."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

from cipherbench.flows.devices.netlist import Netlist
from cipherbench.flows.devices.target import DEFAULT_RECIPE, Recipe, Target
from cipherbench.flows.digest import digest
from cipherbench.flows.ghdl.convert import with_verilog
from cipherbench.flows.hdl.sources import Sources
from cipherbench.flows.nextpnr.report import TimedPath
from cipherbench.flows.nextpnr.routing import route_options
from cipherbench.flows.steps.tools import Tool
from cipherbench.flows.yosys import Synthesis
from cipherbench.harness.backends.backend import METHOD_VERSION, Backend, Measurement
from cipherbench.harness.backends.open_flow import OpenFlow, route_design
from cipherbench.harness.backends.request import Request
from cipherbench.harness.config import recipe_families, recipes
from cipherbench.harness.errors import unknown
from cipherbench.harness.running.labels import LIST_MODULES, NETLIST_CHECK, PACK, ROUTE, Label
from cipherbench.harness.verification.design_steps import DesignSteps
from cipherbench.harness.verification.suite import Suite


class YosysBackend(Backend):
    synthesis_type: ClassVar[type[Synthesis]] = Synthesis

    @classmethod
    def serves(cls, target: Target) -> bool:
        return True

    @property
    def tools(self) -> Sequence[Tool]:
        return [self.target.yosys]

    @property
    def recipe_table(self) -> Mapping[str, Recipe]:
        return recipes(self.recipe_family)

    @property
    def recipe_family(self) -> str:
        """The name of its table in recipes.toml."""
        return self.target.family

    @property
    def recipes(self) -> Sequence[str]:
        return list(self.recipe_table)

    def recipe(self, name: str) -> Recipe:
        if name not in self.recipes:
            raise unknown("recipe", name, self.recipes)
        return self.recipe_table[name]

    def recipes_without_search(self, request: Request) -> Sequence[str]:
        named, known = request.design.table.recipes, recipe_families()
        for family, name in named.items():
            if family not in known:
                raise unknown("family of recipes", family, known)
            if name not in recipes(family):
                raise unknown(f"recipe of {family}", name, recipes(family))
        own = named.get(self.recipe_family, DEFAULT_RECIPE)
        switched = [name for name, each in self.recipe_table.items() if each.switches_wide_luts]
        others = [DEFAULT_RECIPE, *switched] if request.tries_wide_luts and switched else []
        return list(dict.fromkeys([own, *others]))

    def synthesis(self, request: Request, recipe: str) -> Synthesis:
        # The script is known before the text of the converted VHDL, which DesignSteps supplies.
        sources = with_verilog(request.sources, "") if request.sources.has_vhdl else request.sources
        return self.synthesis_type(
            sources, self.target, self.recipe(recipe), request.design.table.needs
        )

    def check(self) -> None:
        super().check()
        self.target.area_model()

    def options_digest(self, searches: bool) -> str:
        target, blank = self.target, Sources("top", (), {}, {})
        options = [
            (self.synthesis_type(blank, target, recipe).script, route_options(target, recipe))
            # A design may name any of them.
            for recipe in self.recipe_table.values()
        ]
        files = target.library_digests()
        return digest(METHOD_VERSION, options, files, target.unit_cell, target.clock_pin)

    def scripts(self, request: Request, recipe: str) -> tuple[Sequence[str], Sequence[str]]:
        synthesis = self.synthesis(request, recipe)
        return synthesis.script, route_options(self.target, synthesis.recipe)

    def planned_steps(self, request: Request) -> list[Label]:
        builds = {recipe: self.synthesis(request, recipe) for recipe in request.recipes}
        return [
            *([LIST_MODULES] if any(build.may_have_copies for build in builds.values()) else []),
            *(Label(step.name, name) for name, build in builds.items() for step in build.steps()),
            *NETLIST_CHECK,
        ]

    async def measure(
        self, request: Request, steps: DesignSteps, suite: Suite, recipe: str | None
    ) -> Measurement:
        return await self.flow(request, steps).measure(suite, recipe)

    async def gates(self, request: Request, steps: DesignSteps, recipe: str) -> bytes:
        return (await self.flow(request, steps).gates(recipe))[1]

    async def clock(
        self, netlist: Netlist, recipe: Recipe, steps: DesignSteps, label: Label
    ) -> TimedPath | None:
        """Of a netlist that the gate has rebuilt, for a back end that has a clock."""
        return await route_design(netlist, self.target, recipe, steps, label)

    def flow(self, request: Request, steps: DesignSteps) -> OpenFlow:
        return OpenFlow(request, steps, partial(self.synthesis, request))


class NextpnrBackend(YosysBackend):
    has_clock = True

    @classmethod
    def serves(cls, target: Target) -> bool:
        return target.routes

    @property
    def tools(self) -> Sequence[Tool]:
        return [self.target.yosys, self.target.nextpnr]

    def seeds(self, count: int) -> tuple[int, ...]:
        return tuple(range(1, count + 1))

    def planned_steps(self, request: Request) -> list[Label]:
        search = request.choice
        budget = search.budget if search and not search.ignores_clock else 0
        return [
            *super().planned_steps(request),
            *(Label(PACK, recipe) for recipe in request.recipes),
            *(Label(ROUTE, trial=trial + 1) for trial in range(budget)),
            *(Label(ROUTE, seed=seed) for seed in request.seeds),
        ]
