"""Runs the steps of one design, and remembers their logs."""

import shlex
from collections.abc import Sequence

from cipherbench.db.records import Attempt
from cipherbench.flows import simulator, yosys
from cipherbench.flows.errors import FlowError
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
        self.logs: dict[str, str] = {}
        self.failures: list[FlowError] = []
        self.chosen: tuple[str, Sequence[Attempt]] = DEFAULT_RECIPE, ()
        """The recipe and the attempts that led to it, kept in case it then fails."""

    async def run(self, step: Step, label: str) -> Outputs:
        self.logs[label] = log_name(step)
        try:
            return await self._runner.run(step, f"{self._title}: {label}")
        except FlowError as error:
            error.args = (f"{label}: {self._sources.in_users_terms(str(error))}",)
            error.log = self._runner.workspace.logs / log_name(step)
            self.failures.append(error)
            raise

    async def rtl_gates(self) -> bytes:
        return (await self.run(yosys.rtl_gates_step(self._sources), "elaborate"))[yosys.GATES]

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
