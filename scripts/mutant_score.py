"""Plants single faults in designs, and prints the share that verification catches.

Each survivor is listed with the way in which it was judged. docs/verification.md has the method.
"""

import argparse
import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from gate_netlist import GateNetlist
from markdown_blocks import table
from mutant_faults import PinFault, draw_faults
from mutant_proofs import PROVED, STATUS, proof_step

from cipherbench.flows.simulator import simulation
from cipherbench.flows.simulator.simulation import LANES, PATIENCE, Stall
from cipherbench.flows.steps.execute import TimeLimitError, execute
from cipherbench.flows.steps.step import Step
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.designs.design import Design
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.verification.batch import Batch
from cipherbench.harness.verification.cases import from_model, misuse
from cipherbench.harness.verification.cases.typical import Typical
from cipherbench.harness.verification.design_steps import DesignSteps
from cipherbench.harness.verification.lwc import LwcProtocol
from cipherbench.harness.verification.operations import Case, Operations
from cipherbench.harness.verification.suite import Suite
from cipherbench.harness.workspace import Workspace

DESIGNS = ["ascon-aead128-iter", "aradi-iter"]
TIME_LIMIT = 600
PROOF_SECONDS = 10
FURTHER_SEQUENCES, FURTHER_CASES = 48, 1024


class Fate(StrEnum):
    CAUGHT = "caught"
    NEVER_ACTS = "proved never to act"
    NO_DIFFERENCE = "no difference found"
    STILL_RIGHT = "different but right"
    MISSED = "fails a further case"


async def output_of(step: Step, name: str, seconds: float = TIME_LIMIT) -> bytes:
    """Runs a step past the cache, which hundreds of mutants would only fill."""
    with TemporaryDirectory() as folder:
        await execute(step, Path(folder), seconds)
        return Path(folder, name).read_bytes()


async def never_acts(netlist: GateNetlist, fault: PinFault) -> bool:
    try:
        status = await output_of(proof_step(netlist, fault), STATUS, PROOF_SECONDS)
    except TimeLimitError:
        return False
    return status.startswith(PROVED)


class Trial:
    """Some cases, and what the original did in them."""

    def __init__(self, suite: Suite, cases: Sequence[Case]) -> None:
        self._batch = Batch(suite.protocol, suite.wiring, cases)
        self._script, self._original = self._batch.script(), b""

    async def learn(self, original: bytes) -> None:
        self._original = await self._log(original)
        assert not self._fails(self._original), "the original must pass"

    async def fate(self, mutant: bytes) -> Fate:
        log = await self._log(mutant)
        if log == self._original:
            return Fate.NO_DIFFERENCE
        return Fate.CAUGHT if self._fails(log) else Fate.STILL_RIGHT

    async def _log(self, gates: bytes) -> bytes:
        step = simulation.simulation_step(gates, self._script)
        return await output_of(step, simulation.TRANSFERS)

    def _fails(self, log: bytes) -> bool:
        return any(outcome.faults for outcome in self._batch.outcomes(log))


def in_rounds(cases: Sequence[Case]) -> list[Sequence[Case]]:
    """The cheapest first. A case does the same beside any others, so no verdict changes."""
    brief = [case for case in cases if case.patience < PATIENCE]
    Random(0).shuffle(brief)
    return [brief[:LANES], brief[LANES:], [case for case in cases if case.patience == PATIENCE]]


def further_cases(design: Design, suite: Suite) -> Iterator[Case]:
    """Random traffic that mixes what verification tries apart: stalls, resets and misuse."""
    random = Random(1)
    make, protocol = Operations(design, random), suite.protocol
    # The model is slow, so each sequence serves many cases.
    sequences = [from_model.traffic(make) for _ in range(FURTHER_SEQUENCES)]
    if isinstance(protocol, LwcProtocol):
        for first, *_ in sequences[:8]:
            typical = Typical.of(make, make.fresh(len(first.ad) % 64, len(first.data) % 64))
            sequences += [c.operations for c in misuse.random_misuse(make, protocol, typical, 4)]
    for number in range(FURTHER_CASES):
        interrupted, operations = random.choices(sequences, k=2)
        stalls = {
            stream.name: Stall(random.choice([0, 0, 10, 50]), random.choice([1, 1, 3, 8]))
            for stream in protocol.streams
        }
        case = Case(f"further-{number}", "random", operations, stalls, drain=32)
        yield replace(case, interrupted=interrupted, reset_cycle=random.randrange(300))


async def fates_of(
    design: Design, numbers: Sequence[int], seed: int, runner: Runner
) -> Counter[Fate]:
    steps, suite = DesignSteps(runner, design.name, design.sources()), Suite(design)
    gates = await steps.rtl_gates()
    await suite.ask(gates, steps)
    netlist, fates = GateNetlist(gates), Counter[Fate]()
    rounds = [Trial(suite, cases) for cases in in_rounds(suite.cases)]
    further = Trial(suite, list(further_cases(design, suite)))
    for trial in (*rounds, further):
        await trial.learn(gates)

    async def fate_of(fault: PinFault) -> Fate:
        mutant, seen = fault.planted_in(netlist), set()
        for trial in rounds:
            seen.add(await trial.fate(mutant))
            if Fate.CAUGHT in seen:
                return Fate.CAUGHT
        if Fate.STILL_RIGHT not in seen and await never_acts(netlist, fault):
            return Fate.NEVER_ACTS
        seen.add(await further.fate(mutant))
        if Fate.CAUGHT in seen:
            return Fate.MISSED
        return Fate.STILL_RIGHT if Fate.STILL_RIGHT in seen else Fate.NO_DIFFERENCE

    drawn = list(islice(draw_faults(netlist, Random(seed)), max(numbers) + 1))
    for number in numbers:
        bit, fault = drawn[number]
        fate = await fate_of(fault)
        fates[fate] += 1
        if fate != Fate.CAUGHT:
            print(f"{design.name} {number}: {fate}: before {bit}, {fault}", flush=True)
    return fates


def row(name: str, fates: Mapping[Fate, int]) -> list[str]:
    caught, total = fates[Fate.CAUGHT], sum(fates.values())
    return [f"`{name}`", str(total), *(str(fates[fate]) for fate in Fate), f"{caught / total:.1%}"]


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("designs", nargs="*", default=DESIGNS, help="each needs a model")
    parser.add_argument("--count", type=int, default=300, help="mutants of each design")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", type=int, nargs="+", help="the numbers of mutants to try again")
    options = parser.parse_args()
    numbers = options.only or range(options.count)
    catalogue, runner = Catalogue(), Runner(Workspace.at(None), 1, TIME_LIMIT)
    lines = [
        row(design.name, await fates_of(design, numbers, options.seed, runner))
        for design in catalogue.select(options.designs)
    ]
    headings = ["mutants", *Fate, "raw share"]
    print(table(["design", *(f">{heading}" for heading in headings)], lines))


if __name__ == "__main__":
    asyncio.run(main())
