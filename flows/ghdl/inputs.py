"""The files and options that every GHDL step takes."""

import re

from cipherbench.flows.errors import FlowError
from cipherbench.flows.hdl.parameters import top_parameters
from cipherbench.flows.hdl.sources import Sources
from cipherbench.flows.hdl.units import code, line_at, top_file

# GHDL would call the C function, or open any file, with the user's rights. No digest would cover
# what it read. A file that is only a parameter opens nothing, but an extended name could hide one.
_REACHES_OUT = re.compile(
    r"""\b(?:foreign|file_open)\b|\bfile\b[^;()":]*(?:\\|:[^;()"]*(?:\\|\b(?:open|is)\b))""",
    re.IGNORECASE,
)
# GMU's first package has `use ieee.math_real."ceil"`, which only the vendors' tools accept.
_QUOTED_NAME = re.compile(r'(?<=math_real)\."(?!mod"|abs"|rem")(\w+)"', re.IGNORECASE)


def vhdl_files(sources: Sources) -> dict[str, bytes]:
    """The VHDL without comments or code for simulation, so that GHDL reads what was checked."""
    files = {}
    for file in sources.vhdl:
        text = code(file)
        if found := _REACHES_OUT.search(text):
            raise FlowError(
                f"{file.origin}:{line_at(text, found.start())}: error: a core may not call foreign "
                "code or open files. Put this between `-- pragma translate_off` and `translate_on`"
            )
        files[file.name] = _QUOTED_NAME.sub(r". \1 ", text).encode("latin-1")
    return files


def file_arguments(sources: Sources) -> list[str]:
    """Each library's files, and then the library `work` again."""
    vhdl, arguments = sources.vhdl, []
    for library in sorted({file.library for file in vhdl} | {"work"}, key="work".__eq__):
        arguments += [f"--work={library}", *(f.name for f in vhdl if f.library == library)]
    return arguments


def options(sources: Sources) -> list[str]:
    """GHDL's options, as lenient as the vendors' tools that these cores were written for."""
    standard = "08" if sources.vhdl_standard == "08" else "93c"
    return [f"--std={standard}", "-fsynopsys", "-fexplicit", "-frelaxed"]


def top_unit(sources: Sources) -> str:
    file = top_file(sources)
    return f"{file.library if file else 'work'}.{sources.top}"


def generic_values(sources: Sources) -> dict[str, int | bool]:
    booleans = {p.name.lower() for p in top_parameters(sources) if p.vhdl_type == "boolean"}
    values: dict[str, int | bool] = {}
    for name, value in sources.parameters.items():
        if name.lower() in booleans and value not in (0, 1):
            raise FlowError(f"the generic {name} is a boolean: give 0 or 1, not {value}")
        values[name] = bool(value) if name.lower() in booleans else value
    return values
