"""Plans the nextpnr steps, and reads their reports."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cipherbench.flows.area import Packing
from cipherbench.flows.errors import DoesNotFitError, FlowError
from cipherbench.flows.families import Router
from cipherbench.flows.netlist import Netlist
from cipherbench.flows.simulator import CLOCK
from cipherbench.flows.step import LOG, Step
from cipherbench.flows.target import Recipe, Target
from cipherbench.flows.yosys import NETLIST

REPORT = "report.json"
_PINS = "clock.pdc"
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


def _router(target: Target) -> Router:
    assert target.traits.router is not None
    return target.traits.router


def routable(netlist: Netlist, target: Target) -> bytes:
    """The netlist with a register outside each port."""
    router = _router(target)
    wrapped = netlist.with_outside_registers(router.flip_flop, CLOCK)
    if router.input_buffer:
        wrapped = wrapped.with_input_buffer(CLOCK, *router.input_buffer)
    return wrapped.to_json()


def route_options(target: Target, recipe: Recipe) -> tuple[str, ...]:
    if target.route is None:
        return ()
    return (*target.route, *(("--pdc", _PINS) if target.clock_pin else ()), *recipe.route)


def pack_step(netlist: Netlist, target: Target) -> Step:
    """Packs the core for its area. An outside register could share a cell with it, and blur that."""
    bare = _router(target).shared_cells
    packed = netlist.to_json() if bare else routable(netlist, target)
    return _step("pack", packed, target, [*route_options(target, Recipe()), "--pack-only"])


def route_step(routable_netlist: bytes, target: Target, recipe: Recipe, seed: int) -> Step:
    options = [*route_options(target, recipe), "--seed", str(seed)]
    return _step("route", routable_netlist, target, options)


def _step(name: str, netlist: bytes, target: Target, args: Sequence[str]) -> Step:
    files = {NETLIST: netlist}
    if target.clock_pin:
        pin = f"ldc_set_location -site {{{target.clock_pin}}} [get_ports {CLOCK}]\n"
        files[_PINS] = pin.encode()
    common = ["-q", "-l", LOG, "--json", NETLIST, "--report", REPORT, "--timing-allow-fail"]
    outputs = (REPORT, LOG) if name == "pack" else (REPORT,)
    return Step(name, target.nextpnr, (*common, *args), files, outputs)


def read_packing(outputs: Mapping[str, bytes], target: Target) -> Packing:
    """Raises DoesNotFitError if the device is too small."""
    router, usage = _router(target), json.loads(outputs[REPORT])["utilization"]
    shortages = {
        resource: (count["used"], count["available"])
        for resource, count in usage.items()
        # Only the clock gets a pin when the core is routed.
        if count["used"] > count["available"] and resource != "SB_IO"
    }
    if shortages:
        raise DoesNotFitError(target.device, shortages)
    used = usage[router.lut_resource]["used"]
    if router.shared_cells is None:
        return Packing(used, None)
    lone_registers = re.search(rb"([0-9]+) LCs used as DFF only", outputs[LOG])
    if lone_registers is None:
        raise FlowError("nextpnr's log does not say how the logic cells are used")
    return Packing(used - int(lone_registers[1]), (used, router.shared_cells))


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
