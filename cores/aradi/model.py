"""ARADI, after section 3 of Greene, Motley and Weeks (IACR ePrint 2024/1240).

A block is the big-endian words w, x, y, z. A key is the big-endian words K[7] down to K[0].
"""

import struct
from functools import lru_cache

ROUNDS = 16
KEY_BYTES = 32
BLOCK_BYTES = 16

# (a, b, c) of the linear map, by round modulo 4.
SHIFTS = ((11, 8, 14), (10, 9, 11), (9, 4, 14), (8, 9, 7))

Words = tuple[int, ...]


def encrypt(key: bytes, block: bytes) -> bytes:
    keys = round_keys(key)
    state = _words("block", block, BLOCK_BYTES)
    for i in range(ROUNDS):
        state = _linear_layer(i, _sbox_layer(_add(state, keys[i])))
    return struct.pack(">4I", *_add(state, keys[ROUNDS]))


def decrypt(key: bytes, block: bytes) -> bytes:
    keys = round_keys(key)
    state = _add(_words("block", block, BLOCK_BYTES), keys[ROUNDS])
    for i in reversed(range(ROUNDS)):
        state = _add(_inverse_sbox_layer(_linear_layer(i, state)), keys[i])
    return struct.pack(">4I", *state)


@lru_cache(maxsize=16)
def round_keys(key: bytes) -> list[Words]:
    """The 17 round keys, each as the words that are added to w, x, y and z."""
    k = list(reversed(_words("key", key, KEY_BYTES)))
    keys = [tuple(k[:4])]
    for i in range(ROUNDS):
        k[0], k[1] = _mix(1, 3, k[0], k[1])
        k[2], k[3] = _mix(9, 28, k[2], k[3])
        k[4], k[5] = _mix(1, 3, k[4], k[5])
        k[6], k[7] = _mix(9, 28, k[6], k[7])
        k[7] ^= i
        if i % 2 == 0:
            k[1], k[2], k[5], k[6] = k[2], k[1], k[6], k[5]
            keys.append(tuple(k[4:]))
        else:
            k[1], k[4], k[3], k[6] = k[4], k[1], k[6], k[3]
            keys.append(tuple(k[:4]))
    return keys


def _mix(p: int, q: int, x: int, y: int) -> tuple[int, int]:
    """M0 for (p, q) = (1, 3), and M1 for (9, 28)."""
    first = _rotate(x, p, 32) ^ y
    return first, _rotate(y, q, 32) ^ first


def _sbox_layer(state: Words) -> Words:
    w, x, y, z = state
    x ^= w & y
    z ^= x & y
    y ^= w & z
    w ^= x & z
    return w, x, y, z


def _inverse_sbox_layer(state: Words) -> Words:
    w, x, y, z = state
    w ^= x & z
    y ^= w & z
    z ^= x & y
    x ^= w & y
    return w, x, y, z


def _linear_layer(i: int, state: Words) -> Words:
    """The linear map of round i on each word. It is its own inverse."""
    a, b, c = SHIFTS[i % 4]

    def linear_map(word: int) -> int:
        upper, lower = divmod(word, 1 << 16)
        new_upper = upper ^ _rotate(upper, a, 16) ^ _rotate(lower, c, 16)
        new_lower = lower ^ _rotate(lower, a, 16) ^ _rotate(upper, b, 16)
        return new_upper << 16 | new_lower

    return tuple(map(linear_map, state))


def _add(state: Words, round_key: Words) -> Words:
    return tuple(word ^ key_word for word, key_word in zip(state, round_key, strict=True))


def _rotate(value: int, shift: int, bits: int) -> int:
    return (value << shift | value >> (bits - shift)) & ((1 << bits) - 1)


def _words(name: str, data: bytes, size: int) -> Words:
    if len(data) != size:
        raise ValueError(f"an ARADI {name} has {size} bytes, not {len(data)}")
    return struct.unpack(f">{size // 4}I", data)
