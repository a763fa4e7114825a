"""The AEAD of RFC 8439."""

from cipherbench.cores.chacha20 import model as chacha20

TAG_BYTES = 16
PRIME = 2**130 - 5
CLAMP = 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF


def poly1305(key: bytes, message: bytes) -> bytes:
    """Section 2.5."""
    r, s = int.from_bytes(key[:16], "little") & CLAMP, int.from_bytes(key[16:], "little")
    accumulator = 0
    for start in range(0, len(message), 16):
        piece = int.from_bytes(message[start : start + 16] + b"\x01", "little")
        accumulator = (accumulator + piece) * r % PRIME
    return ((accumulator + s) % 2**128).to_bytes(TAG_BYTES, "little")


def _block(key: bytes, nonce: bytes, counter: int) -> bytes:
    return chacha20.block(key, counter.to_bytes(4, "little") + nonce)


def _cipher(key: bytes, nonce: bytes, data: bytes) -> bytes:
    """Section 2.4."""
    return chacha20.xor_keystream(data, lambda counter: _block(key, nonce, counter), 1)


def _tag(key: bytes, nonce: bytes, ad: bytes, ciphertext: bytes) -> bytes:
    padded = b"".join(item + bytes(-len(item) % 16) for item in (ad, ciphertext))
    lengths = b"".join(len(item).to_bytes(8, "little") for item in (ad, ciphertext))
    return poly1305(_block(key, nonce, 0)[:32], padded + lengths)


def encrypt(key: bytes, nonce: bytes, ad: bytes, plaintext: bytes) -> bytes:
    """Section 2.8: the ciphertext, then the tag."""
    ciphertext = _cipher(key, nonce, plaintext)
    return ciphertext + _tag(key, nonce, ad, ciphertext)


def decrypt(key: bytes, nonce: bytes, ad: bytes, ciphertext: bytes) -> bytes | None:
    """The plaintext, or None if the tag is wrong."""
    body, tag = ciphertext[:-TAG_BYTES], ciphertext[-TAG_BYTES:]
    return _cipher(key, nonce, body) if tag == _tag(key, nonce, ad, body) else None
