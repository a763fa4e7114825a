"""Skein-512-512, version 1.3: sequential hashing with no key."""

import struct
from collections.abc import Sequence
from functools import reduce
from operator import xor

BLOCK_BYTES = 64
ROUNDS = 72
MASK = 2**64 - 1
C240 = 0x1BD11BDAA9FC1A22
ROTATIONS = (
    (46, 36, 19, 37),
    (33, 27, 14, 42),
    (17, 49, 36, 39),
    (44, 9, 54, 56),
    (39, 30, 34, 24),
    (13, 50, 10, 17),
    (25, 29, 39, 43),
    (8, 35, 56, 22),
)
PERMUTATION = (2, 1, 4, 7, 6, 5, 0, 3)

TYPE_CONFIGURATION, TYPE_MESSAGE, TYPE_OUTPUT = 4, 48, 63
CONFIGURATION = struct.pack("<4sH2xQ16x", b"SHA3", 1, 512)


def _rotl(word: int, bits: int) -> int:
    return (word << bits | word >> (64 - bits)) & MASK


def threefish(key: Sequence[int], tweak: int, block: Sequence[int]) -> list[int]:
    k = [*key, reduce(xor, key, C240)]
    t1, t0 = divmod(tweak, 2**64)
    t = (t0, t1, t0 ^ t1)

    def add_subkey(words: Sequence[int], s: int) -> list[int]:
        extras = (0, 0, 0, 0, 0, t[s % 3], t[(s + 1) % 3], s)
        return [(words[i] + k[(s + i) % 9] + extras[i]) & MASK for i in range(8)]

    v = list(block)
    for d in range(ROUNDS):
        if d % 4 == 0:
            v = add_subkey(v, d // 4)
        for j, bits in enumerate(ROTATIONS[d % 8]):
            v[2 * j] = (v[2 * j] + v[2 * j + 1]) & MASK
            v[2 * j + 1] = _rotl(v[2 * j + 1], bits) ^ v[2 * j]
        v = [v[i] for i in PERMUTATION]
    return add_subkey(v, ROUNDS // 4)


def ubi(chain: Sequence[int], data: bytes, type_number: int) -> Sequence[int]:
    for start in range(0, max(len(data), 1), BLOCK_BYTES):
        end = min(start + BLOCK_BYTES, len(data))
        tweak = end | type_number << 120 | (start == 0) << 126 | (end == len(data)) << 127
        block = struct.unpack("<8Q", data[start:end].ljust(BLOCK_BYTES, b"\0"))
        chain = list(map(xor, threefish(chain, tweak, block), block))
    return chain


INITIAL = ubi([0] * 8, CONFIGURATION, TYPE_CONFIGURATION)


def digest(message: bytes) -> bytes:
    return struct.pack("<8Q", *ubi(ubi(INITIAL, message, TYPE_MESSAGE), bytes(8), TYPE_OUTPUT))
