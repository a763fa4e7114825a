"""What both formats have in common: size limits, comments and hex digits."""

import re
from collections.abc import Iterator
from pathlib import Path

from cipherbench.harness.errors import InputError
from cipherbench.harness.text_files import read_text

MAX_BYTES = 32 << 20
MAX_LINES = 1_000_000


def read_vector_text(path: Path) -> str:
    text = read_text(path, MAX_BYTES)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path} is longer than the limit of {MAX_LINES:,} lines")
    return text


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, without the spaces around them."""
    for number, line in enumerate(text.split("\n"), 1):
        # Joining files leaves a byte-order mark in the middle, and DOS ends one with Ctrl-Z.
        if line := line.strip().strip("\ufeff\x1a").strip():
            yield number, line


def hex_bytes(text: str, where: str) -> bytes:
    digits = "".join(text.split())
    try:
        return bytes.fromhex(digits)
    except ValueError:
        if wrong := re.search(r"[^0-9A-Fa-f]", digits):
            raise InputError(f"{where} holds {wrong[0]!r}, which is not a hex digit") from None
        raise InputError(f"{where} has an odd number of hex digits") from None
