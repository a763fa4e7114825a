"""Bytes as words on a bus, with the first byte at the top."""

from collections.abc import Iterable


def to_words(data: bytes, width: int, filler: int = 0) -> list[int]:
    size = width // 8
    padded = data + bytes([filler]) * (-len(data) % size)
    return [int.from_bytes(padded[at : at + size]) for at in range(0, len(padded), size)]


def from_words(words: Iterable[int], width: int) -> bytes:
    """Without the flags above a word, such as do_last."""
    return b"".join((word % (1 << width)).to_bytes(width // 8) for word in words)
