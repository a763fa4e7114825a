"""Measures many designs on many targets. One design's failure never stops the others."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from cipherbench.db.records import Result
from cipherbench.flows.errors import SourceError
from cipherbench.harness.build import Build, now
from cipherbench.harness.catalogue import Catalogue
from cipherbench.harness.concurrency import gather
from cipherbench.harness.config import Config
from cipherbench.harness.errors import InputError
from cipherbench.harness.request import Request
from cipherbench.harness.runner import Runner
from cipherbench.harness.sweep import sweep

_RESULT = "result.json"


@dataclass
class Outcome:
    results: list[Result] = field(default_factory=list)
    errors: dict[tuple[str, str], str] = field(default_factory=dict)
    """The bad input that kept a design on a target from giving a result."""

    @property
    def exit_status(self) -> int:
        return 2 if self.errors else int(any(r.status != "ok" for r in self.results))


def requests_of(config: Config, catalogue: Catalogue) -> list[Request]:
    targets = {name: config.find_target(name) for name in config.targets}
    return [
        Request(design, name, target, config.seeds, config.search)
        for design in sweep(catalogue.select(config.designs), config.params)
        for name, target in targets.items()
    ]


def run_campaign(
    requests: Sequence[Request], runner: Runner, keep: Callable[[Result], object]
) -> Outcome:
    """Hands each result to `keep` as soon as it is whole."""
    # A missing tool or an unusable library should show before any work is done.
    for target in {request.target for request in requests}:
        target.tool_versions()
        target.area_model()
    outcome = Outcome()

    async def measure(request: Request, admission: asyncio.Semaphore) -> None:
        try:
            async with admission:
                result = await _result(request, runner)
        except (InputError, SourceError) as error:
            runner.progress.say(f"error: {request}: {error}")
            outcome.errors[request.design.name, request.target_name] = str(error)
        else:
            keep(result)
            outcome.results.append(result)

    async def measure_all() -> None:
        # Enough designs under way to keep every core busy, and few enough to fit in memory.
        admission = asyncio.Semaphore(runner.jobs + 2)
        await gather([measure(request, admission) for request in requests])

    asyncio.run(measure_all())
    return outcome


async def _result(request: Request, runner: Runner) -> Result:
    key = request.digest()
    if kept := runner.cache.get(key, [_RESULT]):
        result = Result.model_validate_json(kept[_RESULT])
        provenance = request.provenance(result.provenance.recipe)
        return result.model_copy(update={"created": now(), "provenance": provenance})
    build = Build(request, runner)
    result = await build.result()
    if result.status != "ok":
        log = f"\n  log: {build.failed_log}" if build.failed_log else ""
        runner.progress.say(f"FAILED {request}: {result.reason}{log}")
    elif build.steps.failures:
        # A time-out or a crash may not happen again, so the next run tries those steps anew.
        for failure in build.steps.failures:
            runner.progress.say(f"warning: {request}: {failure}")
    else:
        runner.cache.put(key, {_RESULT: result.model_dump_json().encode()})
    return result
