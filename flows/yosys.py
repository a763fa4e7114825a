"""Plans the Yosys steps: synthesis, and the plain gate netlists that the simulator reads."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from cipherbench.flows.devices.families import HardBlock
from cipherbench.flows.devices.netlist import Netlist
from cipherbench.flows.devices.target import Recipe, Target
from cipherbench.flows.hdl.ports import top_ports
from cipherbench.flows.hdl.sources import Sources
from cipherbench.flows.hdl.units import code
from cipherbench.flows.module_copies import module_copies
from cipherbench.flows.steps.step import LOG, Files, Step
from cipherbench.flows.steps.tools import YOSYS, Tool

NETLIST = "netlist.json"
GATES = "gates.blif"
LATCHES = "latches.txt"
LOOPS = "loops.txt"
_VERILOG = "design.v"
_HIERARCHICAL = "hierarchical.json"
_MERGE_COPIES = "copies.ys"

_LENIENT = (
    "--single-unit",
    "--allow-use-before-declare",
    "--relax-enum-conversions",
    "--allow-merging-ansi-ports",
    "--allow-hierarchical-const",
    "--timescale 1ns/1ps",
    "--ignore-timing",
    "-Wno-index-oob -Wno-range-oob -Wno-range-width-oob -Wno-implicit-port-type-mismatch",
    "--unroll-limit 100000",
)
_FLOATING = re.compile(r"'[bodh]?\s*z|\b(?:buf|not)if[01]\b", re.IGNORECASE)
_FLOATING_LEVELS = 3
_UNMARK = ["setattr -mod -unset keep_hierarchy", "setattr -unset keep_hierarchy"]
# Cells of modules that stayed whole are known afterwards by the slash in their names.
_WRITE_FLAT = [
    *_UNMARK,
    "flatten -separator /",
    "opt_clean",
    "check -assert",
    f"write_json {NETLIST}",
]
_FLAT_CELLS = [
    "proc",
    *_UNMARK,
    "flatten -wb -noscopeinfo",
    "delete t:$print t:$check t:$specify*",
    "opt_expr",
    "opt_clean",
    "memory_collect",
]
_CELLS_AS_GATES = ["async2sync", "dffunmap", "techmap", "opt_clean"]
_TO_GATES = [*_FLAT_CELLS, "memory_map", *_CELLS_AS_GATES, f"write_blif {GATES}"]
# A large memory that can be written stays one cell, with plain ports, which the simulator knows.
_LARGE_MEMORY_WORDS = 128
_CELLS_AS_GATES_AND_MEMORIES = [
    f"select -set large t:$mem_v2 r:SIZE>={_LARGE_MEMORY_WORDS} %i r:WR_PORTS>0 %i",
    "memory_narrow @large",
    "memory_nordff @large",
    "memory_map t:$mem_v2 @large %d",
    *_CELLS_AS_GATES,
    f"write_blif -param {GATES}",
]
_TO_GATES_AND_MEMORIES = [*_FLAT_CELLS, *_CELLS_AS_GATES_AND_MEMORIES]
# A latch that is always open or always shut is none: synthesis removes it.
_LIST_LATCHES = ["opt -keepdc -fine t:$*latch* %ci*", f"tee -q -o {LATCHES} printattrs t:$*latch*"]


@dataclass(frozen=True)
class Synthesis:
    sources: Sources
    target: Target
    recipe: Recipe
    needs: Collection[HardBlock] = ()
    copies: Mapping[str, str] = field(default_factory=dict)
    """Modules that stay whole and repeat another, which is then mapped in their place."""

    @property
    def script(self) -> tuple[str, ...]:
        return (*self._front_end(), *self._mapping(), *_WRITE_FLAT)

    @property
    def may_have_copies(self) -> bool:
        marked = any(b"keep_hierarchy" in file.content for file in self.sources.files)
        return self.recipe.hierarchy == "kept" or (self.recipe.hierarchy == "marked" and marked)

    def modules_step(self) -> Step:
        """Lists the modules, for `with_copies`."""
        script = [*self._read(), "proc -noopt", f"write_json {_HIERARCHICAL}"]
        return _step("elaborate", script, self.sources.contents, _HIERARCHICAL)

    def with_copies(self, modules: Mapping[str, bytes]) -> Self:
        only_marked = self.recipe.hierarchy == "marked"
        return replace(self, copies=module_copies(modules[_HIERARCHICAL], only_marked))

    def steps(self) -> list[Step]:
        """The steps of synthesis, in order. Each also takes the outputs of the one before."""
        sources, library = self._front_end_files(), self.target.library_files()
        if self.target.yosys.is_pinned:
            return [_step("synthesise", self.script, {**sources, **library}, NETLIST)]
        # Most native builds lack slang, so the pinned one still reads the sources.
        convert = [*self._front_end(), f"write_verilog {_VERILOG}"]
        synthesise = [f"read_verilog {_VERILOG}", *self._mapping(), f"write_json {_HIERARCHICAL}"]
        flatten = [f"read_json {_HIERARCHICAL}", f"hierarchy -top {self.sources.top}", *_WRITE_FLAT]
        return [
            _step("convert", convert, sources, _VERILOG),
            _step("synthesise", synthesise, library, _HIERARCHICAL, self.target.yosys),
            _step("flatten", flatten, {}, NETLIST),
        ]

    def premap_gates_step(self) -> Step:
        """The last netlist before hard blocks are mapped, as gates."""
        label = self.target.traits.before_mapping["dsp" if "dsp" in self.needs else "bram"]
        script = [
            *self._front_end(),
            *self.recipe.setup,
            f"{self._pass()} -run :{label}",
            f"hierarchy -top {self.sources.top}",
            *_TO_GATES_AND_MEMORIES,
        ]
        return _step("unmap", script, self._front_end_files(), GATES)

    def _front_end(self) -> list[str]:
        is_flat = self.recipe.hierarchy == "flat"
        return [*self._read(), *(_UNMARK if is_flat else [f"script {_MERGE_COPIES}"])]

    def _front_end_files(self) -> Files:
        if self.recipe.hierarchy == "flat":
            return self.sources.contents
        merges = [f"chtype -map {copy} {original}\n" for copy, original in self.copies.items()]
        merges += [f"hierarchy -top {self.sources.top}\n"] if merges else []
        return {**self.sources.contents, _MERGE_COPIES: "".join(merges).encode()}

    def _read(self) -> list[str]:
        return _read(self.sources, "--best-effort-hierarchy")

    def _mapping(self) -> list[str]:
        return [*self.recipe.setup, self._pass(), *self.target.traits.mapping]

    def _pass(self) -> str:
        family, untimed = self.target.traits, self.target.untimed
        allowed = [block for block in self.needs if block not in untimed]
        choices = [
            "keep" if self.recipe.hierarchy == "kept" else "flatten",
            *(block if block in allowed else f"no-{block}" for block in ("bram", "dsp")),
            *(["no-ram"] if "ram" in untimed else []),
            *(["no-srl"] if "shift register" in untimed else []),
        ]
        flags = [family.flags[choice] for choice in choices if choice in family.flags]
        return " ".join([family.synth, *flags, *self.recipe.synth, "-top", self.sources.top])


def rtl_gates_step(sources: Sources) -> Step:
    """The RTL as gates, with next to no optimisation."""
    script = [*_read(sources), *_FLAT_CELLS, *_LIST_LATCHES, *_CELLS_AS_GATES_AND_MEMORIES]
    return replace(_step("elaborate", script, sources.contents, GATES), outputs=(GATES, LATCHES))


def register_places_step(sources: Sources) -> Step:
    """As `rtl_gates_step`, with the place of each register in the sources."""
    *to_gates, _ = _CELLS_AS_GATES_AND_MEMORIES
    script = [*_read(sources), *_FLAT_CELLS, *to_gates, f"write_blif -iattr {GATES}"]
    return _step("elaborate", script, sources.contents, GATES)


def register_places(gates: bytes) -> dict[str, str]:
    """By the name of each bit, as file:line."""
    pattern = r'^\.latch \S+ (\S+) .*\n(?:\.attr .*\n)*?\.attr src "([^":]+:\d+)'
    return dict(re.findall(pattern, gates.decode("latin-1"), re.MULTILINE))


def loops_step(sources: Sources) -> Step:
    """Lists the combinational loops, for `loop_place`."""
    script = [*_read(sources), *_FLAT_CELLS, "techmap", f"tee -q -o {LOOPS} check"]
    return _step("elaborate", script, sources.contents, LOOPS)


def loop_place(loops: bytes) -> str | None:
    """The file, line and column of a gate in the first loop."""
    found = re.search(r"logic loop.*?source: ([^\s:|]+:\d+)\.(\d+)", loops.decode("latin-1"), re.S)
    return f"{found[1]}:{found[2]}" if found else None


def latch_place(latches: bytes) -> str | None:
    """The file, line and column of the first latch that the RTL's gates have, if they have one."""
    found = re.search(r'src="([^":]+:\d+)\.(\d+)', latches.decode(errors="replace"))
    return f"{found[1]}:{found[2]}" if found else "the RTL" if latches.strip() else None


