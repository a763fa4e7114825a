"""Finds what HDL files define and use, and a unit's parameters, without running a tool."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from cipherbench.flows.hdl_tokens import verilog_code, vhdl_code
from cipherbench.flows.sources import SourceFile, Sources

_ENTITY = re.compile(r"\bentity\s+(\w+)\s+is\b", re.IGNORECASE)
_MODULE = re.compile(r"\b(?:macro)?module\s+(?:automatic\s+)?([A-Za-z_][\w$]*)")
_SETTABLE_TYPE = re.compile(r"\s*(?:\w+\.)*(integer|natural|positive|boolean)\b", re.IGNORECASE)
_SIZED = re.compile(r"[0-9]*\s*'s?([bodh])\s*([0-9a-f]+)")
_BASES = {"b": 2, "o": 8, "d": 10, "h": 16}


@dataclass(frozen=True)
class Parameter:
    name: str
    default: int | None
    """None if it has none, or one that is not a plain number."""
    is_boolean: bool = False


@dataclass(frozen=True)
class Port:
    name: str
    is_input: bool
    is_vector: bool
    width: int | None
    """Of a vector whose bounds are plain numbers."""


def units(file: SourceFile) -> list[str]:
    """Its entities or modules, spelt as they are declared."""
    return (_ENTITY if file.language == "vhdl" else _MODULE).findall(code(file))


def code(file: SourceFile) -> str:
    """Its text without comments."""
    return _code(file.content, file.language == "vhdl")


@lru_cache(maxsize=256)
def _code(content: bytes, is_vhdl: bool) -> str:
    return vhdl_code(content) if is_vhdl else verilog_code(content)


def top_file(sources: Sources) -> SourceFile | None:
    return next((file for file in sources.files if sources.top in units(file)), None)


def top_parameters(sources: Sources) -> list[Parameter]:
    """The top's Verilog parameters, or its integer and boolean generics."""
    file = top_file(sources)
    return parameters_of(file, sources.top) if file else []


def top_ports(sources: Sources) -> list[str]:
    """Spelt as they are declared."""
    file = top_file(sources)
    if file is None:
        return []
    if file.language == "vhdl":
        return list(vhdl_port_types(file, sources.top))
    return [port.name for port in verilog_ports(file, sources.top)]


def parameters_of(file: SourceFile, unit: str) -> list[Parameter]:
    read = _generics if file.language == "vhdl" else _parameters
    return list(read(code(file), re.escape(unit)))


def verilog_ports(file: SourceFile, module: str) -> list[Port]:
    """Whether they are declared in the header or after it."""
    body = _module_body(code(file), re.escape(module))
    body = re.sub(r"\b(function|task)\b.*?\bend\1\b|\(\*(?!\)).*?\*\)", "", body, flags=re.DOTALL)
    ports = {}
    for direction, declaration in re.findall(r"\b(input|output|inout)\b(?=([^;]*))", body):
        names = items(re.split(r"\b(?:input|output|inout)\b", declaration)[0], 0, ",")
        bounds = re.search(r"\[([^\]]*)\]", names[0]) if names else None
        ends = [_number(end) for end in bounds[1].split(":")] if bounds else []
        known = [end for end in ends if end is not None]
        width = max(known) - min(known) + 1 if len(known) == 2 else None
        for name in names:
            for word in _words(name.partition("=")[0])[-1:]:
                ports[word] = Port(word, direction == "input", bounds is not None, width)
    return list(ports.values())


def vhdl_port_types(file: SourceFile, entity: str) -> dict[str, str]:
    """In their order. The types are in lower case."""
    text, start = code(file), rf"\bentity\s+{re.escape(entity)}\s+is\b.*?\bport\s*\("
    opening = re.search(start, text, re.DOTALL | re.IGNORECASE)
    types = {}
    for item in items(text, opening.end(), ";") if opening else ():
        names, _, rest = item.partition(":")
        kind = re.match(r"\s*(?:(?:in|out|inout|buffer)\s+)?(?:\w+\.)*(\w*)", rest.lower())
        for name in names.split(","):
            types["".join(name.split()[-1:])] = kind[1] if kind else ""
    return types


def _module_body(text: str, module: str) -> str:
    found = re.search(rf"module\s+(?:automatic\s+)?{module}\b(.*?)\bendmodule", text, re.DOTALL)
    return found[1] if found else ""


def _words(declaration: str) -> list[str]:
    return re.findall(r"[A-Za-z_][\w$]*", re.sub(r"\[[^\]]*\]|`(?:\w*def\s+)?\w+", "", declaration))


def _generics(text: str, entity: str) -> Iterator[Parameter]:
    opening = re.search(rf"\bentity\s+{entity}\s+is\s+generic\s*\(", text, re.IGNORECASE)
    for item in items(text, opening.end(), ";") if opening else ():
        names, _, rest = item.partition(":")
        kind = _SETTABLE_TYPE.match(re.sub(r"(?i)^\s*in\b", "", rest))
        for name in names.split(",") if kind else ():
            is_boolean = kind is not None and kind[1].lower() == "boolean"
            yield Parameter(name.split()[-1], _number(rest.partition(":=")[2]), is_boolean)


def _parameters(text: str, module: str) -> Iterator[Parameter]:
    body = _module_body(text, module)
    if header := re.match(r"(?:\s*import\b[^;]*;)*\s*#\s*\(", body):
        declarations = items(body, header.end(), ",")
    else:
        statements = re.findall(r"\bparameter\b[^;]*", body)
        declarations = [item for statement in statements for item in items(statement, 0, ",")]
    settable = True
    for declaration in declarations:
        left, _, default = declaration.partition("=")
        words = _words(left)
        if len(words) > 1:
            settable = not {"localparam", "type", "string", "real"} & {*words}
        if words and settable:
            yield Parameter(words[-1], _number(default))


def items(text: str, start: int, separator: str) -> list[str]:
    """The parts of the list that starts there and ends at the bracket that closes it."""
    parts, depth, end = [], 0, len(text)
    for mark in re.compile(r""""[^"\n]*"|'.'|[][(){};,]""").finditer(text, start):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth < 0:
            end = mark.start()
            break
        if depth == 0 and mark[0] == separator:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [part for part in (*parts, text[start:end]) if part.strip()]


def _number(text: str) -> int | None:
    text = text.strip().lower().replace("_", "")
    try:
        if sized := _SIZED.fullmatch(text):
            return int(sized[2], _BASES[sized[1]])
        return {"false": 0, "true": 1}[text] if text.isalpha() else int(text)
    except (KeyError, ValueError):
        return None
