"""Gives every entity a single architecture.

Where an entity has several, GHDL's netlist gives them all one name. And for an instance that names
none, GHDL builds the first that it has read, where the standard and the vendors take the last.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cipherbench.flows.ghdl.dump import Module
from cipherbench.flows.hdl.sources import SourceFile, Sources
from cipherbench.flows.hdl.units import code

_USES = (
    re.compile(r"(?i)\bentity\s+(?:\w+\.)?(?P<entity>\w+)\s*\(\s*(?P<architecture>\w+)\s*\)"),
    re.compile(
        r"(?i)\bconfiguration\s+\w+\s+of\s+(?:\w+\.)?(?P<entity>\w+)\s+is\s+"
        r"(?:use\s[^;]*;\s*)*for\s+(?P<architecture>\w+)"
    ),
)
_START = re.compile(
    r"(?i)(?:^|;)\s*(?P<start>entity\s+(?P<entity>\w+)\s+is|package\s|configuration\s"
    r"|architecture\s+(?P<architecture>\w+)\s+of\s+(?P<of>\w+)\s+is)"
)
_CONTEXT = re.compile(r"(?i)\b(?:library|use|context)\s[^;]*;")
_UP_TO_ITS_END = re.compile(r"(?is).*\bend\b[^;]*;")


class _DesignUnit(NamedTuple):
    entity: str
    architecture: str
    """Empty for the entity itself."""
    context: str
    text: str
    start: int


def separated(sources: Sources) -> Sources:
    """Each architecture but the last gets a copy of its entity. No line moves."""
    units = {file.name: list(_units(code(file))) for file in sources.vhdl}
    every = [unit for of_file in units.values() for unit in of_file]
    declared = Counter(unit.entity for unit in every if not unit.architecture)
    entities = {u.entity: u for u in every if not u.architecture and declared[u.entity] == 1}
    last = {unit.entity: unit.architecture for unit in every if unit.architecture}
    names = {
        (unit.entity, unit.architecture): f"{unit.entity}_as_{unit.architecture}"
        for unit in every
        if unit.entity in entities and unit.architecture not in ("", last.get(unit.entity))
    }

    def redirected(use: re.Match[str]) -> str:
        name = names.get((use["entity"].lower(), use["architecture"].lower()), use["entity"])
        start, end = (at - use.start() for at in use.span("entity"))
        return use[0][:start] + name + use[0][end:]

    def content_of(file: SourceFile) -> bytes:
        if file.name not in units:
            return file.content
        text = code(file)
        for unit in reversed(units[file.name]):
            if name := names.get((unit.entity, unit.architecture)):
                entity = entities[unit.entity]
                copy = f"{entity.context} {entity.text} {unit.context} "
                copy = re.sub(r"[\r\n]", " ", copy)
                own_name = re.compile(rf"(?i)\b(entity|of|end)(\s+){unit.entity}\b")
                both = own_name.sub(rf"\1\2{name}", copy + unit.text)
                text = text[: unit.start] + both + text[unit.start + len(unit.text) :]
        for use in _USES:
            text = use.sub(redirected, text)
        return text.encode("latin-1")

    return sources.rewritten(content_of) if names else sources


def shared_names(modules: Sequence[Module]) -> list[str]:
    """A Verilog module has no body here, and is listed once for each instance."""
    counts = Counter(module.name for module in modules if module.cells)
    return [name for name, count in counts.items() if count > 1]


def _units(text: str) -> Iterator[_DesignUnit]:
    """The entities and architectures, with their names in lower case."""
    starts, after = list(_START.finditer(text)), 0
    ends = [*(found.start("start") for found in starts[1:]), len(text)]
    for found, end in zip(starts, ends, strict=False):
        if unit := _UP_TO_ITS_END.match(text, found.start("start"), end):
            context = " ".join(_CONTEXT.findall(text, after, unit.start()))
            after = unit.end()
            if entity := found["entity"] or found["of"]:
                architecture = (found["architecture"] or "").lower()
                yield _DesignUnit(entity.lower(), architecture, context, unit[0], unit.start())
