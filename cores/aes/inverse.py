"""AES-128 and its first rounds alone, in both directions. Slow and not constant-time: a model."""

from cipherbench.cores.aes.model import (
    SBOX,
    _mix_columns,
    _round_keys,
    _shift_rows,
    _sub_bytes,
    _xtime,
    xor,
)

FULL_ROUNDS = 10
INVERSE_SBOX = bytes(map(SBOX.index, range(256)))
_TIMES_4 = bytes(_xtime(_xtime(byte)) for byte in range(256))


def _unshift_rows(state: bytes) -> bytes:
    return bytes(state[row + 4 * ((column - row) % 4)] for column in range(4) for row in range(4))


def _unmix_columns(state: bytes) -> bytes:
    """InvMixColumns is MixColumns after adding 4(a + c) to each byte a, with c two rows away."""
    return _mix_columns(bytes(a ^ _TIMES_4[a ^ state[at ^ 2]] for at, a in enumerate(state)))


def _keys(key: bytes, rounds: int) -> list[bytes]:
    if len(key) != 16 or not 1 <= rounds <= FULL_ROUNDS:
        raise ValueError(f"AES-128 takes a 16-byte key, and has 1 to {FULL_ROUNDS} rounds")
    return _round_keys(key)


def encrypt(key: bytes, block: bytes, rounds: int = FULL_ROUNDS) -> bytes:
    """The state after that many rounds of FIPS 197's Cipher. Only the tenth has no MixColumns."""
    keys = _keys(key, rounds)
    state = xor(block, keys[0])
    for number in range(1, rounds + 1):
        state = _shift_rows(_sub_bytes(state))
        state = xor(state if number == FULL_ROUNDS else _mix_columns(state), keys[number])
    return state


def decrypt(key: bytes, block: bytes, rounds: int = FULL_ROUNDS) -> bytes:
    """The inverse of `encrypt`."""
    keys, state = _keys(key, rounds), block
    for number in range(rounds, 0, -1):
        state = xor(state, keys[number])
        state = _unshift_rows(state if number == FULL_ROUNDS else _unmix_columns(state))
        state = state.translate(INVERSE_SBOX)
    return xor(state, keys[0])
