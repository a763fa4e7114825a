"""Builds a stored result again, and says what differs."""

import asyncio

from cipherbench.db.figures.criteria import Criteria
from cipherbench.db.figures.rows import row_of
from cipherbench.db.figures.table import FIGURES
from cipherbench.db.records import Energy, LongRate, Result, Timing
from cipherbench.flows.steps.tools import YOSYS
from cipherbench.harness.backends.registry import backend_for
from cipherbench.harness.backends.request import Request
from cipherbench.harness.config import Config
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.designs.design import Design
from cipherbench.harness.errors import InputError
from cipherbench.harness.measuring.build import Build
from cipherbench.harness.measuring.withdrawals import note_result
from cipherbench.harness.running.cache import Cache
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.workspace import Workspace


def request_for(
    result: Result, catalogue: Catalogue, config: Config, from_clone: Design | None = None
) -> Request:
    """What was asked for when the result was made. The config gives targets of the user's own."""
    provenance = result.provenance
    design = from_clone if provenance.published else catalogue.find(result.design)
    if provenance.origin == "imported":
        raise InputError(f"{result.design} on {result.target} was imported from a vendor's reports")
    if design is None:
        raise InputError(
            f"the sources of {result.design} are not here. "
            "Get the core from its author, and register it with `cipherbench add`"
        )
    # A result is native too if only its router is, as where none is pinned.
    native = provenance.origin == "native" and provenance.tools.get(YOSYS.name) != YOSYS.version
    try:
        target = config.replacing(native=native).find_target(result.target)
    except InputError:
        raise InputError(
            f"the target {result.target} is not a packaged one: give its config with --config"
        ) from None
    backend = backend_for(target)
    return Request(design, result.target, backend, len(provenance.seeds), provenance.search)


def rebuild(
    result: Result, request: Request, workspace: Workspace, jobs: int | None, time_limit: float
) -> Result:
    """Builds a result again, with the recipe that it used and an empty cache."""
    workspace.create()
    with Cache(workspace.cache).scratch() as empty:
        runner = Runner(workspace, jobs, time_limit, empty)
        rebuilt = asyncio.run(Build(request, runner).result(result.provenance.recipe))
    note_result(workspace.store, request.design, rebuilt)
    return rebuilt


def differences(stored: Result, rebuilt: Result) -> list[str]:
    if stored.status != "ok" or rebuilt.status != "ok":
        outcomes = [result.reason or result.status for result in (stored, rebuilt)]
        same = stored.status == rebuilt.status == "does not fit" and len(set(outcomes)) == 1
        return [] if same else [f"outcome: stored {outcomes[0]}; now {outcomes[1]}"]
    before, after = _figures(stored), _figures(rebuilt)
    if before["area (api)"] is None:
        after["area (api)"] = None  # An earlier release did not record it.
    return [
        f"{name}: stored {before.get(name)}, now {after.get(name)}"
        for name in before | after
        if before.get(name) != after.get(name)
    ]


def _figures(result: Result) -> dict[str, object]:
    """What was measured, then what is ranked or gated. `vars` omits fields unknown here."""
    figures = {f"area ({name})": value for name, value in vars(result.area).items()}
    del figures["area (by_module)"]  # It is our estimate, and no figure of the tools.
    figures |= {f"clock, seed {route.seed}": route.fmax_mhz for route in result.routes}
    for timing in result.timings:
        case = f"{timing.operation} {timing.content} of {timing.size} bytes, {_key(timing)}"
        figures |= {f"{name} ({case})": value for name, value in vars(timing).items()}
    for rate in result.rates:
        case = f"{rate.operation} {rate.content}, {_key(rate)}"
        figures[f"long rate ({case})"] = rate.bits_per_cycle
    for spent in result.power.energies if result.power else ():
        case = f"{spent.operation} {spent.size or 'long'}, {_key(spent)}"
        figures[f"pJ of clock and logic ({case})"] = spent.clock_pj, spent.logic_pj
    figures["faults"] = ", ".join(result.known_faults) or "none"
    row = row_of(result, Criteria())
    return figures | {entry.key: getattr(row, entry.key) for entry in FIGURES if entry.better}


def _key(figure: Timing | LongRate | Energy) -> str:
    return "new key" if figure.new_key else "reused key"