def mapped_gates_step(netlist: Netlist, target: Target) -> Step:
    """The mapped netlist as gates, by way of the models that Yosys has of the family's cells."""
    generic = netlist.with_generic_luts(target.traits.luts).to_json()
    return cell_gates_step(f"read_json {NETLIST}", {NETLIST: generic}, netlist.top, target)


def memory_gates_step(netlist: Netlist) -> Step:
    """Gates from a netlist that holds only Yosys's own memory cells."""
    script = [f"read_json {NETLIST}", f"hierarchy -top {netlist.top}", *_TO_GATES_AND_MEMORIES]
    return _step("unmap", script, {NETLIST: netlist.to_json()}, GATES)


def cell_gates_step(read: str, files: Files, top: str, target: Target) -> Step:
    """Gates from any netlist of the family's cells that the command `read` loads."""
    script = [read, *target.traits.models, f"hierarchy -check -top {top}", *_TO_GATES]
    return _step("unmap", script, {**files, **target.library_files()}, GATES)


def _read(sources: Sources, *options: str) -> list[str]:
    """The top's ports come out in lower case."""
    ports = top_ports(sources) if sources.lenient else []
    renames = [f"rename {port} {port.lower()}" for port in ports if port != port.lower()]
    lowering = [f"cd {sources.top}", *renames, "cd"] if renames else []
    floats = sources.lenient and any(_FLOATING.search(code(file)) for file in sources.files)
    return [_read_slang(sources, *options), *lowering, *(_driven(sources) if floats else [])]


