"""Gets past a flag that has two drivers and no reader, as the CAESAR package has."""

import re
from collections.abc import Sequence
from dataclasses import replace

from cipherbench.flows.ghdl.dump import Module
from cipherbench.flows.hdl_units import code
from cipherbench.flows.sources import Sources

_COMPLAINT = re.compile(r'^(\S+):\d+:\d+:error: multiple assignments for "(\w+)"', re.MULTILINE)


def without_drivers(sources: Sources, log: str) -> Sources | None:
    """Takes out the constants assigned to the first such signal. None if there are none."""
    found = _COMPLAINT.search(log)
    if found is None:
        return None
    assignment = re.compile(rf"\b{found[2]}\s*<=\s*'[01]'\s*;", re.IGNORECASE)
    for file in sources.files:
        if file.name == found[1] and assignment.search(code(file)):
            text = assignment.sub(lambda old: "\n" * old[0].count("\n"), code(file))
            mended = replace(file, content=text.encode("latin-1"))
            return replace(sources, files=tuple(mended if f is file else f for f in sources.files))
    return None


def mattered(log: str, modules: Sequence[Module]) -> bool:
    """Whether the netlist reads the signal that the log complained of, or has it as a port."""
    found = _COMPLAINT.search(log)
    if found is None:
        return False
    name = found[2].lower()
    for module in modules:
        read = {net for cell in module.cells for net in cell.inputs}
        signals = (cell for cell in module.cells if cell.name.lower().rpartition(".")[2] == name)
        if name in map(str.lower, module.outputs) or any(read & {*s.outputs} for s in signals):
            return True
    return False
