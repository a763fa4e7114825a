"""Holds another simulator's run of a design's source against a waveform of its gates."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from cipherbench.flows.devices.netlist import CLOCK

RESPONSES, STIMULI = "responses.txt", "stimuli.txt"
"""Each has a line for each cycle, with the bits of all the outputs, or of all the inputs."""
_RESET_CYCLES = 2


class Difference(NamedTuple):
    cycle: int
    port: str
    source: str
    gates: str

    @property
    def is_undefined(self) -> bool:
        """The source gives no other value, but none at all."""
        pairs = zip(self.source, self.gates, strict=True)
        return not any(bit in "01" and bit != other for bit, other in pairs)

    def __str__(self) -> str:
        values = f"{_hex(self.source)} in the source, and {_hex(self.gates)} in the gates"
        return f"in cycle {self.cycle}, {self.port} is {values}"


class PortReplay:
    def __init__(
        self, inputs: Mapping[str, int], outputs: Mapping[str, int], waveform: bytes
    ) -> None:
        """The ports are given with their widths."""
        self._inputs = {name: width for name, width in inputs.items() if name != CLOCK}
        self._outputs = outputs
        self._cycles = read_waveform(waveform.decode(), {*self._inputs, *self._outputs})

    def stimuli(self) -> str:
        rows = (
            "".join(cycle.get(name, "0" * width) for name, width in self._inputs.items())
            for cycle in self._cycles
        )
        return "\n".join([*rows, ""])

    def first_difference(self, responses: bytes) -> Difference | None:
        """A stream's other ports count only while it is valid. Raises ValueError if cut short."""
        rows = zip(self._cycles, responses.decode().split(), strict=True)
        for number, (cycle, row) in enumerate(rows, -_RESET_CYCLES):
            for name, width in self._outputs.items():
                bits, row = row[:width], row[width:]
                valid = f"{name.rpartition('_')[0]}_valid"
                counts = number >= 0 and (name == valid or cycle.get(valid) == "1")
                if counts and bits != cycle.get(name, bits):
                    return Difference(number, name, bits, cycle[name])
        return None


def read_waveform(vcd: str, ports: set[str]) -> list[Mapping[str, str]]:
    """The ports' values at the end of each cycle, from our simulator's VCD."""
    declared = re.findall(r"^\$var wire \d+ (\S+) (\S+) \$end", vcd, re.MULTILINE)
    names = {code: name for code, name in declared if name in ports}
    cycles: list[Mapping[str, str]] = []
    values: dict[str, str] = {}
    for line in vcd.splitlines():
        bits, _, code = line.partition(" ")
        if code in names:
            values[names[code]] = bits[1:]
        elif line == "0!":
            cycles.append(dict(values))
    return cycles


def _hex(bits: str) -> str:
    digits = re.findall("....", bits.zfill(-(-len(bits) // 4) * 4))
    return "".join(f"{int(digit, 2):X}" if digit.isdigit() else "U" for digit in digits)
