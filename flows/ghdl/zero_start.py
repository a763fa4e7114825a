"""Starts a source's signals at zero, as an FPGA does. VHDL starts them at 'U' or -2**31."""

import re

from cipherbench.flows.hdl.sources import SourceFile, Sources
from cipherbench.flows.hdl.units import code

_SIGNAL = re.compile(r"(?i)(?:;|\bis)\s*(?=signal\s[\w\s,]+:\s*(?P<type>\w+)(?P<bounds>[^:;]*);)")
_ZEROS = {
    "integer": "0",
    **dict.fromkeys(("std_logic", "std_ulogic"), "'0'"),
    **dict.fromkeys(
        ("std_logic_vector", "std_ulogic_vector", "unsigned", "signed"), "(others => '0')"
    ),
}


def starting_at_zero(sources: Sources) -> Sources:
    """Signals that have an initial value, or a type of the core's own, stay as they are."""

    def content_of(file: SourceFile) -> bytes:
        content = file.content
        for found in reversed(list(_SIGNAL.finditer(code(file)))) if file in sources.vhdl else ():
            kind, end = found["type"].lower(), found.end("bounds")
            if kind in _ZEROS and not (kind == "integer" and found["bounds"].strip()):
                content = content[:end] + f" := {_ZEROS[kind]}".encode() + content[end:]
        return content

    return sources.rewritten(content_of)
