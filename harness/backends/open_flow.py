"""Yosys and nextpnr: synthesise, verify the netlist, place and route."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from cipherbench.db import records
from cipherbench.db.records import Level
from cipherbench.flows import yosys
from cipherbench.flows.devices.area import count_area
from cipherbench.flows.devices.netlist import Netlist
from cipherbench.flows.devices.target import DEFAULT_RECIPE, Recipe, Target
from cipherbench.flows.digest import digest
from cipherbench.flows.errors import FlowError
from cipherbench.flows.nextpnr import routing
from cipherbench.flows.nextpnr.report import TimedPath, lack_of_room, read_clock, read_packing
from cipherbench.flows.steps.execute import TimeLimitError, UnroutedError
from cipherbench.flows.steps.step import LOG
from cipherbench.harness.backends.backend import METHOD_VERSION, Measurement
from cipherbench.harness.backends.critical_path import path_record
from cipherbench.harness.backends.request import Request
from cipherbench.harness.backends.search import FIRST_SEED, choose_recipe, size_of
from cipherbench.harness.running import labels
from cipherbench.harness.running.concurrency import gather
from cipherbench.harness.running.labels import Label
from cipherbench.harness.running.runner import Outputs
from cipherbench.harness.verification.design_steps import DesignSteps
from cipherbench.harness.verification.report import Report
from cipherbench.harness.verification.suite import Suite

Routing = tuple[list[records.Route], records.CriticalPath | None, str | None]
_MOST_STARTS = 4


class Mapped(NamedTuple):
    netlist: Netlist
    usage: records.Area


async def map_design(synthesis: yosys.Synthesis, steps: DesignSteps, recipe: str) -> Mapped:
    """Synthesises and packs. `recipe` names the steps in the progress lines."""
    target, synthesis = synthesis.target, await steps.prepared(synthesis)
    outputs: Outputs = {}
    for step in synthesis.steps():
        outputs = await steps.run(step.taking(outputs), Label(step.name, recipe))
    netlist = Netlist.read(outputs[yosys.NETLIST], synthesis.sources.top)
    packing = None
    if target.routes:
        step = routing.pack_step(netlist, target)
        outputs = await steps.run(step, Label(labels.PACK, recipe))
        packing = read_packing(outputs[routing.REPORT], outputs[LOG], target.router, target.device)
    return Mapped(netlist, records.Area(**vars(count_area(netlist, target.area_model(), packing))))


async def route_design(
    netlist: Netlist, target: Target, recipe: Recipe, steps: DesignSteps, label: Label
) -> TimedPath | None:
    """Routes on the label's seed. None if the router had to be cut off, as on some seeds."""
    assert label.seed is not None
    step = routing.route_step(netlist, target, recipe, label.seed)
    router, starts = target.router, count(1)
    while True:
        try:
            return read_clock((await steps.run(step, label))[routing.REPORT])
        except TimeLimitError:
            return None
        except FlowError as error:
            log = error.read_log()
            may_pass = router.passing_fault and router.passing_fault in log
            if not may_pass or next(starts) == _MOST_STARTS:
                raise lack_of_room(log, router, target.device) or error from None


