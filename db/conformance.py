"""The ways in which a core can fail a case, and the grade that they give it."""

from collections.abc import Collection
from typing import Literal

from cipherbench.db.interfaces import Strictness
from cipherbench.db.wording import listed

FaultKind = Literal[
    "accepted forgery", "wrong answer", "not refused", "leak", "hang",
    "needs zeros at power-up", "needs a reset", "needs a stall",
]  # fmt: skip
"""How a case failed, the gravest first. docs/verification.md defines each."""
Grade = Literal["strict", "api", "fragile", "unsafe"]
"""The best first."""
GradeChoice = Literal["any", "not-fragile", "strict", "api", "fragile", "unsafe"]

UNSAFE: dict[FaultKind, str] = {
    "accepted forgery": "accepts a forgery",
    "wrong answer": "gives a wrong answer",
}
FRAGILE: dict[FaultKind, str] = {
    "needs zeros at power-up": "needs zeros at power-up",
    "needs a reset": "fails after a reset in mid-operation",
    "needs a stall": "fails under stalls",
}


def grade_of(checks: Strictness | None, faults: Collection[FaultKind]) -> Grade | None:
    """None for a core that always hangs, or fails the strict checks that it asked for."""
    if any(fault in UNSAFE for fault in faults):
        return "unsafe"
    if faults:
        return "fragile" if all(fault in FRAGILE for fault in faults) else None
    return checks or "api"


def answers_are_right(faults: Collection[FaultKind]) -> bool:
    """A core with no other faults than these can be measured."""
    return all(fault in FRAGILE or fault == "accepted forgery" for fault in faults)


def in_words(faults: Collection[FaultKind]) -> str:
    return listed(text for kind, text in (UNSAFE | FRAGILE).items() if kind in faults)
