"""Plans the nextpnr steps, and reads their reports."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

from cipherbench.flows.errors import DoesNotFitError, FlowError
from cipherbench.flows.families import Router
from cipherbench.flows.netlist import Netlist
from cipherbench.flows.simulator import CLOCK
from cipherbench.flows.step import LOG, Step
from cipherbench.flows.target import Recipe, Target
from cipherbench.flows.yosys import NETLIST

REPORT = "report.json"
# Yosys's autoname appends each cell on the way from a named net.
_AUTONAME = re.compile(r"(_(LUT4|TRELLIS_|CCU2|PFUMX|L6MUX21|SB_|FD1P3|WIDEFN9|DPR16X4)|\$).*")


class Hop(NamedTuple):
    """A net on the critical path, and when the signal reaches its far end."""

    net: str
    logic_ns: float
    routing_ns: float


class Clock(NamedTuple):
    fmax_mhz: float
    start: str
    end: str
    path: tuple[Hop, ...]


def router(target: Target) -> Router:
    assert target.traits.router is not None
    return target.traits.router


def routable(netlist: Netlist, target: Target) -> bytes:
    """The netlist with a register outside each port."""
    if CLOCK not in netlist.ports:
        raise FlowError(f"the top has no input '{CLOCK}'")
    return netlist.with_outside_registers(router(target).flip_flop, CLOCK).to_json()


def route_options(target: Target, recipe: Recipe) -> tuple[str, ...]:
    return () if target.route is None else (*target.route, *recipe.route)


def pack_step(routable_netlist: bytes, target: Target) -> Step:
    return _step("pack", routable_netlist, target, [*(target.route or ()), "--pack-only"])


def route_step(routable_netlist: bytes, target: Target, recipe: Recipe, seed: int) -> Step:
    options = [*route_options(target, recipe), "--seed", str(seed)]
    return _step("route", routable_netlist, target, options)


def _step(name: str, netlist: bytes, target: Target, args: Sequence[str]) -> Step:
    common = ["-q", "-l", LOG, "--json", NETLIST, "--report", REPORT, "--timing-allow-fail"]
    return Step(
        name=name,
        tool=router(target).tool,
        args=(*common, *args),
        files={NETLIST: netlist},
        outputs=(REPORT,),
    )


def read_packed_luts(report: bytes, target: Target) -> int:
    """Raises DoesNotFitError if the device is too small."""
    usage = json.loads(report)["utilization"]
    shortages = {
        resource: (count["used"], count["available"])
        for resource, count in usage.items()
        if count["used"] > count["available"]
    }
    if shortages:
        raise DoesNotFitError(target.device, shortages)
    return int(usage[router(target).lut_resource]["used"])


def read_clock(report: bytes) -> Clock:
    content = json.loads(report)
    clocks = content.get("fmax", {})
    if len(clocks) != 1:
        raise FlowError(f"nextpnr timed {len(clocks)} clocks, and a design must have one")
    ((name, clock),) = clocks.items()
    edge = f"posedge {name}"
    path = next(p["path"] for p in content["critical_paths"] if p["from"] == p["to"] == edge)
    hops, logic = [], 0.0
    for part in path:
        if part["type"] == "routing":
            hops.append(Hop(_plain(part["net"]), round(logic, 3), round(part["delay"], 3)))
            logic = 0.0
        else:
            logic += part["delay"]
    return Clock(
        fmax_mhz=round(clock["achieved"], 2),
        start=_plain(path[0]["to"]["cell"]),
        end=_plain(path[-1]["to"]["cell"]),
        path=tuple(hops),
    )


def _plain(name: str) -> str:
    return _AUTONAME.sub("", name) or name