class OpenFlow:
    """Takes one design through the open tools."""

    def __init__(
        self, request: Request, steps: DesignSteps, synthesis: Callable[[str], yosys.Synthesis]
    ) -> None:
        self._synthesis = synthesis
        self._request = request
        self._target = request.target
        self._steps = steps
        self._mapped: dict[str, Mapped] = {}
        self._trials = count(1)

    async def measure(self, suite: Suite, recipe: str | None) -> Measurement:
        request = self._request
        if recipe is None and request.choice:
            self._steps.chosen = await self._earlier_choice() or await choose_recipe(
                self, request.recipes, request.choice, self._target.routes
            )
        recipe, _ = self._steps.chosen
        mapped = await self.map(recipe)
        self._steps.end_search()
        # Routing is the long step, so it does not wait for the verdict on the netlist.
        verifying = asyncio.create_task(self._verify(suite, recipe))
        placing = asyncio.create_task(self._route(recipe))
        await gather([verifying, placing])
        level, report = verifying.result()
        basis = self._target.router.clock_basis if request.seeds else None
        return Measurement(mapped.usage, level, report, *placing.result(), clock_basis=basis)

    async def map(self, recipe: str) -> Mapped:
        if recipe not in self._mapped:
            self._mapped[recipe] = await map_design(self._synthesis(recipe), self._steps, recipe)
        return self._mapped[recipe]

    async def area(self, recipe: str) -> float:
        area = (await self.map(recipe)).usage
        return size_of(area, self._request.target.family, self._request.choice)

    async def clock(self, recipe: str, seed: int) -> TimedPath | None:
        netlist, options = (await self.map(recipe)).netlist, self._synthesis(recipe).recipe
        trial = next(self._trials) if seed >= FIRST_SEED else None
        label = Label(labels.ROUTE, recipe, seed, trial=trial)
        return await route_design(netlist, self._target, options, self._steps, label)

    async def gates(self, recipe: str) -> tuple[Level, bytes]:
        mapped = await self.map(recipe)
        level: Level
        if mapped.usage.brams or mapped.usage.dsps:
            synthesis = await self._steps.prepared(self._synthesis(recipe))
            level, step = "pre-map", synthesis.premap_gates_step()
        else:
            level, step = "netlist", yosys.mapped_gates_step(mapped.netlist, self._target)
        return level, (await self._steps.run(step, labels.EXPAND_NETLIST))[yosys.GATES]

    async def _verify(self, suite: Suite, recipe: str) -> tuple[Level, Report]:
        level, gates = await self.gates(recipe)
        replay = replay_arguments(self._request, recipe)
        return level, await self._steps.verified(suite, gates, labels.VERIFY_NETLIST, *replay)

    async def _routing_digest(self, recipe: str) -> str:
        netlist, options = (await self.map(recipe)).netlist, self._synthesis(recipe).recipe
        return digest(METHOD_VERSION, routing.route_step(netlist, self._target, options, 0).digest)

    async def _earlier_choice(self) -> tuple[str, Sequence[records.Attempt]] | None:
        """That of the same search on the same logic, if its winner still has the same netlist."""
        request = self._request
        logic = request.design.logic_digest(self._target.family)
        today = logic, request.backend.effort(request.search)
        for result in request.earlier:
            then = result.provenance
            tried = {attempt.recipe for attempt in result.attempts} == set(request.recipes)
            alike = result.routes and tried and (then.logic_digest, then.effort) == today
            if alike and result.routing_digest == await self._routing_digest(then.recipe):
                return then.recipe, result.attempts
        return None

    async def _route(self, recipe: str) -> Routing:
        """Routes the seeds that no earlier result has for this very netlist."""
        seeds = self._request.seeds
        if not seeds:
            return [], None, None
        key = await self._routing_digest(recipe)
        same = [result for result in self._request.earlier if result.routing_digest == key]
        known: dict[int, float] = {}
        for result in reversed(same):
            known |= {route.seed: route.fmax_mhz for route in result.routes if route.fmax_mhz}
            runs = [(result.provenance.recipe, route.seed) for route in result.routes]
            runs += [(a.recipe, a.seed) for a in result.attempts if a.seed]
            routings = {Label(labels.ROUTE, *run).step for run in runs}
            self._steps.logs |= {step: log for step, log in result.logs.items() if step in routings}
        due = [seed for seed in seeds if seed not in known]
        clocks = dict(zip(due, await gather(self.clock(recipe, s) for s in due), strict=True))
        mhz = {**known, **{seed: clock.fmax_mhz for seed, clock in clocks.items() if clock}}
        routed = sorted((mhz[seed], seed) for seed in seeds if seed in mhz)
        if not routed:
            raise UnroutedError("route: every seed ran out of time. Raise time_limit in the config")
        _, seed = routed[(len(routed) - 1) // 2]
        path = next((p for r in same if (p := r.critical_path) and p.seed == seed), None)
        if path is None:
            middle = clocks.get(seed) or await self.clock(recipe, seed)
            if middle is None or middle.fmax_mhz != mhz[seed]:
                raise FlowError(f"route: seed {seed} did not give its recorded clock again")
            path = path_record(middle, seed, (await self.map(recipe)).netlist, self._request)
        return [records.Route(seed=s, fmax_mhz=mhz.get(s)) for s in seeds], path, key


def replay_arguments(request: Request, recipe: str) -> list[str]:
    """Those with which `verify` checks the same netlist."""
    replay = [request.design.name, "--target", request.target_name]
    replay += [] if recipe == request.recipes[0] == DEFAULT_RECIPE else ["--recipe", recipe]
    replay += ["--native"] if request.target.native else []
    return replay + request.config_option
