"""ChaCha20 in Bernstein's original form: a 64-bit block counter and a 64-bit nonce."""

import struct
from collections.abc import Callable, Sequence

BLOCK_BYTES = 64
MASK = 0xFFFFFFFF
CONSTANTS = struct.unpack("<4I", b"expand 32-byte k")
COLUMNS = ((0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15))
DIAGONALS = ((0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14))


def rotl(word: int, bits: int) -> int:
    return (word << bits | word >> (32 - bits)) & MASK


def feed_forward(start: Sequence[int], end: Sequence[int]) -> bytes:
    return struct.pack("<16I", *((x + y) & MASK for x, y in zip(start, end, strict=True)))


def xor_keystream(data: bytes, block_at: Callable[[int], bytes], first_counter: int) -> bytes:
    counters = range(first_counter, first_counter + len(data) // BLOCK_BYTES + 1)
    keystream = b"".join(map(block_at, counters))
    return bytes(x ^ y for x, y in zip(data, keystream, strict=False))


def block(key: bytes, counter_and_nonce: bytes) -> bytes:
    """The block function. Its last four words come as bytes, since RFC 8439 divides them anew."""
    start = [*CONSTANTS, *struct.unpack("<8I", key), *struct.unpack("<4I", counter_and_nonce)]
    x = start.copy()
    for a, b, c, d in 10 * (COLUMNS + DIAGONALS):
        for d_bits, b_bits in ((16, 12), (8, 7)):
            x[a] = (x[a] + x[b]) & MASK
            x[d] = rotl(x[d] ^ x[a], d_bits)
            x[c] = (x[c] + x[d]) & MASK
            x[b] = rotl(x[b] ^ x[c], b_bits)
    return feed_forward(start, x)


def encrypt(key: bytes, nonce: bytes, ad: bytes, plaintext: bytes, first_counter: int = 0) -> bytes:
    if ad:
        raise ValueError("a stream cipher takes no AD")
    return xor_keystream(
        plaintext, lambda counter: block(key, counter.to_bytes(8, "little") + nonce), first_counter
    )


decrypt = encrypt
