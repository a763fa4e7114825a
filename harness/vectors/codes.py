"""The codes of the CAESAR/LWC hardware API."""

from enum import IntEnum


class Code(IntEnum):
    """The top four bits of an instruction or status."""

    ENC = 0x2
    DEC = 0x3
    LDKEY = 0x4
    ACTKEY = 0x7
    HASH = 0x8
    SUCCESS = 0xE
    FAILURE = 0xF


class Type(IntEnum):
    """The top four bits of a segment's header."""

    AD = 0x1
    NONCE_THEN_AD = 0x2
    AD_THEN_NONCE = 0x3
    PLAINTEXT = 0x4
    CIPHERTEXT = 0x5
    CIPHERTEXT_THEN_TAG = 0x6
    HASH_MESSAGE = 0x7
    TAG = 0x8
    DIGEST = 0x9
    LENGTH = 0xA
    AD_LENGTH = 0xB
    KEY = 0xC
    NONCE = 0xD
    SECRET_NONCE = 0xE
    ENCRYPTED_SECRET_NONCE = 0xF


PARTIAL, EOI, EOT, LAST = 0x8, 0x4, 0x2, 0x1
"""The next four bits of a header."""

HEADER_BYTES = 4
