"""Runs the steps that turn a design's VHDL into Verilog."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cipherbench.flows.errors import FlowError
from cipherbench.flows.ghdl import (
    aggregates,
    architectures,
    complete_choices,
    convert,
    deferred_constants,
    double_drivers,
    slices,
    unsigned_sra,
    unused_branches,
)
from cipherbench.flows.ghdl.dump import Module, read_dump
from cipherbench.flows.hdl.sources import Sources
from cipherbench.flows.steps.diagnostics import error_places
from cipherbench.flows.steps.execute import StoppedError
from cipherbench.flows.steps.step import Step
from cipherbench.harness.running.runner import Outputs

LABEL = "read VHDL"
Run = Callable[[Step, str], Awaitable[Outputs]]

_REWRITES = (
    aggregates.with_lawful_aggregates,
    complete_choices.with_final_else,
    deferred_constants.with_conforming_subtypes,
    double_drivers.without_drivers,
    slices.with_fixed_slices,
    unused_branches.without_failing_branches,
)
_MAX_REWRITES = 20
_YEARS = {"93": "VHDL-93", "08": "VHDL-2008"}


@dataclass(frozen=True)
class Conversion:
    verilog: Sources
    vhdl: Sources
    """As GHDL accepted them."""
    top: Module | None
    """None if any of the design is Verilog."""
    modules: Sequence[Module] = ()


async def convert_vhdl(sources: Sources, run: Run) -> Conversion:
    texts, every = [], []
    for entity in convert.vhdl_roots(sources):
        root = sources if entity == sources.top else replace(sources, top=entity, parameters={})
        accepted, modules = await _in_either_standard(architectures.separated(root), run)
        every += modules
        generics = b""
        # Only this form of the netlist holds the generics that are passed to Verilog.
        if any(module.generics for module in modules):
            step = convert.elaboration_step(accepted, "raw-vhdl")
            generics = (await run(step, f"{LABEL} generics"))[convert.NETLIST]
        try:
            texts.append(convert.to_verilog(accepted, modules, generics, entity == sources.top))
        except FlowError as error:
            raise FlowError(f"{LABEL}: {sources.in_users_terms(str(error))}") from None
    verilog = convert.with_verilog(sources, "\n".join(texts))
    if not texts:
        return Conversion(verilog, sources, None)
    all_vhdl = accepted.top == sources.top and all(module.cells for module in modules)
    return Conversion(verilog, accepted, modules[0] if all_vhdl else None, every)


async def _in_either_standard(sources: Sources, run: Run) -> tuple[Sources, list[Module]]:
    """A source list does not say which, and each has something that the other refuses."""
    other = replace(sources, vhdl_standard="93" if sources.vhdl_standard == "08" else "08")
    errors = []
    for attempt in (sources, other):
        try:
            return await _elaborated(attempt, run)
        except StoppedError:
            raise
        except FlowError as error:
            errors.append(error)
    first, second = (error.args[0].split("\n")[0] for error in errors)
    if first != second:
        errors[0].add_line(f"Read as {_YEARS[other.vhdl_standard]}: {second}")
    raise errors[0]


async def _elaborated(sources: Sources, run: Run) -> tuple[Sources, list[Module]]:
    """Rewrites what only vendors' tools accept. A rewrite that changes the logic is an error."""
    errors: list[FlowError] = []
    while True:
        try:
            modules = await _netlist(sources, run)
            break
        except StoppedError:
            raise
        except FlowError as error:
            log = error.read_log()
            if unused_branches.REACHED in log and errors:
                raise errors[-1] from None
            attempts = (sources.rewritten(partial(rewrite, log=log)) for rewrite in _REWRITES)
            fixed = next((new for new in attempts if new != sources), None)
            if fixed is None or len(errors) == _MAX_REWRITES:
                raise _with_advice(error, errors) from None
            sources = fixed
            errors.append(error)
    for earlier in errors:
        if double_drivers.mattered(earlier.read_log(), modules):
            raise earlier
    if shared := architectures.shared_names(modules):
        raise FlowError(
            f"{LABEL}: two different units are called {shared[0]}, and GHDL's netlist does not "
            "say which is used where. Rename one of them"
        )
    if (probe := unsigned_sra.probe(sources, modules)) == sources:
        return sources, modules
    sources = unsigned_sra.corrected(sources, modules, await _netlist(probe, run))
    return sources, await _netlist(sources, run)


async def _netlist(sources: Sources, run: Run) -> list[Module]:
    return read_dump((await run(convert.elaboration_step(sources), LABEL))[convert.NETLIST])


def _with_advice(last: FlowError, earlier: list[FlowError]) -> FlowError:
    """Where a rewritten slice fails too, the error to give is the one about the user's text."""
    for error in (*earlier, last):
        if error_places(error.read_log(), slices.COMPLAINT) & error_places(last.read_log()):
            error.add_line(slices.ADVICE)
            return error
    return last
