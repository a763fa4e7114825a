"""Makes the record of a critical path, which shows how far a design has been tuned."""

from collections.abc import Mapping, Sequence
from typing import Literal

from cipherbench.db.records import OUR_API_PREFIX, CriticalPath, PathHop
from cipherbench.flows.devices.netlist import Netlist
from cipherbench.flows.devices.owners import outside_crypto_core, owners_of
from cipherbench.flows.nextpnr.report import TimedPath
from cipherbench.harness.backends.request import Request


def path_record(timed: TimedPath, seed: int, netlist: Netlist, request: Request) -> CriticalPath:
    family = request.target.area_model()
    in_api = outside_crypto_core(netlist, family) or {
        cell: module.startswith(OUR_API_PREFIX)
        for cell, module in owners_of(netlist, family).items()
    }
    return CriticalPath(
        seed=seed,
        start=timed.start,
        end=timed.end,
        hops=tuple(PathHop(**hop._asdict()) for hop in timed.path),
        levels=timed.levels,
        place=place_of(timed.cells, in_api) if request.design.facts.traits.has_api else "cipher",
    )


def place_of(cells: Sequence[str], in_api: Mapping[str, bool]) -> Literal["API", "cipher"] | None:
    """Says where most of the cells lie. A path that is half in the API lies there."""
    sides = [in_api[cell] for cell in cells if cell in in_api]
    if not sides or len(set(in_api.values())) == 1:
        return None
    return "API" if 2 * sum(sides) >= len(sides) else "cipher"
