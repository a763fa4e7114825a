"""The choices that the API leaves to a core, as its own vectors show them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cipherbench.harness.vectors.codes import Code, Type
from cipherbench.harness.vectors.records import VectorSet


@dataclass(frozen=True)
class Framing:
    encrypt: tuple[Type, ...] = (Type.NONCE, Type.AD, Type.PLAINTEXT)
    """The items of a request, in their order."""
    decrypt: tuple[Type, ...] = (Type.NONCE, Type.AD, Type.CIPHERTEXT, Type.TAG)
    merges_tag: bool = False
    """The ciphertext and the tag share a segment."""
    final_block: int | None = None
    """The block size, where an expanding cipher takes its final block in a segment of its own."""
    pads_whole_blocks: bool = True
    """Such a cipher adds a block to a message of whole blocks."""
    flags_partial: bool = False
    """Such a cipher is told by the Partial flag that the message did not fill its last block."""


STREAM_FRAMING = Framing((Type.NONCE, Type.PLAINTEXT), (Type.NONCE, Type.CIPHERTEXT))
_CIPHERTEXTS = (Type.CIPHERTEXT, Type.CIPHERTEXT_THEN_TAG)
_DECLARED = {
    "length": Type.LENGTH,
    "npub": Type.NONCE,
    "ad": Type.AD,
    "data": Type.CIPHERTEXT,
    "tag": Type.TAG,
}


def framing_of(
    sets: Iterable[VectorSet], block_bytes: int, segment_order: Sequence[str] = ()
) -> Framing:
    """Of an AEAD core. `segment_order` is a decryption's. One direction stands in for both."""
    orders: dict[Code, tuple[Type, ...]] = {}
    if segment_order:
        orders[Code.DEC] = tuple(_DECLARED[item] for item in segment_order)
    merges_tag, switches = False, set()
    for vectors in sets:
        switches |= {name for name, value in vectors.parameters.items() if value == "True"}
        for case in vectors.cases:
            if case.opcode not in orders:
                orders[case.opcode] = types = case.request.types
                merges_tag |= Type.CIPHERTEXT_THEN_TAG in (*types, *case.response.types)
    encrypt = orders.get(Code.ENC) or tuple(
        Type.PLAINTEXT if item in _CIPHERTEXTS else item
        for item in orders.get(Code.DEC, Framing.decrypt)
        if item != Type.TAG
    )
    mirrored = [_CIPHERTEXTS[merges_tag] if item == Type.PLAINTEXT else item for item in encrypt]
    return Framing(
        encrypt,
        orders.get(Code.DEC) or (*mirrored, *[Type.TAG] * (not merges_tag)),
        merges_tag,
        final_block=block_bytes if "ciph_exp" in switches else None,
        pads_whole_blocks="ciph_exp_noext" not in switches,
        flags_partial="add_partial" in switches,
    )
