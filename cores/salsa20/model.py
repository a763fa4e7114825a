"""Salsa20/20 with a 256-bit key, as Bernstein's specification gives it."""

import struct

from cipherbench.cores.chacha20.model import CONSTANTS, MASK, feed_forward, rotl, xor_keystream

COLUMNS = ((0, 4, 8, 12), (5, 9, 13, 1), (10, 14, 2, 6), (15, 3, 7, 11))
ROWS = ((0, 1, 2, 3), (5, 6, 7, 4), (10, 11, 8, 9), (15, 12, 13, 14))


def block(key: bytes, nonce: bytes, counter: int) -> bytes:
    e, k = CONSTANTS, struct.unpack("<8I", key)
    middle = struct.unpack("<4I", nonce + counter.to_bytes(8, "little"))
    start = [e[0], *k[:4], e[1], *middle, e[2], *k[4:], e[3]]
    x = start.copy()
    for a, b, c, d in 10 * (COLUMNS + ROWS):
        x[b] ^= rotl((x[a] + x[d]) & MASK, 7)
        x[c] ^= rotl((x[b] + x[a]) & MASK, 9)
        x[d] ^= rotl((x[c] + x[b]) & MASK, 13)
        x[a] ^= rotl((x[d] + x[c]) & MASK, 18)
    return feed_forward(start, x)


def encrypt(key: bytes, nonce: bytes, ad: bytes, plaintext: bytes, first_counter: int = 0) -> bytes:
    if ad:
        raise ValueError("a stream cipher takes no AD")
    return xor_keystream(plaintext, lambda counter: block(key, nonce, counter), first_counter)


decrypt = encrypt
