"""Verifies designs without measuring them, and replays a case as a waveform."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cipherbench.flows.errors import FlowError, SourceError
from cipherbench.flows.target import Target
from cipherbench.harness.concurrency import gather
from cipherbench.harness.design import Design
from cipherbench.harness.design_steps import DesignSteps
from cipherbench.harness.errors import InputError
from cipherbench.harness.open_flow import OpenFlow
from cipherbench.harness.request import Request
from cipherbench.harness.runner import Runner
from cipherbench.harness.verification.suite import Report, Suite

_FAILURES_SHOWN = 5


class NetlistChoice(NamedTuple):
    target_name: str
    target: Target
    recipe: str


class Replay(NamedTuple):
    case: str | None
    file: Path


@dataclass(frozen=True)
class Verdict:
    design: str
    report: Report | None = None
    error: Exception | None = None
    """Why the design could not be simulated."""

    @property
    def exit_status(self) -> int:
        if self.report:
            return int(bool(self.report.failures))
        return 1 if isinstance(self.error, FlowError) else 2

    def to_json(self) -> dict[str, object]:
        """`passed` and `skipped` count records. `failed` counts generated cases as well."""
        report = self.report
        return {
            "design": self.design,
            "passed": report.passed["known answer"] if report else 0,
            "failed": len(report.failures) if report else 1,
            "skipped": report.skipped if report else 0,
            "cases": dict(report.passed) if report else {},
            "failures": list(map(str, report.failures if report else [self.error])),
        }

    def __str__(self) -> str:
        if self.report is None:
            log = getattr(self.error, "log", None)
            return f"error: {self.design}: {self.error}" + f"\n  log: {log}" * bool(log)
        failures, skipped = self.report.failures, self.report.skipped
        if failures:
            return "\n  ".join(
                [
                    f"{self.design}: FAILED {len(failures)} cases",
                    *map(str, failures[:_FAILURES_SHOWN]),
                    f"For a waveform, add: --case {failures[0].case.name} --wave failure.vcd",
                ]
            )
        counts = ", ".join(f"{count} {group}" for group, count in self.report.passed.items())
        beyond = f"; {skipped} records beyond its limits skipped" if skipped else ""
        return f"{self.design}: passed ({counts} cases{beyond})"


def verify_designs(
    designs: Sequence[Design],
    runner: Runner,
    only: Path | None = None,
    netlist: NetlistChoice | None = None,
    replay: Replay | None = None,
    seed: int = 0,
) -> list[Verdict]:
    """Verifies the RTL, or a netlist that `run` would measure."""

    async def gates_of(design: Design) -> tuple[DesignSteps, bytes]:
        if netlist:
            request = Request(design, netlist.target_name, netlist.target)
            steps = DesignSteps(runner, str(request), request.sources)
            return steps, (await OpenFlow(request, steps).gates(netlist.recipe))[1]
        steps = DesignSteps(runner, design.name, design.sources())
        return steps, await steps.rtl_gates()

    async def verdict(design: Design) -> Verdict:
        try:
            suite = Suite(design, only, seed)
            steps, gates = await gates_of(design)
            report = await steps.verify(suite, gates, "verify")
            if replay:
                await _replay(steps, suite, gates, report, replay)
        except (FlowError, InputError, SourceError) as error:
            return Verdict(design.name, error=error)
        return Verdict(design.name, report)

    return asyncio.run(gather([verdict(design) for design in designs]))


async def _replay(
    steps: DesignSteps, suite: Suite, gates: bytes, report: Report, replay: Replay
) -> None:
    case = replay.case or next((failure.case.name for failure in report.failures), None)
    if case is None:
        raise InputError("no case failed, so --wave needs a --case, such as random-0")
    replay.file.write_bytes(await steps.waveform(suite, gates, case))
