"""A flat mapped netlist in Yosys's JSON form, and the views of it that other steps need."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from cipherbench.flows.devices.families import FlipFlop, Lut, Router

Json = dict[str, Any]
CLOCK = "clk"
OUTSIDE = "outside."
"""Starts the name of each register that stands outside a port."""
_MOST_LUT_INPUTS = 6
_XILINX_LUTS = {"INV", *(f"LUT{n + 1}" for n in range(_MOST_LUT_INPUTS))}


@dataclass(frozen=True)
class Netlist:
    top: str
    ports: Json
    cells: Json
    nets: Json
    instances: Mapping[str, str]
    """The module of each instance that was flattened."""
    declarations: Mapping[tuple[str, int], str] = field(default_factory=dict)
    """The module that starts at each file and line."""

    @classmethod
    def read(cls, text: bytes, top: str) -> "Netlist":
        module = json.loads(text)["modules"][top]
        scopes = {name: c for name, c in module["cells"].items() if c["type"] == "$scopeinfo"}
        # slang names a module after its instance, behind a dollar sign.
        instances = {name: c["attributes"]["module"].split("$")[0] for name, c in scopes.items()}
        starts = {c["attributes"].get("module_src"): instances[n] for n, c in scopes.items()}
        starts[module.get("attributes", {}).get("src")] = top
        return cls(
            top=top,
            ports=module["ports"],
            cells={name: cell for name, cell in module["cells"].items() if name not in scopes},
            nets=module["netnames"],
            instances=instances,
            declarations={at: name for src, name in starts.items() for at in source_places(src)},
        )

    def drivers(self) -> dict[int, str]:
        """The cell that drives each net."""
        return {bit: name for name, cell in self.cells.items() for bit in bits_of(cell, "output")}

    def module_at(self, src: str | None) -> str | None:
        """The module whose text holds the place in a `src` attribute."""
        for file, line in source_places(src):
            if before := [at for at in self.declarations if at[0] == file and at[1] <= line]:
                return self.declarations[max(before)]
        return None

    def to_json(self) -> bytes:
        """Leaves out source positions, so that editing a comment repeats no later step."""
        module = {
            "attributes": {"top": 1},
            "ports": self.ports,
            "cells": {name: cell | {"attributes": {}} for name, cell in self.cells.items()},
            "netnames": {name: net | {"attributes": {}} for name, net in self.nets.items()},
        }
        return json.dumps({"modules": {self.top: module}}, separators=(",", ":")).encode()

    def with_generic_luts(self, luts: Mapping[str, Lut]) -> "Netlist":
        """Yosys would otherwise elaborate a LUT's model once for every table, which is slow."""
        cells = {
            name: _generic_lut(cell, luts[cell["type"]]) if cell["type"] in luts else cell
            for name, cell in self.cells.items()
        }
        return replace(self, cells=cells)

    def for_routing(self, router: Router) -> "Netlist":
        timed = self._with_read_port(*router.ram_read_address) if router.ram_read_address else self
        wrapped = timed._with_outside_registers(router.flip_flop, CLOCK)
        if router.carry_data:
            wrapped = wrapped._with_timed_carry_data(*router.carry_data)
        if router.ram_contents:
            wrapped = wrapped._without_parameters(router.ram_contents)
        for buffer in reversed(router.clock_buffers):
            wrapped = wrapped._with_input_buffer(CLOCK, *buffer)
        return wrapped._with_open_pin(*router.chain_start) if router.chain_start else wrapped

    def for_packing(self, router: Router) -> "Netlist":
        """Where an outside register could share a cell with the core, it would blur the area."""
        return self if router.shared_cells else self.for_routing(router)

    def _with_outside_registers(self, flip_flop: FlipFlop, clock: str) -> "Netlist":
        """Ends each port in a register, since nextpnr's clock ignores paths from and to pins.

        An input's register feeds itself, so the clock is the only pin left, and the placer is free
        to put the registers where it likes.
        """
        clock_bits = self.ports[clock]["bits"]
        fresh = count(self.unused_bit())
        cells = dict(self.cells)
        for name, port in self.ports.items():
            for index, bit in enumerate(port["bits"]):
                if name == clock or not isinstance(bit, int):
                    continue
                inputs = {flip_flop.clock: clock_bits, flip_flop.d: [bit]}
                inputs |= {pin: [value] for pin, value in flip_flop.ties.items()}
                q = bit if port["direction"] == "input" else next(fresh)
                cells[f"{OUTSIDE}{name}[{index}]"] = {
                    "type": flip_flop.type,
                    "parameters": dict(flip_flop.parameters),
                    "port_directions": dict.fromkeys(inputs, "input") | {flip_flop.q: "output"},
                    "connections": inputs | {flip_flop.q: [q]},
                }
        return replace(self, ports={clock: self.ports[clock]}, cells=cells)

    def _with_read_port(self, cell_type: str, pin: str) -> "Netlist":
        """Gives each LUT RAM that is read at a fixed address a new input port as one address bit.

        No timed path would otherwise start at its output, which changes after each write.
        """
        ports, cells, fresh = dict(self.ports), dict(self.cells), count(self.unused_bit())
        for name, cell in self.cells.items():
            address = cell["connections"][pin] if cell["type"] == cell_type else []
            if address and not any(isinstance(bit, int) for bit in address):
                bit = next(fresh)
                ports[f"written.{name}"] = {"direction": "input", "bits": [bit]}
                cells[name] = cell | {
                    "connections": cell["connections"] | {pin: [bit, *address[1:]]}
                }
        return replace(self, ports=ports, cells=cells)

    def _with_timed_carry_data(self, cell_type: str, data_pin: str, select_pin: str) -> "Netlist":
        """Makes each data bit of a carry chain an input of the LUT on that bit's select pin.

        Most are already. A path to any other would not be timed. The logic stays the same.
        """
        cells, fresh = dict(self.cells), count(self.unused_bit())
        luts = {c["connections"]["O"][0]: n for n, c in cells.items() if c["type"] in _XILINX_LUTS}
        ends = Counter(b for c in cells.values() for bus in c["connections"].values() for b in bus)
        for name, cell in self.cells.items():
            if cell["type"] != cell_type:
                continue
            selects = list(cell["connections"][select_pin])
            for index, data in enumerate(cell["connections"][data_pin]):
                select = selects[index]
                inputs, table = _function(select, self.cells.get(luts.get(select, "")))
                if not isinstance(data, int) or data in (select, *inputs):
                    continue
                if len(inputs) == _MOST_LUT_INPUTS:
                    inputs, table = _function(select, None)
                elif select in luts and ends[select] == 2:
                    del cells[luts[select]]
                selects[index] = next(fresh)
                cells[f"{name}.select{index}"] = _lut([*inputs, data], 2 * table, selects[index])
            cells[name] = cell | {"connections": cell["connections"] | {select_pin: selects}}
        return replace(self, cells=cells)

    def _without_parameters(self, prefix: str) -> "Netlist":
        """Designs that differ only in those are then routed once."""
        cells = dict(self.cells)
        for name, cell in self.cells.items():
            kept = {k: v for k, v in cell["parameters"].items() if not k.startswith(prefix)}
            cells[name] = cell | {"parameters": kept}
        return replace(self, cells=cells)

    def _with_input_buffer(self, port: str, cell_type: str, pad: str, output: str) -> "Netlist":
        outside, name = [self.unused_bit()], f"{OUTSIDE}{port}"
        buffer = {
            "type": cell_type,
            "port_directions": {pad: "input", output: "output"},
            "connections": {pad: outside, output: self.ports[port]["bits"]},
        }
        return replace(
            self,
            ports=self.ports | {port: {"direction": "input", "bits": outside}},
            cells=self.cells | {f"{name}.{cell_type}" if name in self.cells else name: buffer},
            nets={name: net for name, net in self.nets.items() if name != port},
        )

    def _with_open_pin(self, cell_type: str, pin: str, constant_type: str) -> "Netlist":
        constants = [cell for cell in self.cells.values() if cell["type"] == constant_type]
        tied = [bits for cell in constants for bits in cell["connections"].values()]
        cells = dict(self.cells)
        for name, cell in self.cells.items():
            if cell["type"] == cell_type and cell["connections"].get(pin) in tied:
                cells[name] = cell | {"connections": cell["connections"] | {pin: []}}
        return replace(self, cells=cells)

    def unused_bit(self) -> int:
        buses = [net["bits"] for net in self.nets.values()]
        buses += [bits for cell in self.cells.values() for bits in cell["connections"].values()]
        return 1 + max(bit for bits in buses for bit in bits if isinstance(bit, int))


