"""Tells whether a VHDL core that failed is at fault, or its conversion to Verilog."""

from dataclasses import dataclass
from typing import Protocol

from cipherbench.flows.errors import FlowError
from cipherbench.flows.ghdl import sensitivity
from cipherbench.flows.ghdl.replay import SourceReplay
from cipherbench.flows.ghdl.zero_start import starting_at_zero
from cipherbench.flows.hdl.sources import Sources
from cipherbench.flows.port_replay import RESPONSES, Difference
from cipherbench.flows.steps.step import LOG, Step
from cipherbench.harness.running.labels import Label
from cipherbench.harness.running.runner import Outputs
from cipherbench.harness.verification.conversion import Conversion
from cipherbench.harness.verification.report import Failure
from cipherbench.harness.verification.suite import Suite

_CORE = "The core is at fault"
_UNKNOWN = "It is not known whether the core or the conversion is at fault"


class Steps(Protocol):
    async def run(self, step: Step, label: Label | str) -> Outputs: ...
    async def waveform(self, suite: Suite, gates: bytes, case: str) -> bytes: ...


@dataclass(frozen=True)
class SourceCheck:
    """GHDL simulates the source on a case that the gates failed."""

    steps: Steps
    conversion: Conversion
    suite: Suite
    gates: bytes
    failure: Failure

    @property
    def case(self) -> str:
        return self.failure.case.name

    async def blame(self) -> str:
        if self.conversion.top is None:
            return "GHDL cannot simulate the source, to rule out the conversion: part is Verilog"
        try:
            difference, gaps = await self._compare()
            differs = difference is not None and not difference.is_undefined
            agrees_at_zero = differs and await self._agrees_at_zero(gaps)
        except FlowError as error:
            return f"{_UNKNOWN}: {error}"
        except ValueError:
            return f"{_UNKNOWN}: its simulation ends early"
        fails_too = f"{_CORE}: its source, simulated by GHDL, fails {self.case} the same way"
        if difference is None and gaps:
            return (
                f"{fails_too} once its sensitivity lists are complete. As written, it simulates "
                f"unlike its hardware: {sensitivity.describe(gaps)}"
            )
        if difference is None:
            return fails_too
        if agrees_at_zero:
            lists = " and its sensitivity lists are complete" if gaps else ""
            return f"{fails_too} once its signals start at zero{lists}"
        if difference.is_undefined:
            return f"{_CORE}: it leaves an output undefined ({difference})"
        # VHDL starts an integer or a state at its first value, where hardware starts at any.
        if self.failure.needs == "needs zeros at power-up":
            return f"{_CORE}: it relies on the power-up value of a register with no reset"
        return (
            "The conversion is at fault, unless the core tests a value that is 'U', 'X' or '-': "
            f"the source, simulated by GHDL on {self.case}, does not do what the gates do "
            f"({difference})"
        )

    async def _compare(self) -> tuple[Difference | None, list[sensitivity.Gap]]:
        """Where the source and the gates first differ, once those gaps are filled."""
        source = self.conversion.vhdl
        difference = await self._replayed(source)
        if difference is None:
            return None, []
        check = await self.steps.run(sensitivity.check_step(source), "check sensitivity lists")
        if gaps := sensitivity.find_gaps(source, check[LOG]):
            difference = await self._replayed(sensitivity.completed(source, gaps))
        return difference, gaps

    async def _agrees_at_zero(self, gaps: list[sensitivity.Gap]) -> bool:
        if self.failure.needs == "needs zeros at power-up":
            return False
        source = starting_at_zero(sensitivity.completed(self.conversion.vhdl, gaps))
        return await self._replayed(source) is None

    async def _replayed(self, source: Sources) -> Difference | None:
        assert self.conversion.top is not None
        waveform = await self.steps.waveform(self.suite, self.gates, self.case)
        replay = SourceReplay(source, self.conversion.top, waveform)
        outputs = await self.steps.run(replay.step(), f"simulate the source on {self.case}")
        return replay.first_difference(outputs[RESPONSES])
