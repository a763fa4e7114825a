"""What the user tells `add`. Each field is a flag, and what is not given is worked out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Choices:
    variant: Sequence[str] = ()
    top: str | None = None
    vectors: Sequence[Path] = ()
    algorithm: str | None = None
    cipher: str | None = None
    author: str | None = None
    interface: str | None = None
    width: int | None = None
    key_width: int | None = None
    block_bits: int | None = None
    line_blocks: int | None = None
    reuses_key: bool | None = None
    segment_order: str | None = None
    reset: str | None = None
    vhdl_standard: str | None = None
    include: Sequence[Path] = ()
    param: Mapping[str, int] = field(default_factory=dict)
    allow_stall_failures: bool = False
