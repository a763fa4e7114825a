"""Measures many designs on many targets. One design's failure never stops the others."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from importlib import metadata
from pathlib import Path

from cipherbench.db.records import Result, now
from cipherbench.flows.errors import SourceError
from cipherbench.flows.steps.execute import StoppedError
from cipherbench.harness.backends.registry import backend_for
from cipherbench.harness.backends.request import Request
from cipherbench.harness.config import Config
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.designs.sweep import sweep
from cipherbench.harness.errors import InputError
from cipherbench.harness.measuring.acceptance import objection
from cipherbench.harness.measuring.build import Build
from cipherbench.harness.measuring.plan import RESULT, BuildPlan, plan_of
from cipherbench.harness.measuring.withdrawals import note_result
from cipherbench.harness.messages import say
from cipherbench.harness.running.runner import Runner

# Designs under way, beyond one for each core: enough to choose the long steps from, and few enough
# for their netlists to fit in memory.
_LOOKAHEAD = 4


@dataclass
class Outcome:
    results: list[Result] = field(default_factory=list)
    errors: dict[tuple[str, str], str] = field(default_factory=dict)
    """The bad input that kept a design on a target from giving a result."""
    objections: dict[tuple[str, str], str] = field(default_factory=dict)
    """Why a design on a target fails, although it was measured."""

    @property
    def exit_status(self) -> int:
        failed = self.objections or any(r.status != "ok" for r in self.results)
        return 2 if self.errors else int(bool(failed))


def requests_of(config: Config, catalogue: Catalogue, file: Path | None = None) -> list[Request]:
    """`file` is where the config was read from."""
    needed_file = file if config.cores or config.target else None
    backends = {name: backend_for(config.find_target(name)) for name in config.targets}
    return [
        Request(design, name, backend, config.seeds, config.search, config_file=needed_file)
        for design in sweep(catalogue.select(config.designs), config.params)
        for name, backend in backends.items()
    ]


def run_campaign(
    requests: Sequence[Request],
    runner: Runner,
    keep: Callable[[Result], object],
    earlier: Callable[[str, str], Sequence[Result]] = lambda design, target: (),
) -> Outcome:
    """Hands each result to `keep` as soon as it is whole, unless one of its tools was stopped.

    `earlier` gives a design's results on a target whose routes may be kept. The workspace hears
    of each verdict on RTL, whatever `keep` does.
    """
    outcome = Outcome()

    def refuse(request: Request, error: Exception) -> None:
        say(f"error: {request}: {error}")
        outcome.errors[request.design.name, request.target_name] = str(error)

    async def measure(plan: BuildPlan) -> None:
        try:
            result, conclusive = await _result(plan, runner, earlier)
        except (InputError, SourceError) as error:
            refuse(plan.request, error)
        else:
            note_result(runner.workspace.store, plan.request.design, result)
            if conclusive:
                keep(result)
            outcome.results.append(result)
            if text := objection(plan.request.design, result):
                say(f"FAILED {plan.request}, which was measured all the same: {text}")
                outcome.objections[result.design, result.target] = text
        finally:
            for label in plan.seconds:
                runner.progress.forecast.drop(label)

    plans = plan_of(requests, runner.cache, runner.costs, refuse)
    for plan in plans:
        if not plan.is_cached:
            runner.progress.forecast.expect(plan.seconds)
    plans.sort(key=lambda plan: plan.urgency, reverse=True)
    asyncio.run(_a_few_at_a_time(map(measure, plans), runner))
    return outcome


async def _a_few_at_a_time(work: Iterable[Awaitable[None]], runner: Runner) -> None:
    under_way: set[asyncio.Future[None]] = set()

    async def wait_for_fewer_than(limit: Callable[[], int]) -> None:
        while len(under_way) >= limit():
            # A cluster may grow in the meantime.
            done, _ = await asyncio.wait(under_way, timeout=1, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                under_way.remove(task)
                task.result()

    try:
        for item in work:
            under_way.add(asyncio.ensure_future(item))
            await wait_for_fewer_than(lambda: runner.cores + _LOOKAHEAD)
        await wait_for_fewer_than(lambda: 1)
    finally:
        for task in under_way:
            task.cancel()
        await asyncio.gather(*under_way, return_exceptions=True)


async def _result(
    plan: BuildPlan, runner: Runner, earlier: Callable[[str, str], Sequence[Result]]
) -> tuple[Result, bool]:
    """The result, and whether it says something of the design."""
    request = plan.request
    if kept := runner.cache.get(plan.key, [RESULT]):
        result = Result.model_validate_json(kept[RESULT])
        # The key covers the rest of the provenance.
        commit, modified = request.commit()
        today = {"commit": commit, "modified": modified, "version": metadata.version("cipherbench")}
        provenance = result.provenance.model_copy(update=today)
        return result.model_copy(update={"created": now(), "provenance": provenance}), True
    before = earlier(request.design.name, request.target_name)
    build = Build(replace(request, earlier=before), runner)
    result = await build.result()
    failures, stopped = build.steps.failures, isinstance(build.error, StoppedError)
    if build.error:
        log = f"\n  log: {build.error.log}" if build.error.log else ""
        verdict = "UNFINISHED" if stopped else "FAILED"
        say(f"{verdict} {request}: {result.reason}{log}")
    elif failures:
        # A time-out or a crash may not happen again, so the next run tries those steps anew.
        for failure in failures:
            say(f"warning: {request}: {failure}")
    elif all(old.logs for old in before):
        # The cache holds only what was measured here, and a shipped result has no logs.
        runner.cache.put(plan.key, {RESULT: result.model_dump_json().encode()})
    return result, not stopped
