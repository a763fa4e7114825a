"""Counts a mapped netlist's area, by kind of cell and by module."""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import ceil
from pathlib import PurePosixPath

from cipherbench.flows.errors import FlowError
from cipherbench.flows.families import Cell, Family
from cipherbench.flows.netlist import Json, Netlist

PACKER = "(added by the packer)"
_CLOCKED = {"ff", "ram", "shift register", "bram", "dsp"}


@dataclass(frozen=True)
class Usage:
    total: float
    unit: str
    second: tuple[float, str] | None
    luts: int | None
    flip_flops: int
    brams: int
    dsps: int
    by_kind: Mapping[str, float]
    by_module: Mapping[str, tuple[float, int]]
    """(area, flip-flops)"""


def count_area(netlist: Netlist, family: Family, packed_luts: int | None = None) -> Usage:
    types = _cell_types(netlist, family)
    drivers = {bit: name for name, cell in netlist.cells.items() for bit in _bits(cell, "output")}
    owners = _owners(netlist, types, drivers)
    by_kind: Counter[str] = Counter()
    by_module: Counter[str] = Counter()
    flip_flops: Counter[str] = Counter()
    for name, cell in netlist.cells.items():
        _, kind, luts = types[cell["type"]]
        if kind == "carry" and luts == 0:
            # A Xilinx carry chain is reached only through LUTs, even where they do nothing.
            sources = (
                drivers.get(b) for b in cell["connections"].get("S", ()) if isinstance(b, int)
            )
            luts = sum(not s or types[netlist.cells[s]["type"]].kind != "logic" for s in sources)
        by_kind[kind] += luts
        by_module[owners[name]] += luts
        flip_flops[owners[name]] += kind == "ff"
    if packed_luts is not None:
        by_kind[PACKER] = by_module[PACKER] = packed_luts - by_kind.total()

    kinds = Counter(types[cell["type"]].kind for cell in netlist.cells.values())
    total, second = by_kind.total(), None
    if family.slice:
        unit, luts, registers = family.slice
        second = ceil(max(total / luts, kinds["ff"] / registers)), unit
    return Usage(
        total=total,
        unit=family.unit,
        second=second,
        luts=total,
        flip_flops=kinds["ff"],
        brams=kinds["bram"],
        dsps=kinds["dsp"],
        by_kind={kind: area for kind, area in by_kind.most_common() if area},
        by_module={
            module: (area, flip_flops[module])
            for module, area in by_module.most_common()
            if area or flip_flops[module]
        },
    )


def _cell_types(netlist: Netlist, family: Family) -> dict[str, Cell]:
    types = {}
    for cell_type in {cell["type"] for cell in netlist.cells.values()}:
        known = family.cell(cell_type)
        if known is None:
            raise FlowError(f"the netlist has a cell of unknown area: {cell_type}")
        types[cell_type] = known
    return types


def _bits(cell: Json, direction: str) -> Iterator[int]:
    for pin, bits in cell["connections"].items():
        if cell["port_directions"][pin] == direction:
            yield from (bit for bit in bits if isinstance(bit, int))


def _owners(
    netlist: Netlist, types: Mapping[str, Cell], drivers: Mapping[int, str]
) -> dict[str, str]:
    """The module to which each cell is counted.

    Mapping erases the origin of flattened logic, so it goes with the nearest register that it
    feeds. Logic in a module that stayed whole never leaves that module.
    """

    def instance(name: str) -> str:
        return name.rpartition("/")[0]

    def declared_in(name: str) -> str | None:
        places = netlist.cells[name]["attributes"].get("src", "").split("|")
        ours = (place for place in places if place.startswith("src/"))
        return next((PurePosixPath(place.partition(":")[0]).stem for place in ours), None)

    def module_of(name: str) -> str:
        return netlist.instances.get(instance(name), netlist.top)

    clocked = [n for n, cell in netlist.cells.items() if types[cell["type"]].kind in _CLOCKED]
    owners = {name: module for name in clocked if (module := declared_in(name))}
    queue = deque((name, name) for name in owners)
    while queue:
        name, register = queue.popleft()
        for bit in _bits(netlist.cells[name], "input"):
            source = drivers.get(bit)
            if source and source not in owners:
                together = instance(source) == instance(register)
                owners[source] = owners[register] if together else module_of(source)
                queue.append((source, register))
    return {name: owners.get(name) or module_of(name) for name in netlist.cells}
