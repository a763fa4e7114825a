"""Runs the steps of one design, and remembers their logs."""

import asyncio
import shlex
from collections.abc import Sequence
from dataclasses import replace

from cipherbench.db.records import Attempt
from cipherbench.flows import simulator, yosys
from cipherbench.flows.diagnostics import source_errors
from cipherbench.flows.errors import FlowError
from cipherbench.flows.execute import TimeLimitError
from cipherbench.flows.ghdl import convert
from cipherbench.flows.ghdl.dump import Module, read_dump
from cipherbench.flows.sources import Sources
from cipherbench.flows.step import Step
from cipherbench.harness.config import DEFAULT_RECIPE
from cipherbench.harness.runner import Outputs, Runner, log_name
from cipherbench.harness.verification.suite import Report, Suite


class DesignSteps:
    def __init__(self, runner: Runner, title: str, sources: Sources) -> None:
        self._runner = runner
        self._title = title
        self._sources = sources
        self._converting = asyncio.Lock()
        self._verilog = None if sources.has_vhdl else sources
        self._vhdl_modules: Sequence[Module] = ()
        self.logs: dict[str, str] = {}
        self.failures: list[FlowError] = []
        self.chosen: tuple[str, Sequence[Attempt]] = DEFAULT_RECIPE, ()
        """The recipe and the attempts that led to it, kept in case it then fails."""

    async def run(self, step: Step, label: str) -> Outputs:
        self.logs[label] = log_name(step)
        try:
            return await self._runner.run(step, f"{self._title}: {label}")
        except FlowError as error:
            error.log = self._runner.workspace.logs / log_name(step)
            cause = str(error)
            if error.log.exists() and not isinstance(error, TimeLimitError):
                cause = source_errors(error.log.read_text(errors="replace")) or cause
            error.args = (f"{label}: {self._sources.in_users_terms(cause)}",)
            self.failures.append(error)
            raise

    async def verilog(self) -> Sources:
        """The sources as Yosys can read them."""
        async with self._converting:
            self._verilog = self._verilog or await self._convert()
        return self._verilog

    async def _convert(self) -> Sources:
        modules = self._vhdl_modules = read_dump(await self._read_vhdl())
        sources, generics = self._sources, b""
        if convert.passes_generics_to_verilog(modules):
            step = convert.elaboration_step(sources, "raw-vhdl")
            generics = (await self.run(step, "read VHDL generics"))[convert.NETLIST]
        try:
            return convert.with_verilog(sources, convert.to_verilog(sources, modules, generics))
        except FlowError as error:
            raise FlowError(f"read VHDL: {sources.in_users_terms(str(error))}") from None

    async def _read_vhdl(self) -> bytes:
        """A source list does not give the standard, so the other one is tried too."""
        given = self._sources
        other = replace(given, vhdl_standard="93" if given.vhdl_standard == "08" else "08")
        errors = []
        for sources in (given, other):
            step = convert.elaboration_step(sources)
            try:
                outputs = await self.run(step, "read VHDL")
            except TimeLimitError:
                raise
            except FlowError:
                errors.append((self.failures.pop(), log_name(step)))
            else:
                self._sources = sources
                return outputs[convert.NETLIST]
        error, self.logs["read VHDL"] = errors[0]
        self.failures.append(error)
        raise error

    async def rtl_gates(self) -> bytes:
        step = yosys.rtl_gates_step(await self.verilog())
        return (await self.run(step, "elaborate"))[yosys.GATES]

    async def verify(self, suite: Suite, gates: bytes, label: str) -> Report:
        outputs = await self.run(simulator.simulation_step(gates, suite.script), label)
        del self.logs[label]  # the simulator logs only its errors
        return suite.judge(outputs[simulator.TRANSFERS])

    async def verified(self, suite: Suite, gates: bytes, what: str, *replay: str) -> Report:
        """Raises FlowError unless every case passes. `replay`: the arguments of `verify`."""
        report = await self.verify(suite, gates, f"verify {what}")
        if report.failures:
            message = f"the {what} fails verification: {report.summary}"
            if replay:
                case = ["--case", report.failures[0].case.name, "--wave", "failure.vcd"]
                message += f". Replay: cipherbench verify {shlex.join([*replay, *case])}"
            raise FlowError(message)
        return report

    async def waveform(self, suite: Suite, gates: bytes, case: str) -> bytes:
        """The whole suite runs again, so that the case meets the same random stalls and junk."""
        step = simulator.simulation_step(gates, suite.script, suite.job_of(case))
        return (await self.run(step, f"trace {case}"))[simulator.WAVEFORM]
