"""Ascon-AEAD128 (NIST SP 800-232)."""

RATE_BYTES = 16
TAG_BYTES = 16
INITIAL_VALUE = 0x00001000808C0001
ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))

_ONES = (1 << 64) - 1


def substitute(state: list[int]) -> list[int]:
    """The S-box on all 64 columns at once."""
    x0, x1, x2, x3, x4 = state
    mixed = [x0 ^ x4, x1, x2 ^ x1, x3, x4 ^ x3]
    x0, x1, x2, x3, x4 = (mixed[i] ^ ~mixed[(i + 1) % 5] & mixed[(i + 2) % 5] for i in range(5))
    return [x0 ^ x4, x1 ^ x0, x2 ^ _ONES, x3 ^ x2, x4]


def _rotate(word: int, places: int) -> int:
    return (word >> places | word << 64 - places) & _ONES


def _permute(state: list[int], rounds: int) -> None:
    for number in range(12 - rounds, 12):
        state[2] ^= 16 * (15 - number) + number
        state[:] = (
            word ^ _rotate(word, first) ^ _rotate(word, second)
            for word, (first, second) in zip(substitute(state), ROTATIONS, strict=True)
        )


def _add(state: list[int], index: int, block: bytes) -> None:
    """XORs up to 16 bytes into two words, from `index` on."""
    state[index] ^= int.from_bytes(block[:8], "little")
    state[index + 1] ^= int.from_bytes(block[8:], "little")


def _read(state: list[int], index: int) -> bytes:
    return state[index].to_bytes(8, "little") + state[index + 1].to_bytes(8, "little")


def _blocks(data: bytes) -> list[bytes]:
    """The last one is short, and may be empty."""
    return [data[start : start + RATE_BYTES] for start in range(0, len(data) + 1, RATE_BYTES)]


def _pad(block: bytes) -> bytes:
    return (block + b"\x01")[:RATE_BYTES]


def _run(key: bytes, nonce: bytes, ad: bytes, text: bytes, decrypting: bool) -> tuple[bytes, bytes]:
    """The other side of `text`, and the tag."""
    state = [INITIAL_VALUE, 0, 0, 0, 0]
    _add(state, 1, key)
    _add(state, 3, nonce)
    _permute(state, 12)
    _add(state, 3, key)

    for block in _blocks(ad) if ad else []:
        _add(state, 0, _pad(block))
        _permute(state, 8)
    state[4] ^= 1 << 63

    output = []
    for block in _blocks(text):
        output.append(bytes(a ^ b for a, b in zip(block, _read(state, 0), strict=False)))
        _add(state, 0, _pad(output[-1] if decrypting else block))
        if len(block) == RATE_BYTES:
            _permute(state, 8)

    _add(state, 2, key)
    _permute(state, 12)
    _add(state, 3, key)
    return b"".join(output), _read(state, 3)


def encrypt(key: bytes, nonce: bytes, ad: bytes, plaintext: bytes) -> bytes:
    """The ciphertext, then the tag."""
    ciphertext, tag = _run(key, nonce, ad, plaintext, decrypting=False)
    return ciphertext + tag


def decrypt(key: bytes, nonce: bytes, ad: bytes, ciphertext: bytes) -> bytes | None:
    """The plaintext, or None if the tag is wrong."""
    plaintext, tag = _run(key, nonce, ad, ciphertext[:-TAG_BYTES], decrypting=True)
    return plaintext if tag == ciphertext[-TAG_BYTES:] else None
