"""Writes GHDL's netlist as Verilog.

GHDL's own Verilog writer stops on some designs, and in 5.0 silently gets others wrong: it drops
the sign of `mod` and `rem`, and the order of a memory's ports.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cipherbench.flows.errors import FlowError
from cipherbench.flows.ghdl import gates
from cipherbench.flows.ghdl.dump import GhdlCell, Module, Net
from cipherbench.flows.ghdl.rotations import with_whole_rotations

_REGISTERS = {"$dff": None, "$idff": 2, "$adff": None, "$iadff": 4}
"""The input that holds each one's initial value."""
_MEMORIES = ("$memory", "$memory_init")
_MEMORY_PORTS = ("$mem_rd", "$mem_rd_sync", "$mem_wr_sync")
_EDGES = ("$posedge", "$negedge")
_UNSUPPORTED = {
    "$mdff": "a register with more than one clock",
    "$midff": "a register with more than one clock",
    "$resolver": "a signal with more than one driver",
}


class Binding(NamedTuple):
    """How a cell is instantiated in Verilog."""

    module: str
    ports: Sequence[str]
    """For the cell's inputs, and then its outputs."""
    parameters: Mapping[str, str]


def write_module(
    module: Module, own: Binding, bind: Callable[[GhdlCell], Binding], order: Sequence[str]
) -> str:
    """`order` is that of the entity's ports, for Verilog that connects them by position."""
    return "\n".join(_Writer(module, own, bind).lines(order))


def _escaped(name: str) -> str:
    """A VHDL name may be a Verilog keyword."""
    return "\\" + re.sub(r"[^!-~]|[`\"/\\]", "_", name) + " "


def _range(width: int) -> str:
    return f"[{width - 1}:0] "


