"""Simulates Verilog source with Verilator on the inputs in a waveform, and compares the outputs."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from cipherbench.flows.devices.netlist import CLOCK
from cipherbench.flows.errors import FlowError, MissingToolError
from cipherbench.flows.hdl.ports import top_ports
from cipherbench.flows.hdl.sources import Sources
from cipherbench.flows.port_replay import RESPONSES, STIMULI, PortReplay
from cipherbench.flows.simulator.simulation import NetlistPort
from cipherbench.flows.steps.step import Step
from cipherbench.flows.steps.tools import NativeTool, Tool, cxx_compiler

EXPANDED = "expanded.sv"
_OLDEST = 5
_BENCH = "cipherbench_replay"
_SCRIPT = "replay.sh"
_PROGRAM = NativeTool("verilator")
# With these, a simulation could run a program, hold C++ of its own, or write a file.
# Verilator expands the text once more, so a macro or directive that is left could make one of them.
_REACHES_OUTSIDE = re.compile(
    rb'\$(?:system|c\d*|cpure|fopen|writemem[bh]|dump\w*)\b|\b(?:im|ex)port\s*"|"DPI'
    rb"|`(?!(?:timescale|default_nettype|resetall|(?:end)?celldefine|(?:begin|end)_keywords"
    rb"|(?:no)?unconnected_drive)\b)\w*"
)


@dataclass(frozen=True)
class Verilator(Tool):
    """A shell, whose script finds Verilator in $1. A simulation must be compiled before it runs."""

    @property
    def version(self) -> str:
        version = _PROGRAM.version
        found = re.match(r"Verilator (\d+)", version)
        if not found or int(found[1]) < _OLDEST:
            raise MissingToolError(f"Verilator {_OLDEST} or later is needed, and this is {version}")
        return version

    def command(self) -> list[str]:
        return ["sh", "-e", _SCRIPT, *_PROGRAM.command()]


VERILATOR = Verilator("verilator")


class VerilogReplay(PortReplay):
    """Registers with no initial value start at zero, and delays are ignored."""

    def __init__(self, sources: Sources, ports: Mapping[str, NetlistPort], waveform: bytes) -> None:
        inputs = {name: port.bits for name, port in ports.items() if port.is_input}
        outputs = {name: port.bits for name, port in ports.items() if not port.is_input}
        super().__init__(inputs, outputs, waveform)
        self._sources = sources

    def expansion_step(self) -> Step:
        """Expands macros and includes, so that `step` can see all that would be compiled."""
        sources = self._sources
        words = [
            *(f"-D{name}={value}" for name, value in sources.defines.items()),
            *(f"-I{folder}" for folder in sources.include_folders),
            *(file.name for file in sources.files if not file.is_include),
        ]
        script = f'"$1" -E -P {shlex.join(words)} > {EXPANDED}\n'
        return _step(sources.contents | {_SCRIPT: script.encode()}, EXPANDED)

    def step(self, expanded: bytes) -> Step:
        """Raises FlowError for source that could do more than compute."""
        # The testbench holds the names of the ports, and an escaped name may hold any code.
        testbench = self._testbench()
        if found := _REACHES_OUTSIDE.search(testbench.encode() + expanded):
            used = found[0].decode().strip('" ')
            raise FlowError(f"the source uses {used}, which could reach outside the simulation")
        texts = {
            f"{_BENCH}.sv": testbench,
            "main.cpp": _MAIN,
            STIMULI: self.stimuli(),
            _SCRIPT: _BUILD_AND_RUN.format(
                compiler=shlex.join(cxx_compiler()), outputs=sum(self._outputs.values())
            ),
        }
        tables = {file.name: file.content for file in self._sources.files if file.is_include}
        files = tables | {EXPANDED: expanded} | {n: t.encode() for n, t in texts.items()}
        return _step(files, RESPONSES)

    def _testbench(self) -> str:
        spelt = {port.lower(): port for port in top_ports(self._sources)}
        pins = [f".{spelt.get(CLOCK, CLOCK)}(clock)"]
        for bus, ports in (("stimulus", self._inputs), ("response", self._outputs)):
            top_bit = sum(ports.values()) - 1
            for name, width in ports.items():
                pins.append(f".{spelt.get(name, name)}({bus}[{top_bit} -: {width}])")
                top_bit -= width
        values = ", ".join(f".{name}({value})" for name, value in self._sources.parameters.items())
        return _TESTBENCH.format(
            inputs=sum(self._inputs.values()),
            outputs=sum(self._outputs.values()),
            unit=self._sources.top + f" #({values})" * bool(values),
            pins=", ".join(pins),
        )


def complaint(log: str) -> str | None:
    """Verilator's first error, without its place, which is in the expanded text."""
    found = re.search(r"^%Error[\w-]*: (?:\S+:\d+:\d+: )?(.*)", log, re.MULTILINE)
    return f"Verilator says: {found[1]}" if found else None


def _step(files: Mapping[str, bytes], output: str) -> Step:
    return Step(name="replay", tool=VERILATOR, args=(), files=files, outputs=(output,))


# The spare bits make each bus an array of words in C++, whatever its width.
_TESTBENCH = f"""\
module {_BENCH} (
    input clock, input [{{inputs}} + 64:0] stimulus, output [{{outputs}} + 64:0] response);
  {{unit}} core ({{pins}});
endmodule
"""
_MAIN = f"""\
#include <fstream>
#include "V{_BENCH}.h"
int main(int, char** argv) {{
  V{_BENCH} bench;
  std::ifstream stimuli("{STIMULI}");
  std::ofstream responses("{RESPONSES}");
  bench.clock = 0;
  for (std::string row; stimuli >> row && !Verilated::gotFinish();) {{
    for (size_t bit = 0; bit < row.size(); bit++) {{
      auto& word = bench.stimulus[bit / 32];
      word = (word & ~(1u << bit % 32)) | unsigned(row[row.size() - 1 - bit] == '1') << bit % 32;
    }}
    bench.eval();
    for (int bit = atoi(argv[1]); bit--;) responses << (bench.response[bit / 32] >> bit % 32 & 1);
    responses << '\\n';
    for (int level : {{1, 0}}) {{
      bench.clock = level;
      bench.eval();
    }}
  }}
}}
"""
# Verilator's own build needs make, which refuses a folder with a space in its path.
_BUILD_AND_RUN = f"""\
"$1" --cc --Mdir obj --top-module {_BENCH} --no-timing --timescale 1ns/1ps --x-initial 0 \\
  --x-assign 0 -Wno-fatal -Wno-lint -Wno-style {_BENCH}.sv {EXPANDED}
include=$("$1" --getenv VERILATOR_ROOT)/include
cat obj/*.cpp main.cpp > all.cpp
{{compiler}} -std=c++17 -O0 -w -pthread -Iobj -I"$include" -I"$include/vltstd" -o replay all.cpp \\
  "$include/verilated.cpp" "$include/verilated_threads.cpp"
./replay {{outputs}}
"""
