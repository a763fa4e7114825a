"""Counts a mapped netlist's area, by kind of cell and by module."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from cipherbench.flows.devices.families import Family
from cipherbench.flows.devices.netlist import Json, Netlist
from cipherbench.flows.devices.owners import cell_types, outside_crypto_core, owners_of

PACKER = "(added by the packer)"


class Packing(NamedTuple):
    """What the placer makes of the netlist."""

    luts: int
    second: tuple[float, str] | None


@dataclass(frozen=True)
class Usage:
    """A netlist's area, in the fields with which a result stores it."""

    value: float
    unit: str
    second_value: float | None
    second_unit: str | None
    luts: int | None
    ffs: int
    brams: float
    dsps: int
    by_kind: Mapping[str, float]
    by_module: Sequence[Json]
    api: Json | None


def count_area(netlist: Netlist, family: Family, packing: Packing | None = None) -> Usage:
    types, drivers = cell_types(netlist, family), netlist.drivers()
    owners, in_api = owners_of(netlist, family), outside_crypto_core(netlist, family)
    api_area, api_flip_flops = 0.0, 0
    by_kind: defaultdict[str, float] = defaultdict(int)
    by_module: defaultdict[str, float] = defaultdict(int)
    flip_flops: Counter[str] = Counter()
    unclaimed_luts = {
        bit for bit, name in drivers.items() if types[netlist.cells[name]["type"]].kind == "logic"
    }
    sums = Counter(_pins(c, "I1", "I2") for c in netlist.cells.values() if c["type"] == "SB_LUT4")
    blocks: defaultdict[str, float] = defaultdict(int)
    for name, cell in netlist.cells.items():
        _, kind, area, share = types[cell["type"]]
        blocks[kind] += share
        if cell["type"] == "SB_CARRY":
            # It takes a logic cell of its own, unless a LUT has the same two inputs.
            sums[_pins(cell, "I0", "I1")] -= 1
            area += sums[_pins(cell, "I0", "I1")] < 0
        elif kind == "carry":
            # Each bit of a Xilinx carry chain needs a LUT of its own, even an idle one.
            for bit in cell["connections"].get("S", ()):
                area += isinstance(bit, int) and bit not in unclaimed_luts
                unclaimed_luts.discard(bit)
        by_kind[kind] += area
        by_module[owners[name]] += area
        flip_flops[owners[name]] += kind == "ff"
        if in_api and in_api[name]:
            api_area, api_flip_flops = api_area + area, api_flip_flops + (kind == "ff")
    if packing:
        by_kind[PACKER] = by_module[PACKER] = packing.luts - sum(by_kind.values())

    registers_used = flip_flops.total()
    total = round(sum(by_kind.values()), 1)
    second = packing.second if packing else None
    if family.slice:
        unit, luts, registers, filled_by = family.slice
        whole = sum(cell["type"] == filled_by for cell in netlist.cells.values())
        second = ceil(max(whole + (total - whole) / luts, registers_used / registers)), unit
    return Usage(
        value=total,
        unit=family.unit,
        second_value=second[0] if second else None,
        second_unit=second[1] if second else None,
        luts=int(total) if family.luts else None,
        ffs=registers_used,
        brams=blocks["bram"],
        dsps=ceil(round(blocks["dsp"], 3)),
        by_kind={kind: area for kind, area in _largest_first(by_kind) if area},
        by_module=[
            {"module": module, "area": area, "ffs": flip_flops[module]}
            for module, area in _largest_first(by_module)
            if area or flip_flops[module]
        ],
        api={"value": round(api_area, 1), "ffs": api_flip_flops} if in_api else None,
    )


def _largest_first(areas: Mapping[str, float]) -> list[tuple[str, float]]:
    return [(name, round(areas[name], 1)) for name in sorted(areas, key=lambda n: -areas[n])]


def _pins(cell: Json, *pins: str) -> tuple[int | str, ...]:
    return tuple(bit for pin in pins for bit in cell["connections"].get(pin, ()))
