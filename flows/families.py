"""What the flow must know about each device family: its Yosys pass, its cells and its router."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from cipherbench.flows.tools import PinnedTool

HardBlock = Literal["bram", "dsp"]
Kind = Literal["logic", "carry", "ram", "shift register", "multiplexer", "ff", "bram", "dsp"]


class Cell(NamedTuple):
    """The cell types that match a pattern, and the LUTs that each takes."""

    pattern: str
    kind: Kind
    luts: int = 0


class Lut(NamedTuple):
    inputs: tuple[str, ...]
    """From the lowest bit of the table's index."""
    output: str
    table: str = "INIT"


class FlipFlop(NamedTuple):
    type: str
    clock: str
    d: str
    q: str
    ties: Mapping[str, str] = {}
    parameters: Mapping[str, str] = {}


class Router(NamedTuple):
    tool: PinnedTool
    lut_resource: str
    """The LUTs' name in nextpnr's report."""
    flip_flop: FlipFlop
    """Stands outside each port."""


class Slice(NamedTuple):
    """The family's second unit of area."""

    unit: str
    luts: int
    flip_flops: int


@dataclass(frozen=True)
class Family:
    synth: str
    flags: Mapping[str, str]
    """The pass's flag for each of: flatten, keep, bram, no-bram, dsp, no-dsp."""
    before_mapping: Mapping[HardBlock, str]
    """The pass's label at which each kind of hard block is mapped."""
    models: tuple[str, ...]
    """Yosys commands that load the cells' simulation models."""
    luts: Mapping[str, Lut]
    cells: tuple[Cell, ...]
    unit: str = "LUTs"
    slice: Slice | None = None
    router: Router | None = None
    modelled: frozenset[HardBlock] = field(default=frozenset())

    def cell(self, cell_type: str) -> Cell | None:
        return next((cell for cell in self.cells if re.fullmatch(cell.pattern, cell_type)), None)


_LATTICE_FLAGS = {"keep": "-noflatten", "no-bram": "-nobram", "no-dsp": "-nodsp"}
_LATTICE_LUTS = {"LUT4": Lut(("A", "B", "C", "D"), "Z")}

_ECP5 = Family(
    synth="synth_ecp5",
    flags=_LATTICE_FLAGS,
    before_mapping={"dsp": "coarse", "bram": "map_ram"},
    models=("read_verilog -defer +/lattice/cells_sim_ecp5.v",),
    luts=_LATTICE_LUTS,
    cells=(
        Cell("LUT4", "logic", 1),
        Cell("PFUMX|L6MUX21", "multiplexer"),
        Cell("CCU2C", "carry", 2),
        # Four LUTs store, and two more are given up to the write port.
        Cell("TRELLIS_DPR16X4", "ram", 6),
        Cell("TRELLIS_FF", "ff"),
        Cell("DP16KD|PDPW16KD", "bram"),
        Cell("MULT18X18D", "dsp"),
    ),
    slice=Slice("slices", 2, 2),
    router=Router(
        PinnedTool("nextpnr-ecp5"),
        "TRELLIS_COMB",
        FlipFlop(
            "TRELLIS_FF",
            "CLK",
            "DI",
            "Q",
            ties={"LSR": "0"},
            parameters={"CEMUX": "1 ", "GSR": "DISABLED"},
        ),
    ),
)


def _xilinx(family: str, slice_: Slice) -> Family:
    return Family(
        synth=f"synth_xilinx -family {family} -noiopad -noclkbuf",
        flags={"flatten": "-flatten", "no-bram": "-nobram", "no-dsp": "-nodsp"},
        before_mapping={"dsp": "map_dsp", "bram": "map_memory"},
        models=("read_verilog -defer +/xilinx/cells_sim.v",),
        luts={f"LUT{n}": Lut(tuple(f"I{i}" for i in range(n)), "O") for n in range(1, 7)},
        cells=(
            Cell("LUT[1-6]|LUT6_2|INV", "logic", 1),
            Cell("MUXF[789]", "multiplexer"),
            Cell("CARRY[48]", "carry"),
            Cell("SRL16E|SRLC16E|SRLC32E", "shift register", 1),
            Cell("RAM(32|64)X1S", "ram", 1),
            Cell("RAM(32|64)X1D|RAM128X1S", "ram", 2),
            Cell("RAM(32|64)M|RAM128X1D|RAM256X1S", "ram", 4),
            Cell("RAM32M16|RAM64M8|RAM256X1D|RAM512X1S|RAM32X16DR8|RAM64X8SW", "ram", 8),
            Cell("FD[RSCP]E(_1)?|LD[CP]E", "ff"),
            Cell("RAMB(18|36)E[12]", "bram"),
            Cell("DSP48E[12]", "dsp"),
        ),
        slice=slice_,
    )


FAMILIES: Mapping[str, Family] = {
    "ecp5": _ECP5,
    "xc7": _xilinx("xc7", Slice("slices", 4, 8)),
}