class _Writer:
    def __init__(self, module: Module, own: Binding, bind: Callable[[GhdlCell], Binding]) -> None:
        self._own, self._bind = own, bind
        self._self, *self._cells = with_whole_rotations(module.cells)
        self._drivers = {net: cell for cell in self._cells for net in cell.outputs}
        self._next_port = {c.inputs[0]: c for c in self._cells if c.kind in _MEMORY_PORTS}
        self._taken = set(own.ports)
        self._names: dict[Net, str] = {}
        for cell in self._cells:
            if cell.kind in gates.WIRES and not cell.name.startswith("%"):
                self._names[cell.outputs[0]] = self._unique(cell.name)
        # A critical path is then shown between names that the author knows.
        outputs = zip(module.outputs, self._self.inputs, strict=True)
        signals = [(cell.name, cell.inputs[0]) for cell in self._cells if cell.kind in gates.WIRES]
        for name, net in [*signals, *outputs]:
            if net in self._drivers and self._drivers[net].kind in _REGISTERS:
                self._names.setdefault(net, self._unique(f"{name}_reg"))

    def lines(self, order: Sequence[str]) -> Iterator[str]:
        nets = [*self._self.outputs, *self._self.inputs]
        ports, assignments = dict.fromkeys(order, ""), []
        for index, (name, net) in enumerate(zip(self._own.ports, nets, strict=True)):
            if net is None or net.width == 0:
                continue
            is_input, port, inner = index < len(self._self.outputs), _escaped(name), self._net(net)
            direction = "input" if is_input else "output"
            ports[name.lower()] = f"  {direction} {_range(net.width) * (net.width > 1)}{port}"
            assignments.append(f"{inner} = {port}" if is_input else f"{port} = {inner}")
        yield f"module {_escaped(self._own.module)}("
        yield ",\n".join(filter(None, ports.values()))
        yield ");"
        for cell in (self._self, *self._cells):
            yield from (f"  {line}" for line in self._declarations(cell))
        yield from (f"  assign {assignment};" for assignment in assignments)
        for cell in self._cells:
            yield from (f"  {line}" for line in self._statements(cell))
        yield "endmodule\n"

    def _unique(self, name: str) -> str:
        name = re.sub(r"\W", "_", name, flags=re.ASCII)
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return _escaped(name)

    def _net(self, net: Net | None) -> str:
        if net is None:
            return "'x"
        return self._names.get(net, f"n${net.number}") if net.width else "1'b0"

    def _declarations(self, cell: GhdlCell) -> Iterator[str]:
        if cell.kind in (*_EDGES, *_MEMORIES):
            return
        is_variable = cell.kind in (*_REGISTERS, "$pmux", "$mem_rd_sync")
        initial = _REGISTERS.get(cell.kind)
        value = self._literal(cell.inputs[initial]) if initial else None
        for net in cell.outputs[cell.kind in _MEMORY_PORTS :]:
            if net.width:
                start = f"{'reg' if is_variable else 'wire'} {_range(net.width)}{self._net(net)}"
                yield f"{start} = {value};" if value else f"{start};"

    def _statements(self, cell: GhdlCell) -> Iterator[str]:
        operands = list(map(self._net, cell.inputs))
        if not cell.kind.startswith("$"):
            yield self._instance(cell)
        elif cell.kind in (*_EDGES, *_MEMORY_PORTS) or not any(net.width for net in cell.outputs):
            return
        elif cell.kind in _MEMORIES:
            yield from self._memory(cell)
        elif cell.kind in _REGISTERS:
            yield self._register(cell)
        elif cell.kind == "$pmux":
            (select, default, *arms), out = operands, self._net(cell.outputs[0])
            yield "always @* (* parallel_case *) case (1'b1)"
            yield from (f"  {select}[{bit}]: {out} = {arm};" for bit, arm in enumerate(arms))
            yield f"  default: {out} = {default};"
            yield "endcase"
        else:
            if cell.kind in ("$isignal", "$ioutput") and cell.inputs[0] is None:
                operands[0] = operands[1]
            if cell.kind in ("$inout", "$iinout") and cell.inputs[0] is None:
                raise _unsupported(cell, "an inout port that is used as an input")
            if any(self._is_edge(net) for net in cell.inputs):
                raise _unsupported(
                    cell, "a register with two clocks, or a clock edge that clocks none,"
                )
            value = gates.expression(cell, operands)
            if value is None:
                raise _unsupported(cell, _UNSUPPORTED.get(cell.kind, f"GHDL's gate {cell.kind}"))
            yield from (f"assign {self._net(net)} = {value};" for net in cell.outputs)

    def _instance(self, cell: GhdlCell) -> str:
        binding = self._bind(cell)
        values = [f".{_escaped(name)}({value})" for name, value in binding.parameters.items()]
        nets = zip(binding.ports, [*cell.inputs, *cell.outputs], strict=True)
        pins = [f".{_escaped(port)}({self._net(net)})" for port, net in nets if net and net.width]
        overrides = f"#({', '.join(values)}) " if values else ""
        return f"{_escaped(binding.module)}{overrides}{self._unique(cell.name)}({', '.join(pins)});"

    def _register(self, cell: GhdlCell) -> str:
        edge, out = self._edge(cell, cell.inputs[0]), self._net(cell.outputs[0])
        load = f"{out} <= {self._net(cell.inputs[1])};"
        if cell.kind in ("$dff", "$idff"):
            return f"always @({edge}) {load}"
        reset, value = self._net(cell.inputs[2]), cell.inputs[3]
        cleared = self._literal(value) or self._net(value)
        return f"always @({edge} or posedge {reset}) if ({reset}) {out} <= {cleared}; else {load}"

    def _memory(self, memory: GhdlCell) -> Iterator[str]:
        """A port sees what those before it in the chain write at the same edge."""
        ports, link = [], memory.outputs[0]
        while link in self._next_port:
            ports.append(self._next_port[link])
            link = ports[-1].outputs[0]
        word = ports[0].inputs[4] if ports[0].kind == "$mem_wr_sync" else ports[0].outputs[1]
        assert word is not None
        name, depth = self._unique(memory.name), link.width // word.width
        yield f"reg {_range(word.width)}{name}[0:{depth - 1}];"
        contents = self._bits(memory.inputs[1]) if memory.kind == "$memory_init" else None
        for address in range(depth if contents else 0):
            end = (depth - address) * word.width
            if (bits := (contents or "")[end - word.width : end]).strip("x"):
                yield f"initial {name}[{address}] = {word.width}'b{bits};"
        writes: list[list[str]] = []
        clocked: dict[str, list[str]] = {}
        for port in ports:
            _, place, *rest = map(self._net, port.inputs)
            if port.kind == "$mem_wr_sync":
                writes.append([place, *rest[1:]])
                target, value = f"{name}[{place}]", rest[2]
            else:
                target, value = self._net(port.outputs[1]), f"{name}[{place}]"
                for written, enable, data in writes:
                    value = f"{enable} && {written} == {place} ? {data} : {value}"
            if port.kind == "$mem_rd":
                yield f"assign {target} = {value};"
            else:
                block = clocked.setdefault(self._edge(port, port.inputs[2]), [])
                block.append(f"  if ({rest[1]}) {target} <= {value};")
        for edge, block in clocked.items():
            yield from (f"always @({edge}) begin", *block, "end")

    def _is_edge(self, net: Net | None) -> bool:
        return net in self._drivers and self._drivers[net].kind in _EDGES

    def _edge(self, cell: GhdlCell, net: Net | None) -> str:
        if net is None or not self._is_edge(net):
            raise _unsupported(cell, "a register with no plain clock edge")
        edge = self._drivers[net]
        return f"{edge.kind[1:]} {self._net(edge.inputs[0])}"

    def _literal(self, net: Net | None) -> str | None:
        bits = self._bits(net)
        return f"{len(bits)}'b{bits}" if bits and bits.strip("x") else None

    def _bits(self, net: Net | None) -> str | None:
        """Its value, if that is constant."""
        if net is None or net not in self._drivers:
            return None
        cell = self._drivers[net]
        if cell.kind.startswith("$concat"):
            parts = [self._bits(part) for part in cell.inputs]
            return None if None in parts else "".join(part or "" for part in parts)
        if cell.kind == "$extract":
            whole = self._bits(cell.inputs[0])
            return whole and whole[::-1][cell.numbers[0] :][: net.width][::-1]
        if cell.kind in gates.WIRES:
            return self._bits(cell.inputs[0] or cell.inputs[-1])
        return gates.constant_bits(cell)


def _unsupported(cell: GhdlCell, what: str) -> FlowError:
    return FlowError(f"{cell.place or cell.name}: error: {what} cannot be measured")