def _driven(sources: Sources) -> list[str]:
    """Drivers that take turns on a net make a multiplexer, and an output that floats is junk."""
    # A module whose output floats is merged into its parent, until that output reaches the top.
    merging = ["flatten t:$tribuf %m %C", "tribuf -logic"] * _FLOATING_LEVELS
    return ["tribuf -logic", *merging, f"tribuf -formal {sources.top}", "chformal -remove"]


def _read_slang(sources: Sources, *options: str) -> str:
    return " ".join(
        [
            "read_slang -j 1 --ignore-assertions",
            *(_LENIENT if sources.lenient else ()),
            *options,
            f"--top {sources.top}",
            *(f"-G {name}={value}" for name, value in sources.parameters.items()),
            *(f"-D {name}={value}" for name, value in sources.defines.items()),
            *(f"-I {folder}" for folder in sources.include_folders),
            *(file.name for file in sources.files if not file.is_include),
        ]
    )


def _step(name: str, script: Sequence[str], files: Files, output: str, tool: Tool = YOSYS) -> Step:
    return Step(
        name=name,
        tool=tool,
        args=("-q", "-l", LOG, "-s", f"{name}.ys"),
        files={**files, f"{name}.ys": "\n".join([*script, ""]).encode()},
        outputs=(output,),
    )
