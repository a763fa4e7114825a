"""Puts each file after those that it needs, whatever order they were listed in."""

import re
from collections.abc import Sequence

from cipherbench.flows.hdl_units import code
from cipherbench.flows.sources import SourceFile

_VHDL_DEFINES = re.compile(
    r"\b(?:entity|package|context)\s+(\w+)\s+is\b|\bconfiguration\s+(\w+)\s+of\b"
)
_VHDL_USES = re.compile(
    r"\b(?:architecture|configuration)\s+\w+\s+of\s+(\w+)|\bpackage\s+body\s+(\w+)"
    r"|\b(?:use|entity|configuration|context|new)\s+(?!entity\b|ieee\b|std\b)\w+\s*\.\s*(\w+)"
    r"|\bwork\s*\.\s*(\w+)"
)
_VERILOG_DEFINES = re.compile(r"`define\s+(\w+)|\bpackage\s+(\w+)\s*;")
_VERILOG_USES = re.compile(r"`(?:ifdef|ifndef|elsif)\s+(\w+)|`(\w+)|\b(\w+)\s*::")


def defined_names(file: SourceFile) -> set[str]:
    """VHDL's design units, or Verilog's macros and packages."""
    return _names(file, _VHDL_DEFINES, _VERILOG_DEFINES)


def in_compile_order(files: Sequence[SourceFile]) -> list[SourceFile]:
    """Files that do not need one another go by name, so the list's order changes no figure.

    Verilog files that define the same macro are the exception, and keep their order.
    """
    makers: dict[tuple[bool, str], list[SourceFile]] = {}
    for file in files:
        for name in defined_names(file):
            makers.setdefault((file.language == "vhdl", name), []).append(file)
    if any(len(group) > 1 and not is_vhdl for (is_vhdl, _), group in makers.items()):
        start = list(files)
    else:
        start = sorted(files, key=lambda file: file.name)

    def needs(file: SourceFile) -> list[SourceFile]:
        used = sorted(_names(file, _VHDL_USES, _VERILOG_USES) - defined_names(file))
        return [
            makers[key][0] for name in used if (key := (file.language == "vhdl", name)) in makers
        ]

    ordered: dict[str, SourceFile] = {}
    entered = set[str]()
    pending = start[::-1]
    while pending:
        file = pending[-1]
        if file.name in entered:
            ordered.setdefault(file.name, pending.pop())
        else:
            entered.add(file.name)
            pending += [other for other in needs(file) if other.name not in entered]
    return list(ordered.values())


def _names(file: SourceFile, vhdl: re.Pattern[str], verilog: re.Pattern[str]) -> set[str]:
    is_vhdl = file.language == "vhdl"
    found = vhdl.findall(code(file).lower()) if is_vhdl else verilog.findall(code(file))
    return {"".join(groups) for groups in found}
