"""Asks a core, in simulation, what neither its sources nor its vectors state."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

from cipherbench.flows.errors import FlowError, MissingToolError
from cipherbench.flows.hdl.sources import Sources
from cipherbench.flows.simulator import simulation
from cipherbench.flows.steps.step import Step
from cipherbench.harness.adding.answers import plausible_block
from cipherbench.harness.designs.design import Design
from cipherbench.harness.errors import InputError
from cipherbench.harness.running import labels
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.verification.batch import Batch, CaseOutcome
from cipherbench.harness.verification.cases.typical import Typical
from cipherbench.harness.verification.design_steps import DesignSteps
from cipherbench.harness.verification.known_answers import read_answer_files
from cipherbench.harness.verification.operations import Case, Operation, Operations, sample
from cipherbench.harness.verification.ports import check_ports
from cipherbench.harness.verification.steady_rate import rhythm
from cipherbench.harness.verification.suite import Suite

_ANSWERS_TRIED = 16
_LONG_BYTES = 2048
_CANNOT_ASK = (FlowError, InputError, MissingToolError)


class CoreQuestions:
    """Each answer is None if the core does not show it, or cannot be simulated.

    Registers start at zero and nothing stalls, so that a fragile core can answer too.
    """

    def __init__(self, sources: Sources, new_runner: Callable[[], Runner] | None) -> None:
        """With no `new_runner`, nothing is asked."""
        self._sources, self._new_runner = sources, new_runner
        self.obstacle: str | None = None
        """Why the core could not be simulated."""

    def width(self, port: str) -> int | None:
        found = simulation.read_ports(self._gates).get(port) if self._gates else None
        return found.bits if found else None

    def gives_its_answers(self, design: Design) -> bool:
        """Whether it gets most of some known answers right. A fault is for `verify` to find."""
        right = self._right_answers(design, of_hashes=design.algorithm.table.kind == "hash")
        return 2 * sum(right) > len(right)

    def hashes(self, design: Design) -> bool | None:
        """One right digest shows that it hashes, so that a wrong one then counts against it."""
        right = self._right_answers(design, of_hashes=True)
        return any(right) if right else None

    def reuses_key(self, design: Design) -> bool | None:
        """Known encryptions must stay right under a kept key, also after a forgery."""
        make = Operations(design, Random(0))

        def cases() -> list[Case]:
            known = (op for file in read_answer_files(make, None) for op in file.operations)
            genuine = (op for op in known if op.mode != "hash" and op.is_genuine)
            usable = [op if op.mode == "encrypt" else _encryption(op) for op in genuine]
            made = []
            for number, op in enumerate(sample(usable, _ANSWERS_TRIED)):
                first = replace(op, new_key=True, recorded=None)
                typical = Typical.of(make, first)
                later = [first, *typical.backward, *typical.forged[:1], first]
                made.append(_case(f"reloaded-{number}", first, *later))
                made.append(_case(f"kept-{number}", first, *map(Operation.reusing_key, later)))
            return made

        failed = [bool(outcome.faults) for outcome in self._outcomes(design, cases)]
        # An encryption that fails even with its key loaded each time says nothing about reuse.
        lost = [kept for loaded, kept in zip(failed[::2], failed[1::2], strict=True) if not loaded]
        return not any(lost) if lost else None

    def block_bytes(self, design: Design) -> int | None:
        """From the pauses with which it takes a long message. A core with none shows no block."""
        make = Operations(design, Random(0))
        for observed, _ in self._outcomes(
            design, lambda: [_case("long", make.fresh(0, _LONG_BYTES))]
        ):
            taken = [word.moved for word in observed.trace.transfers["pdi"]]
            words, word_bytes = len(rhythm(taken)), design.table.width // 8
            if words > 1 and len(taken) * word_bytes > _LONG_BYTES:
                return plausible_block(words * word_bytes)
        return None

    def _right_answers(self, design: Design, of_hashes: bool) -> list[bool]:
        def cases() -> list[Case]:
            files = read_answer_files(Operations(design, Random(0)), None)
            known = (op for file in files for op in file.operations if op.is_genuine)
            chosen = [op for op in known if (op.mode == "hash") == of_hashes]
            return [
                _case(f"known-{number}", replace(op, new_key=not of_hashes, recorded=None))
                for number, op in enumerate(sample(chosen, _ANSWERS_TRIED))
            ]

        return [not outcome.faults for outcome in self._outcomes(design, cases)]

    @cached_property
    def _gates(self) -> bytes | None:
        async def elaborated() -> bytes:
            return await self._steps().rtl_gates()

        try:
            return asyncio.run(elaborated()) if self._new_runner else None
        except _CANNOT_ASK as error:
            self.obstacle = str(error)
            return None

    def _outcomes(self, design: Design, cases: Callable[[], Sequence[Case]]) -> list[CaseOutcome]:
        async def simulated(step: Step) -> bytes:
            return (await self._steps().run(step, labels.ASK))[simulation.TRANSFERS]

        if self._gates is None:
            return []
        try:
            suite = Suite(design)
            check_ports(design, self._gates, suite.protocol.streams, suite.wiring)
            if not (chosen := cases()):
                return []
            batch = Batch(suite.protocol, suite.wiring, chosen)
            step = simulation.simulation_step(self._gates, batch.script())
            return batch.outcomes(asyncio.run(simulated(step)))
        except _CANNOT_ASK as error:
            self.obstacle = str(error)
            return []

    def _steps(self) -> DesignSteps:
        assert self._new_runner is not None
        return DesignSteps(self._new_runner(), self._sources.top, self._sources)


def _encryption(decryption: Operation) -> Operation:
    return replace(decryption, mode="encrypt", data=decryption.result, result=decryption.data)


def _case(name: str, *operations: Operation) -> Case:
    return Case(name, "sequence", operations, powers_up_at_zero=True)
