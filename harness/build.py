"""From RTL to figures: verify, synthesise, verify the netlist, place and route."""

import asyncio
import shlex
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from cipherbench.db import records
from cipherbench.db.records import Level, Result
from cipherbench.flows import nextpnr, yosys
from cipherbench.flows.area import Usage, count_area
from cipherbench.flows.errors import DoesNotFitError, FlowError
from cipherbench.flows.execute import TimeLimitError
from cipherbench.flows.netlist import Netlist
from cipherbench.flows.target import Recipe
from cipherbench.harness.design_steps import DesignSteps
from cipherbench.harness.request import Request
from cipherbench.harness.runner import Runner
from cipherbench.harness.verification.suite import Report, Suite

T = TypeVar("T")


@dataclass(frozen=True)
class Mapped:
    """A design after synthesis and packing."""

    recipe: Recipe
    netlist: Netlist
    routable: bytes | None
    usage: Usage


class Build:
    def __init__(self, request: Request, runner: Runner) -> None:
        self._request = request
        self._target = request.target
        self._needs = request.design.table.needs
        self.steps = DesignSteps(runner, str(request), request.sources)
        self.failed_log: Path | None = None

    async def result(self) -> Result:
        """A design that fails gives a result with its reason and no figures."""
        request = self._request
        try:
            outcome = {"status": "ok"} | await self._measure()
        except FlowError as error:
            status = "does not fit" if isinstance(error, DoesNotFitError) else "failed"
            outcome = {"status": status, "reason": str(error)}
            self.failed_log = error.log
        return Result(
            facts=request.design.facts,
            target=request.target_name,
            device=self._target.device,
            created=now(),
            provenance=request.provenance(),
            logs=dict(sorted(self.steps.logs.items())),
            **outcome,
        )

    async def _measure(self) -> dict[str, Any]:
        suite = Suite(self._request.design)
        rtl = await self._verified(suite, await self.steps.rtl_gates(), "RTL")
        mapped = await self.map(self._request.recipe)
        # Routing is the long step, so it does not wait for the verdict on the netlist.
        verifying = asyncio.create_task(self._verify_netlist(suite, mapped))
        routing = asyncio.create_task(self._route(mapped))
        await gather([verifying, routing])
        level, report = verifying.result()
        if report.timings != rtl.timings:
            raise FlowError("the netlist and the RTL take different numbers of cycles")
        return routing.result() | {
            "verification": records.Verification(
                level=level,
                known_answers=report.passed["known answer"],
                skipped=report.skipped,
                cases=report.passed,
            ),
            "timings": report.timings,
            "rates": report.rates,
            "area": _area_record(mapped.usage),
        }

    async def map(self, recipe: Recipe) -> Mapped:
        sources, target = self._request.sources, self._target
        step = yosys.synthesis_step(sources, target, recipe, self._needs)
        outputs = await self.steps.run(step, "synthesise")
        netlist = Netlist.read(outputs[yosys.NETLIST], sources.top)
        routable, packed = None, None
        if target.routes:
            routable = nextpnr.routable(netlist, target)
            outputs = await self.steps.run(nextpnr.pack_step(routable, target), "pack")
            packed = nextpnr.read_packed_luts(outputs[nextpnr.REPORT], target)
        return Mapped(recipe, netlist, routable, count_area(netlist, target.traits, packed))

    async def netlist_gates(self, mapped: Mapped) -> tuple[Level, bytes]:
        used = {"bram": mapped.usage.brams, "dsp": mapped.usage.dsps}
        level: Level
        if any(
            count and block not in self._target.traits.modelled for block, count in used.items()
        ):
            sources = self._request.sources
            level = "pre-map"
            step = yosys.premap_gates_step(sources, self._target, mapped.recipe, self._needs)
        else:
            level, step = "netlist", yosys.mapped_gates_step(mapped.netlist, self._target)
        return level, (await self.steps.run(step, "expand netlist"))[yosys.GATES]

    async def _verify_netlist(self, suite: Suite, mapped: Mapped) -> tuple[Level, Report]:
        level, gates = await self.netlist_gates(mapped)
        return level, await self._verified(suite, gates, "netlist")

    async def _verified(self, suite: Suite, gates: bytes, what: str) -> Report:
        report = await self.steps.verify(suite, gates, f"verify {what}")
        if report.failures:
            request = self._request
            replay = ["cipherbench", "verify", request.design.name]
            replay += ["--target", request.target_name] if what == "netlist" else []
            replay += ["--case", report.failures[0].case.name, "--wave", "failure.vcd"]
            raise FlowError(
                f"the {what} fails verification: {report.summary}. Replay: {shlex.join(replay)}"
            )
        return report

    async def _route(self, mapped: Mapped) -> dict[str, Any]:
        seeds = self._request.seeds
        if not seeds:
            return {}
        clocks = dict(zip(seeds, await gather([self.clock(mapped, s) for s in seeds]), strict=True))
        routed = sorted((clock.fmax_mhz, seed, clock) for seed, clock in clocks.items() if clock)
        if not routed:
            raise FlowError(
                "route: every seed ran out of time. Raise time_limit in the config, or try more seeds"
            )
        _, seed, middle = routed[(len(routed) - 1) // 2]
        return {
            "routes": [
                records.Route(seed=seed, fmax_mhz=clock.fmax_mhz if clock else None)
                for seed, clock in clocks.items()
            ],
            "critical_path": records.CriticalPath(
                seed=seed,
                start=middle.start,
                end=middle.end,
                hops=tuple(records.PathHop(**hop._asdict()) for hop in middle.path),
            ),
        }

    async def clock(self, mapped: Mapped, seed: int) -> nextpnr.Clock | None:
        """None if the router had to be cut off, as happens on some seeds."""
        assert mapped.routable is not None
        step = nextpnr.route_step(mapped.routable, self._target, mapped.recipe, seed)
        try:
            outputs = await self.steps.run(step, f"route, seed {seed}")
        except TimeLimitError:
            return None
        return nextpnr.read_clock(outputs[nextpnr.REPORT])


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


async def gather(work: Sequence[Awaitable[T]]) -> list[T]:
    """Like asyncio.gather, but the first failure stops the rest."""
    tasks = [asyncio.ensure_future(item) for item in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _area_record(usage: Usage) -> records.Area:
    second_value, second_unit = usage.second or (None, None)
    return records.Area(
        value=usage.total,
        unit=usage.unit,
        second_value=second_value,
        second_unit=second_unit,
        luts=usage.luts,
        ffs=usage.flip_flops,
        brams=usage.brams,
        dsps=usage.dsps,
        by_kind=dict(usage.by_kind),
        by_module=tuple(
            records.ModuleArea(module=module, area=area, ffs=ffs)
            for module, (area, ffs) in usage.by_module.items()
        ),
    )
