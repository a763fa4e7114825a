"""Gets past `y <= a when s = '1' else b when s = '0';`, which GHDL takes for a latch.

Only 'U', 'X' and their like meet no condition there, and hardware has none of them.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

from cipherbench.flows.hdl.sources import SourceFile
from cipherbench.flows.hdl.units import code, line_at
from cipherbench.flows.steps.diagnostics import error_lines

_COMPLAINT = "latch infered"
_ASSIGNMENT = re.compile(r"<=[^;]*")
_CONDITION = re.compile(r"\bwhen\b(.*?)(\belse\b|\Z)", re.IGNORECASE | re.DOTALL)
_TEST = re.compile(r"""(\w+(?:\s*\(\s*\d+\s*\))?)\s*(/?=)\s*['"]([01]+)['"]""")
_STEP = re.compile(r"\(([TF])\)|not([TF])|(?<!not)([TF])(and|or)([TF])")
_MOST_COMBINATIONS = 4096


def with_final_else(file: SourceFile, log: str) -> bytes:
    """Drops the last condition of each assignment whose conditions leave out no case."""
    text, content, lines = code(file), file.content, error_lines(log, file.name, _COMPLAINT)
    for found in reversed(list(_ASSIGNMENT.finditer(text))) if lines else ():
        conditions = list(_CONDITION.finditer(text, *found.span()))
        is_open = conditions and not conditions[-1][2]
        if is_open and line_at(text, found.start()) in lines:
            start, end = conditions[-1].span()
            if _cover_all([condition[1].lower() for condition in conditions]):
                content = content[:start] + b"\n" * text.count("\n", start, end) + content[end:]
    return content


def _cover_all(conditions: Sequence[str]) -> bool:
    widths = {_name(test): len(test[3]) for text in conditions for test in _TEST.finditer(text)}
    if prod(2**width for width in widths.values()) > _MOST_COMBINATIONS:
        return False
    return all(
        any(_holds(condition, dict(zip(widths, values, strict=True))) for condition in conditions)
        for values in product(*(range(2**width) for width in widths.values()))
    )


def _holds(condition: str, values: Mapping[str, int]) -> bool:
    """False for one that has more than comparisons of bits, `and`, `or` and `not`."""

    def compared(test: re.Match[str]) -> str:
        return "FT"[(values[_name(test)] == int(test[3], 2)) == (test[2] == "=")]

    def reduced(step: re.Match[str]) -> str:
        if step[4]:
            return "FT"[(all if step[4] == "and" else any)(step[at] == "T" for at in (3, 5))]
        return step[1] or "FT"[step[2] == "F"]

    text, steps = "".join(_TEST.sub(compared, condition).split()), 1
    while steps:
        text, steps = _STEP.subn(reduced, text, count=1)
    return text == "T"


def _name(test: re.Match[str]) -> str:
    return "".join(test[1].split())
