"""BLAKE-512 as submitted to the SHA-3 final: 16 rounds, with a zero salt."""

import struct
from collections.abc import Sequence

BLOCK_BYTES = 128
ROUNDS = 16
MASK = 2**64 - 1

# fmt: off
INITIAL = (
    0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179,
)
CONSTANTS = (
    0x243F6A8885A308D3, 0x13198A2E03707344, 0xA4093822299F31D0, 0x082EFA98EC4E6C89,
    0x452821E638D01377, 0xBE5466CF34E90C6C, 0xC0AC29B7C97C50DD, 0x3F84D5B5B5470917,
    0x9216D5D98979FB1B, 0xD1310BA698DFB5AC, 0x2FFD72DBD01ADFB7, 0xB8E1AFED6A267E96,
    0xBA7C9045F12C7F99, 0x24A19947B3916CF7, 0x0801F2E2858EFC16, 0x636920D871574E69,
)
# fmt: on
SIGMA = (
    (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    (14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3),
    (11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4),
    (7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8),
    (9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13),
    (2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9),
    (12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11),
    (13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10),
    (6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5),
    (10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0),
)
COLUMNS = ((0, 4, 8, 12), (1, 5, 9, 13), (2, 6, 10, 14), (3, 7, 11, 15))
DIAGONALS = ((0, 5, 10, 15), (1, 6, 11, 12), (2, 7, 8, 13), (3, 4, 9, 14))


def _rotr(word: int, bits: int) -> int:
    return (word >> bits | word << (64 - bits)) & MASK


def compress(h: Sequence[int], block: bytes, counter: int) -> list[int]:
    m = struct.unpack(">16Q", block)
    t1, t0 = divmod(counter, 2**64)
    v = [*h, *(c ^ t for c, t in zip(CONSTANTS[:8], (0, 0, 0, 0, t0, t0, t1, t1), strict=True))]
    for r in range(ROUNDS):
        for i, (a, b, c, d) in enumerate(COLUMNS + DIAGONALS):
            p, q = SIGMA[r % 10][2 * i : 2 * i + 2]
            for word, constant, d_bits, b_bits in ((p, q, 32, 25), (q, p, 16, 11)):
                v[a] = (v[a] + v[b] + (m[word] ^ CONSTANTS[constant])) & MASK
                v[d] = _rotr(v[d] ^ v[a], d_bits)
                v[c] = (v[c] + v[d]) & MASK
                v[b] = _rotr(v[b] ^ v[c], b_bits)
    return [h[i] ^ v[i] ^ v[i + 8] for i in range(8)]


def digest(message: bytes) -> bytes:
    padding = bytearray(1 + (111 - len(message)) % BLOCK_BYTES)
    padding[0] |= 0x80
    padding[-1] |= 0x01
    padded = message + padding + (8 * len(message)).to_bytes(16)
    h = list(INITIAL)
    for start in range(0, len(padded), BLOCK_BYTES):
        end = start + BLOCK_BYTES
        counter = 8 * min(end, len(message)) if start < len(message) else 0
        h = compress(h, padded[start:end], counter)
    return struct.pack(">8Q", *h)
