"""What `add` has found out about one variant."""

from dataclasses import dataclass, field
from typing import Any, Literal

from cipherbench.harness.errors import InputError


class NotACipherError(InputError):
    """A .core file for a part, which needs no mention among those for whole cores."""


@dataclass
class Findings:
    """The tables hold a Path where the description will hold a relative one."""

    design: dict[str, Any] = field(default_factory=dict)
    algorithm: dict[str, Any] = field(default_factory=dict)
    """Empty for one of ours."""
    algorithm_name: str | None = None
    facts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    guesses: set[Literal["block", "key reuse", "hashing"]] = field(default_factory=set)
    """What nothing states for certain, so that the core is asked."""
