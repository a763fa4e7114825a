"""HC-128, as Wu's eSTREAM specification gives it."""

import struct
from collections.abc import Iterator
from itertools import cycle

MASK = 0xFFFFFFFF
TABLE_WORDS = 512


def _rotr(word: int, bits: int) -> int:
    """A negative count rotates to the left."""
    return (word >> bits % 32 | word << -bits % 32) & MASK


def expand(key: bytes, iv: bytes) -> tuple[list[int], list[int]]:
    """The tables P and Q before the cipher has run over them."""
    w = [*2 * struct.unpack("<4I", key), *2 * struct.unpack("<4I", iv)]
    for i in range(16, 1280):
        f1 = _rotr(w[i - 15], 7) ^ _rotr(w[i - 15], 18) ^ w[i - 15] >> 3
        f2 = _rotr(w[i - 2], 17) ^ _rotr(w[i - 2], 19) ^ w[i - 2] >> 10
        w.append((f2 + w[i - 7] + f1 + w[i - 16] + i) & MASK)
    return w[256:768], w[768:]


def _step(own: list[int], other: list[int], direction: int, j: int) -> int:
    """Updates entry j of one table, and gives it masked by the other. Indices below 0 wrap."""
    mixed = _rotr(own[j - 3], 10 * direction) ^ _rotr(own[j - 511], 23 * direction)
    own[j] = (own[j] + mixed + _rotr(own[j - 10], 8 * direction)) & MASK
    x = own[j - 12]
    return own[j] ^ (other[x & 0xFF] + other[256 + (x >> 16 & 0xFF)]) & MASK


def keystream(key: bytes, iv: bytes) -> Iterator[int]:
    """The keystream's bytes, without end."""
    p, q = expand(key, iv)
    passes = ((p, q, 1), (q, p, -1))
    for own, other, direction in passes:
        for j in range(TABLE_WORDS):
            own[j] = _step(own, other, direction, j)
    for own, other, direction in cycle(passes):
        for j in range(TABLE_WORDS):
            yield from _step(own, other, direction, j).to_bytes(4, "little")


def encrypt(key: bytes, nonce: bytes, ad: bytes, plaintext: bytes) -> bytes:
    if ad:
        raise ValueError("a stream cipher takes no AD")
    return bytes(x ^ y for x, y in zip(plaintext, keystream(key, nonce), strict=False))


decrypt = encrypt
