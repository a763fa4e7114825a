"""Verifies designs without measuring them, and replays a case as a waveform."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cipherbench.flows.devices.target import Target
from cipherbench.flows.errors import FlowError, SourceError
from cipherbench.harness.backends.registry import backend_for
from cipherbench.harness.backends.request import Request
from cipherbench.harness.designs.design import Design
from cipherbench.harness.errors import InputError
from cipherbench.harness.messages import say
from cipherbench.harness.running.concurrency import gather
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.verification.design_steps import DesignSteps
from cipherbench.harness.verification.report import Report
from cipherbench.harness.verification.suite import Suite

_OTHERS_SHOWN = 4


class NetlistChoice(NamedTuple):
    target_name: str
    target: Target
    recipe: str | None
    """None stands for the design's own."""


class WaveRequest(NamedTuple):
    case: str | None
    file: Path


@dataclass(frozen=True)
class VerificationOutcome:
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
            "faults": list(report.kinds) if report else [],
            "conformance": report and report.conformance,
            "shortest": str(report.example) if report and report.faults else None,
            "cause": report and report.cause,
            "blame": report and report.blame,
            "against": report and report.against,
            "checks": report and report.checks,
            "only_under_stalls": bool(report and report.only_under_stalls),
            "allowed_failures": list(map(str, report.allowed if report else [])),
            "cycles": [
                {
                    "file": op.place and str(op.place.file),
                    "line": op.line,
                    "operation": op.mode,
                    "ad_bytes": len(op.ad),
                    "message_bytes": len(op.data),
                    "new_key": op.new_key and op.mode != "hash",
                    "cycles": cycles,
                }
                for op, cycles in (report.record_cycles if report else [])
            ],
        }

    def __str__(self) -> str:
        if self.report is None:
            log = getattr(self.error, "log", None)
            return f"error: {self.design}: {self.error}" + f"\n  log: {log}" * bool(log)
        report, failures = self.report, self.report.failures
        if failures:
            shortest = report.example
            others = [each for each in failures if each.fault != shortest.fault]
            return "\n  ".join(
                [
                    f"{self.design}: FAILED {len(failures)} cases"
                    + f": {report.verdict}" * bool(report.verdict),
                    f"The shortest is {shortest}",
                    *filter(None, [report.hint, report.blame]),
                    f"For a waveform, add: --case {shortest.case.name} --wave failure.vcd",
                    *(f"Also {each}" for each in others[:_OTHERS_SHOWN]),
                ]
            )
        counts = ", ".join(f"{count} {group}" for group, count in report.passed.items())
        remarks = [f"{counts} cases", f"{report.checks} checks"]
        remarks += [f"{report.skipped} records beyond its limits skipped"] * bool(report.skipped)
        remarks += ["against known answers only, with no model"] * (report.against == "vectors")
        text = f"{self.design}: passed ({'; '.join(remarks)})"
        if report.allowed:
            text += (
                f"\n  but {report.verdict}: {len(report.allowed)} cases, which its "
                f"description allows\n  {report.example}"
            )
            text += f"\n  {report.cause}" * bool(report.cause)
        return text


def verify_designs(
    designs: Sequence[Design],
    runner: Runner,
    only: Path | None = None,
    netlist: NetlistChoice | None = None,
    replay: WaveRequest | None = None,
    seed: int = 0,
) -> list[VerificationOutcome]:
    """Verifies the RTL, or a netlist that `run` would measure."""

    async def gates_of(design: Design) -> tuple[DesignSteps, bytes]:
        if netlist:
            request = Request(design, netlist.target_name, backend_for(netlist.target))
            steps = DesignSteps(runner, str(request), request.sources)
            recipe = netlist.recipe or request.recipes[0]
            return steps, await request.backend.gates(request, steps, recipe)
        steps = DesignSteps(runner, design.name, design.sources())
        return steps, await steps.rtl_gates()

    async def verdict(design: Design) -> VerificationOutcome:
        try:
            suite = Suite(design, only, seed)
            steps, gates = await gates_of(design)
            if netlist and suite.needs_own_answers:
                # As in `run`, the netlist is held to the answers of the RTL.
                await suite.ask(await steps.rtl_gates(), steps)
            report = await steps.explained(suite, gates, await steps.verify(suite, gates, "verify"))
            if replay:
                await _replay(steps, suite, gates, report, replay)
        except (FlowError, InputError, SourceError) as error:
            return VerificationOutcome(design.name, error=error)
        return VerificationOutcome(design.name, report)

    return asyncio.run(gather([verdict(design) for design in designs]))


async def _replay(
    steps: DesignSteps, suite: Suite, gates: bytes, report: Report, replay: WaveRequest
) -> None:
    case = replay.case or (report.example.case.name if report.faults else None)
    if case is None:
        raise InputError("no case failed, so --wave needs a --case, such as random-0")
    replay.file.write_bytes(await steps.waveform(suite, gates, case))
    say(f"Wrote the waveform of {case} to {replay.file}")
