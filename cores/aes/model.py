"""AES encryption of one block, as FIPS 197 gives it. Slow and not constant-time: a model only."""

from functools import lru_cache, reduce
from operator import xor as xor_integers

BLOCK_BYTES = 16


def xor(left: bytes, right: bytes) -> bytes:
    """The XOR of two strings of the same length."""
    return bytes(a ^ b for a, b in zip(left, right, strict=True))


def pieces(data: bytes, size: int) -> list[bytes]:
    """`data` cut every `size` bytes. The last piece may be shorter, and none is empty."""
    return [data[start : start + size] for start in range(0, len(data), size)]


def _xtime(byte: int) -> int:
    return byte << 1 ^ (0x11B if byte & 0x80 else 0)


def _sbox() -> bytes:
    """Section 5.1.1: the inverse in GF(2^8), then an affine map."""
    powers = [1]  # of 3, which generates the field
    for _ in range(254):
        powers.append(powers[-1] ^ _xtime(powers[-1]))
    inverse = {0: 0} | {power: powers[-exponent] for exponent, power in enumerate(powers)}

    def affine(byte: int) -> int:
        rotations = ((byte << n | byte >> (8 - n)) & 0xFF for n in range(5))
        return reduce(xor_integers, rotations, 0x63)

    return bytes(affine(inverse[byte]) for byte in range(256))


SBOX = _sbox()


def _sub_bytes(data: bytes) -> bytes:
    return data.translate(SBOX)


def _shift_rows(state: bytes) -> bytes:
    return bytes(state[row + 4 * ((column + row) % 4)] for column in range(4) for row in range(4))


def _mix_columns(state: bytes) -> bytes:
    mixed = bytearray()
    for column in pieces(state, 4):
        for row in range(4):
            a, b, c, d = column[row:] + column[:row]
            mixed.append(_xtime(a) ^ _xtime(b) ^ b ^ c ^ d)
    return bytes(mixed)


@lru_cache(maxsize=16)
def _round_keys(key: bytes) -> list[bytes]:
    """Section 5.2, for a key of 128 or 256 bits."""
    words = pieces(key, 4)
    key_words = len(words)
    rcon = 1
    for i in range(key_words, 4 * (key_words + 7)):
        word = words[i - 1]
        if i % key_words == 0:
            word = xor(_sub_bytes(word[1:] + word[:1]), bytes([rcon, 0, 0, 0]))
            rcon = _xtime(rcon)
        elif i % key_words == 4:
            word = _sub_bytes(word)
        words.append(xor(words[i - key_words], word))
    return pieces(b"".join(words), BLOCK_BYTES)


def encrypt(key: bytes, block: bytes) -> bytes:
    """Section 5.1: AES-128 or AES-256 of one block."""
    if len(key) not in (16, 32) or len(block) != BLOCK_BYTES:
        raise ValueError("AES takes a 16-byte or 32-byte key, and a 16-byte block")
    first, *middle, last = _round_keys(key)
    state = xor(block, first)
    for round_key in middle:
        state = xor(_mix_columns(_shift_rows(_sub_bytes(state))), round_key)
    return xor(_shift_rows(_sub_bytes(state)), last)