def source_places(src: str | None) -> list[tuple[str, int]]:
    """The files and lines in a `src` attribute."""
    return [(file, int(line)) for file, line in re.findall(r"([^|:]+):(\d+)[^|]*", src or "")]


def bits_of(cell: Json, direction: str) -> Iterator[int]:
    """The nets on a cell's inputs, or on its outputs."""
    for pin, bits in cell["connections"].items():
        if cell["port_directions"][pin] == direction:
            yield from (bit for bit in bits if isinstance(bit, int))


def _function(bit: int | str, driver: Json | None) -> tuple[list[int | str], str]:
    """The inputs and the table of a Xilinx LUT that gives that bit."""
    if driver is None:
        return [bit], "10"
    inputs = [bits[0] for pin, bits in sorted(driver["connections"].items()) if pin != "O"]
    return inputs, "01" if driver["type"] == "INV" else driver["parameters"]["INIT"]


def _lut(inputs: list[int | str], table: str, output: int | str) -> Json:
    pins = {f"I{index}": [bit] for index, bit in enumerate(inputs)}
    return {
        "type": f"LUT{len(inputs)}",
        "parameters": {"INIT": table},
        "port_directions": dict.fromkeys(pins, "input") | {"O": "output"},
        "connections": pins | {"O": [output]},
    }


def _generic_lut(cell: Json, lut: Lut) -> Json:
    table = cell["parameters"][lut.table]
    value = int(table, 16 if table.startswith("0x") else 2)
    # A pin that the table ignores may be left open.
    pins = dict.fromkeys(lut.inputs, ("0",)) | cell["connections"]
    return {
        "type": "$lut",
        "parameters": {"WIDTH": len(lut.inputs), "LUT": f"{value:0{1 << len(lut.inputs)}b}"},
        "connections": {"A": [pins[pin][0] for pin in lut.inputs], "Y": pins[lut.output]},
    }
