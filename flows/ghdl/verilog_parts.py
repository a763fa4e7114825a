"""Joins Verilog modules to the VHDL that instantiates them, where letter case does not count."""

import re
from collections.abc import Iterator, Mapping

from cipherbench.flows.errors import FlowError
from cipherbench.flows.ghdl.dump import Cell, Module
from cipherbench.flows.ghdl.verilog import Binding
from cipherbench.flows.hdl_units import code, parameters_of, units, verilog_ports
from cipherbench.flows.sources import SourceFile, Sources

_UNSET = "1" + "0" * 31
"""integer'low, which a stub's generics default to."""


def stubs(sources: Sources) -> str:
    """An entity with no body for each module that is instantiated as `entity work.NAME`."""
    vhdl = [file for file in sources.files if file.language == "vhdl"]
    entities = {name.lower() for file in vhdl for name in units(file)}
    wanted = {
        name
        for file in vhdl
        for name in re.findall(r"\bentity\s+work\s*\.\s*(\w+)", code(file).lower())
    }
    modules = _modules(sources)
    return "".join(_stub(*modules[name]) for name in sorted((wanted - entities) & {*modules}))


def _stub(name: str, file: SourceFile) -> str:
    generics = [f"{p.name} : integer := integer'low" for p in parameters_of(file, name)]
    ports = []
    for port in verilog_ports(file, name):
        size = f"({port.width - 1} downto 0)" if port.width else ""
        kind = f"std_logic_vector{size}" if port.is_vector else "std_logic"
        ports.append(f"{port.name} : {'in' if port.is_input else 'out'} {kind}")
    return f"""\
library ieee; use ieee.std_logic_1164.all;
entity {name} is
  {f"generic ({'; '.join(generics)});" if generics else ""}
  port ({"; ".join(ports)});
end;
architecture stub of {name} is
  attribute syn_black_box : boolean;
  attribute syn_black_box of stub : architecture is true;
begin
end;
"""


def generic_maps(vhdl_netlist: bytes) -> dict[str, Iterator[dict[str, str]]]:
    """For each module, the generics of its instances in order, as bits. The dump lacks them."""
    parts = re.split(r"^architecture \w+ of (\S+) is$", vhdl_netlist.decode("latin-1"), flags=re.M)
    return {
        module: (
            dict(re.findall(r'(\w+) => "(\w*)"', values))
            for values in re.findall(r"generic map \(([^)]*)\)", body)
        )
        for module, body in zip(parts[1::2], parts[2::2], strict=True)
    }


def bind(sources: Sources, cell: Cell, outline: Module, generics: Mapping[str, str]) -> Binding:
    found = _modules(sources).get(outline.name.lower())
    if found is None:
        raise FlowError(
            f"{cell.place}: error: no source has an entity or module {outline.name}. "
            "Add its file to the list; vendors' primitives cannot be used"
        )
    name, file = found
    ports = {port.name.lower(): port.name for port in verilog_ports(file, name)}
    parameters = {p.name.lower(): p.name for p in parameters_of(file, name)}
    wanted = [*outline.inputs, *outline.outputs]
    for port in wanted:
        if port.lower() not in ports:
            raise FlowError(f"{cell.place}: error: {name} in {file.origin} has no port {port}")
    values = {}
    for generic, kind in outline.generics.items():
        bits = generics.get(generic, "")
        if not re.fullmatch("[01]+", bits):
            raise FlowError(f"{cell.place}: error: the generic {generic} cannot pass to Verilog")
        if kind not in ("integer", "signed", "unsigned"):
            values[parameters.get(generic.lower(), generic)] = f"{len(bits)}'b{bits}"
        elif bits != _UNSET:
            values[parameters.get(generic.lower(), generic)] = f"{max(32, len(bits))}'sb{bits}"
    return Binding(name, [ports[port.lower()] for port in wanted], values)


def _modules(sources: Sources) -> dict[str, tuple[str, SourceFile]]:
    verilog = [file for file in sources.files if file.language != "vhdl"]
    return {name.lower(): (name, file) for file in verilog for name in units(file)}
