"""Prints how far the figures on nangate45 move when nothing that matters has changed.

usage: energy_noise.py [DESIGN...]

Each design is built five times, as the gate rebuilds it, and the first build is run on five sets of
random messages. The gate's tolerance for energy, in db/figures/table.py, follows from this.
"""

import asyncio
import sys
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, stdev

from markdown_blocks import code, table

from cipherbench.db.figures.power import consumption
from cipherbench.db.records import Power
from cipherbench.flows.yosys import Synthesis
from cipherbench.harness.backends.cells.cell_backend import CellBackend
from cipherbench.harness.backends.cells.cell_flow import CellFlow
from cipherbench.harness.backends.cells.power import PowerMeter
from cipherbench.harness.backends.request import Request
from cipherbench.harness.config import packaged_targets
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.designs.design import Design
from cipherbench.harness.gate.rebuilds import VARIATIONS
from cipherbench.harness.running.labels import VERIFY_NETLIST
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.verification.design_steps import DesignSteps
from cipherbench.harness.verification.suite import Suite
from cipherbench.harness.workspace import Workspace

_DESIGNS = ("ascon-aead128-iter", "aes-lbbb-round", "chacha20-iter")
_TARGET = "nangate45"


def _deviation(samples: Sequence[float]) -> str:
    return f"{stdev(samples) / fmean(samples):.1%}"


def _energy(power: Power, size: int | None) -> float:
    wanted = "encrypt", False, size
    (spent,) = (e for e in power.energies if (e.operation, e.new_key, e.size) == wanted)
    return consumption(power, spent).pj_per_bit


async def _line(design: Design) -> list[str]:
    backend = CellBackend(packaged_targets()[_TARGET])
    request, suite = Request(design, _TARGET, backend), Suite(design)
    steps = DesignSteps(Runner(Workspace.at(None), 1, 3600), str(request), request.sources)
    plain = backend.synthesis(request, "default")

    def varied(name: str) -> Synthesis:
        setup = VARIATIONS.get(name, ())
        return replace(plain, recipe=plain.recipe.model_copy(update={"setup": setup}))

    flow = CellFlow(request, steps, varied)
    report = await steps.verified(suite, await flow.gates("default"), VERIFY_NETLIST)

    async def power(name: str, seed: int) -> Power:
        circuit, timer, _ = await flow.timed(name)
        meter = PowerMeter(design, steps, suite, seed)
        return await meter.measure(circuit, timer, await flow.gates(name), report)

    names = ["default", *VARIATIONS]
    builds = [await flow.timed(name) for name in names]
    rebuilt = [await power(name, 0) for name in names]
    redrawn = [await power("default", seed) for seed in range(len(names))]
    samples = [
        [build.area.value for build in builds],
        [build.timer.critical_path().fmax_mhz for build in builds],
        [_energy(each, None) for each in rebuilt],
        *([_energy(each, size) for each in redrawn] for size in (None, 64)),
    ]
    return [code(design.name), *map(_deviation, samples)]


def main() -> None:
    headings = ["design", ">area, over builds", ">clock, over builds", ">energy, over builds"]
    headings += [">energy, over data", ">energy at 64 bytes, over data"]
    designs = Catalogue().select(sys.argv[1:] or _DESIGNS)
    print(table(headings, [asyncio.run(_line(design)) for design in designs]))


if __name__ == "__main__":
    main()
