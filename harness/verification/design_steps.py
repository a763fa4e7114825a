"""Runs the steps of one design, and remembers their logs."""

import asyncio
import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from cipherbench.db.records import Attempt, FaultKind
from cipherbench.flows import yosys
from cipherbench.flows.devices.target import DEFAULT_RECIPE
from cipherbench.flows.errors import FlowError, LatchError, WrongNetlistError, WrongRtlError
from cipherbench.flows.ghdl.latches import latch_place
from cipherbench.flows.hdl.sources import Sources
from cipherbench.flows.simulator import simulation
from cipherbench.flows.steps.diagnostics import source_errors
from cipherbench.flows.steps.execute import StoppedError
from cipherbench.flows.steps.step import Step
from cipherbench.flows.steps.tools import SIMULATOR
from cipherbench.harness.running import labels
from cipherbench.harness.running.labels import Label
from cipherbench.harness.running.runner import Outputs, Runner, log_name
from cipherbench.harness.verification import conversion
from cipherbench.harness.verification.explanation import Explanation
from cipherbench.harness.verification.report import Report
from cipherbench.harness.verification.suite import Suite

T = TypeVar("T")
_LOOP = "a combinational loop"
_LOOP_ADVICE = "Neither a loop nor a latch can be measured. Keep the value in a register"
_FAILURES = {
    labels.VERIFY_RTL: ("RTL", WrongRtlError),
    labels.VERIFY_NETLIST: ("netlist", WrongNetlistError),
}


