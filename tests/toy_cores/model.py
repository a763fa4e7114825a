"""The toy cipher: XOR with one key byte, and a tag that counts up from a checksum."""

from functools import reduce
from operator import xor


def _trailer(data, length):
    return bytes(reduce(xor, data, index) for index in range(length))


class Toy:
    def __init__(self, tag_bytes):
        self.tag_bytes = tag_bytes

    def encrypt(self, key, nonce, ad, plaintext):
        masked = bytes(reduce(xor, key, byte) for byte in plaintext)
        return masked + _trailer(nonce + ad + plaintext, self.tag_bytes)

    def digest(self, message):
        return _trailer(message, self.tag_bytes)


AEAD, ODD_TAG, STREAM, HASH = Toy(16), Toy(17), Toy(0), Toy(20)
