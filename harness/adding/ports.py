"""Reads the ports of a module or entity from its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cipherbench.flows.hdl_units import items
from cipherbench.harness.adding.hdl_file import HdlFile

_DIRECTION = re.compile(r"\b(input|output|inout)\b")
_CONDITION = re.compile(r"`(?:(?:ifdef|ifndef|elsif)\s+\w+|else|endif)\b")


class Port(NamedTuple):
    is_input: bool
    bounds: tuple[str, str] | None
    """The two ends of its range, as expressions, if its declaration shows them."""


def read_ports(file: HdlFile, unit: str) -> dict[str, Port]:
    """By name, in lower case. A port in any branch of an `ifdef` is among them."""
    ports: dict[str, Port] = {}
    read = _vhdl_ports if file.is_vhdl else _verilog_ports
    for name, port in read(declaration(file, unit)):
        ports[name] = port if ports.get(name, port) == port else port._replace(bounds=None)
    return ports


def declaration(file: HdlFile, unit: str) -> str:
    """What follows the unit's name, up to the end of the entity or module."""
    name = re.escape(unit.lower())
    start = rf"\bentity\s+{name}\s+is\b" if file.is_vhdl else rf"\bmodule\s+(automatic\s+)?{name}\b"
    found = re.search(start, file.text)
    rest = file.text[found.end() :] if found else ""
    return re.split(r"\bend\b" if file.is_vhdl else r"\bendmodule\b", rest, maxsplit=1)[0]


def shows_every_port(file: HdlFile, unit: str) -> bool:
    """False if a macro or an included file may declare more, or a condition fewer."""
    if file.is_vhdl:
        return True
    text = re.sub(r"\[[^][]*\]", "", declaration(file, unit))
    declared = [match.end() for match in _DIRECTION.finditer(text)]
    return bool(declared) and "`" not in text[: text.find(";", declared[-1])]


def _vhdl_ports(text: str) -> Iterator[tuple[str, Port]]:
    opening = re.search(r"\bport\s*\(", text)
    for item in items(text, opening.end(), ";") if opening else ():
        names, _, kind = item.partition(":")
        kind = kind.partition(":=")[0]
        bounds = re.search(r"\((.*)\b(?:down)?to\b(.*)\)", kind, re.DOTALL)
        is_input = not re.match(r"\s*(out|inout|buffer)\b", kind)
        for name in re.findall(r"(\w+)\s*(?:,|$)", names):
            yield name, Port(is_input, (bounds[1], bounds[2]) if bounds else None)


def _verilog_ports(text: str) -> Iterator[tuple[str, Port]]:
    text = re.sub(r"(?s)\(\*[^)].*?\*\)|\b(function|task)\b.*?\bend\1\b", " ", text)
    parts = _DIRECTION.split(_CONDITION.sub(" ", text))
    for direction, rest in zip(parts[1::2], parts[2::2], strict=True):
        bounds = None
        for item in items(rest.partition(";")[0], 0, ","):
            item = item.partition("=")[0]
            ranges = re.findall(r"\[([^][:]*):([^][:]*)\]", item)
            words = re.findall(r"[a-z_][\w$]*", re.sub(r"\[[^][]*\]", " ", item))
            if ranges or len(words) > 1:
                bounds = ranges[0] if len(ranges) == 1 else None
            if words:
                yield words[-1], Port(direction == "input", bounds)