class DesignSteps:
    def __init__(self, runner: Runner, title: str, sources: Sources) -> None:
        self._runner = runner
        self._title = title
        self._sources = sources
        self._converting = asyncio.Lock()
        self._conversion: conversion.Conversion | None = None
        self.logs: dict[str, str] = {}
        self.failures: list[FlowError] = []
        self.faults: tuple[FaultKind, ...] = ()
        """Of the verification that failed."""
        self._rtl_faults: tuple[FaultKind, ...] = ()
        self._rtl_gates: bytes | None = None
        self.chosen: tuple[str, Sequence[Attempt]] = DEFAULT_RECIPE, ()
        """The recipe and the attempts that led to it, which the result records even if it fails."""

    async def run(self, step: Step, label: Label | str) -> Outputs:
        """Runs a step, and puts its error in the user's terms. A text is the label's action."""
        label = (Label(label) if isinstance(label, str) else label)._replace(title=self._title)
        self.logs[label.step] = log_name(step)
        try:
            return await self._runner.run(step, label)
        except FlowError as error:
            error.step, error.log = label.step, self._runner.workspace.logs / log_name(step)
            in_sources = not isinstance(error, StoppedError) and source_errors(error.read_log())
            cause = in_sources or error.args[0]
            # To the simulator, a latch on part of a VHDL signal is a combinational loop.
            converted = self._conversion if step.tool == SIMULATOR else None
            if converted and (place := latch_place(converted.modules)):
                cause = f"{LatchError(place)}\n  {cause}"
            error.args = (self._sources.in_users_terms(cause),)
            self.failures.append(error)
            raise

    async def compute(self, work: Callable[[], T]) -> T:
        return await self._runner.compute(work)

    def end_search(self) -> None:
        """Takes the steps that a search did not need out of the count of those left."""
        self._runner.progress.forecast.drop_search(self._title)

    async def verilog(self) -> Sources:
        """The sources as Yosys can read them."""
        return (await self._converted()).verilog if self._sources.has_vhdl else self._sources

    async def prepared(self, synthesis: yosys.Synthesis) -> yosys.Synthesis:
        """With what only the tools can tell: the Verilog of any VHDL, and which modules repeat."""
        synthesis = replace(synthesis, sources=await self.verilog())
        if not synthesis.may_have_copies:
            return synthesis
        modules = await self.run(synthesis.modules_step(), labels.LIST_MODULES)
        return await self.compute(lambda: synthesis.with_copies(modules))

    async def as_written(self) -> Sources:
        """The sources for a tool that reads VHDL itself, with the standard that they keep to."""
        if not self._sources.has_vhdl:
            return self._sources
        return replace(self._sources, vhdl_standard=(await self._converted()).vhdl.vhdl_standard)

    async def _converted(self) -> conversion.Conversion:
        async with self._converting:
            if self._conversion is None:
                # Attempts that lead to another are not the design's failures.
                known = len(self.failures)
                try:
                    self._conversion = await conversion.convert_vhdl(self._sources, self.run)
                except FlowError as error:
                    self.failures[known:] = [error]
                    self.logs |= {conversion.LABEL: error.log.name} if error.log else {}
                    raise
                del self.failures[known:]
        return self._conversion

    async def rtl_gates(self) -> bytes:
        outputs = await self.run(yosys.rtl_gates_step(await self.verilog()), labels.ELABORATE)
        if place := yosys.latch_place(outputs[yosys.LATCHES]):
            raise LatchError(self._sources.in_users_terms(place))
        self._rtl_gates = outputs[yosys.GATES]
        return self._rtl_gates

    async def verify(self, suite: Suite, gates: bytes, label: str) -> Report:
        try:
            report = await suite.run(gates, self, label)
        except FlowError as error:
            if _LOOP in error.args[0] and gates is self._rtl_gates and not self._sources.has_vhdl:
                await self._place_loop(error)
            raise
        for done in (labels.ASK.action, label, labels.DIAGNOSE.action):
            self.logs.pop(done, None)  # the simulator logs only its errors
        return report

    async def _place_loop(self, error: FlowError) -> None:
        """To the simulator, a latch that an `assign` makes is a combinational loop."""
        loops = await self.run(yosys.loops_step(self._sources), labels.LOCATE)
        if place := yosys.loop_place(loops[yosys.LOOPS]):
            loop = error.args[0][error.args[0].index(_LOOP) :]
            error.args = (self._sources.in_users_terms(f"{place}: error: {loop}. {_LOOP_ADVICE}"),)

    async def verified(self, suite: Suite, gates: bytes, label: Label, *replay: str) -> Report:
        """Raises FlowError unless it can be measured. `replay`: the arguments of `verify`."""
        report = await self.verify(suite, gates, label.action)
        # A netlist that only repeats the RTL's faults needs no explanation of its own.
        if report.faults != self._rtl_faults:
            report = await self.explained(suite, gates, report)
        if label == labels.VERIFY_RTL:
            self._rtl_faults = report.faults
        if report.failures and not (report.is_measurable and self._rtl_explains(report)):
            what, error = _FAILURES[label]
            self.faults = report.kinds
            message = f"the {what} fails verification: {report.summary}"
            message += f". {report.blame}" if report.blame else ""
            if replay:
                case = ["--case", report.example.case.name, "--wave", "failure.vcd"]
                message += f". Replay: cipherbench verify {shlex.join([*replay, *case])}"
            raise error(message)
        return report

    def _rtl_explains(self, report: Report) -> bool:
        """A netlist may be fragile in other ways than its RTL, but may not have a lower grade."""
        own = self._rtl_faults
        return bool(own) and (report.conformance == "fragile" or "accepted forgery" in own)

    async def waveform(self, suite: Suite, gates: bytes, case: str) -> bytes:
        step = suite.waveform_step(gates, case)
        return (await self.run(step, f"trace {case}"))[simulation.WAVEFORM]

    async def explained(self, suite: Suite, gates: bytes, report: Report) -> Report:
        """The report with its shortest failing case, its cause, and what the source does."""
        if not report.faults:
            return report
        vhdl = await self._converted() if self._sources.has_vhdl else None
        is_rtl, known = gates is self._rtl_gates, len(self.failures)
        report = await Explanation(self, suite, gates, self._sources, vhdl, is_rtl).added_to(report)
        # The explanation says so itself where a tool could not help.
        del self.failures[known:]
        self.logs.pop(labels.DIAGNOSE.action, None)
        return report
