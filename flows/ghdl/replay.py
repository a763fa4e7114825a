"""Simulates VHDL source with GHDL on the inputs in a waveform, and compares the outputs."""

from collections.abc import Sequence

from cipherbench.flows.devices.netlist import CLOCK
from cipherbench.flows.ghdl import inputs
from cipherbench.flows.ghdl.dump import Module
from cipherbench.flows.ghdl.tool import GHDL
from cipherbench.flows.hdl.ports import ports_of
from cipherbench.flows.hdl.sources import Sources
from cipherbench.flows.hdl.units import top_file
from cipherbench.flows.port_replay import RESPONSES, STIMULI, PortReplay
from cipherbench.flows.steps.step import Step

_BENCH = "cipherbench_replay"
_ARRAYS = ("std_logic_vector", "std_ulogic_vector", "unsigned", "signed")


class SourceReplay(PortReplay):
    def __init__(self, sources: Sources, top: Module, waveform: bytes) -> None:
        self._sources = sources
        ports = top.cells[0]
        super().__init__(
            _widths(top.inputs, [net.width for net in ports.outputs]),
            _widths(top.outputs, [net.width if net else 0 for net in ports.inputs]),
            waveform,
        )

    def step(self) -> Step:
        files = {f"{_BENCH}.vhd": self._testbench(), STIMULI: self.stimuli()}
        return Step(
            name="replay",
            tool=GHDL,
            args=(
                *("-c", *inputs.options(self._sources), *inputs.file_arguments(self._sources)),
                *(f"{_BENCH}.vhd", "-r", _BENCH, "--ieee-asserts=disable", "--asserts=disable"),
                f"--stop-time={2 * len(self._cycles) + 2}us",
            ),
            files=inputs.vhdl_files(self._sources) | {n: t.encode() for n, t in files.items()},
            outputs=(RESPONSES,),
        )

    def _testbench(self) -> str:
        file = top_file(self._sources)
        assert file is not None
        types = {name: port.vhdl_type for name, port in ports_of(file, self._sources.top).items()}
        signals, wires, pins = [], [], [f"{CLOCK} => clock"]
        for bus, ports in (("stimulus", self._inputs), ("response", self._outputs)):
            signals.append(f"signal {bus} : std_logic_vector(1 to {sum(ports.values())});")
            first = 1
            for name, width in ports.items():
                kind = types[name] if types.get(name) in _ARRAYS else _ARRAYS[0] * (width > 1)
                part = f"{bus}({first} to {first + width - 1})" if kind else f"{bus}({first})"
                declared = f"{kind}({width - 1} downto 0)" if kind else "std_logic"
                signals.append(f"signal pin_{name} : {declared};")
                if bus == "stimulus":
                    wires.append(f"pin_{name} <= {kind}({part});")
                else:
                    wires.append(f"{part} <= {kind and _ARRAYS[0]}(pin_{name});")
                pins.append(f"{name} => pin_{name}")
                first += width
        values = inputs.generic_values(self._sources)
        generics = ", ".join(f"{name} => {value}" for name, value in values.items())
        return _TESTBENCH.format(
            library=f"library {file.library};",
            signals="\n  ".join(signals),
            wires="\n  ".join(wires),
            unit=inputs.top_unit(self._sources) + f" generic map ({generics})" * bool(generics),
            pins=", ".join(pins),
        )


_TESTBENCH = f"""\
library ieee;
use ieee.std_logic_1164.all, ieee.numeric_std.all, std.textio.all;
{{library}}
entity {_BENCH} is end;
architecture replay of {_BENCH} is
  signal clock : std_logic := '0';
  {{signals}}
begin
  {{wires}}
  core : entity {{unit}} port map ({{pins}});
  process
    file stimuli : text open read_mode is "{STIMULI}";
    file responses : text open write_mode is "{RESPONSES}";
    variable row : line;
    variable bits : bit_vector(stimulus'range);
  begin
    while not endfile(stimuli) loop
      readline(stimuli, row);
      read(row, bits);
      stimulus <= to_stdlogicvector(bits);
      wait for 1 us;
      deallocate(row);
      for i in response'range loop
        write(row, std_logic'image(to_ux01(response(i)))(2));
      end loop;
      writeline(responses, row);
      clock <= '1';
      wait for 1 us;
      clock <= '0';
    end loop;
    file_close(responses);
    wait;
  end process;
end;
"""


def _widths(names: Sequence[str], widths: Sequence[int]) -> dict[str, int]:
    return {name.lower(): width for name, width in zip(names, widths, strict=True) if width}
