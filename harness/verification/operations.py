"""Test cases as operations on bytes, before any interface turns them into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Literal

from cipherbench.db.records import Operation as Mode
from cipherbench.flows.simulator import Stall
from cipherbench.harness.design import Design
from cipherbench.harness.errors import InputError
from cipherbench.harness.verification.kat import KnownAnswer

Group = Literal["known answer", "random", "forgery", "refusal", "stall", "timing"]


@dataclass(frozen=True)
class Operation:
    mode: Mode
    key: bytes
    nonce: bytes
    ad: bytes
    data: bytes
    """The message that goes in."""
    result: bytes
    """The message that must come out."""
    tag: bytes
    """Comes out of an encryption or a hash, and goes into a decryption."""
    new_key: bool = True
    outcome: Literal["success", "forged", "refused"] = "success"
    alone: bool = False
    """Starts only once the core has finished, and idled."""
    ad_segment: int | None = None
    """Cut the AD into segments of this many bytes."""
    data_segment: int | None = None
    filler: int = 0
    """The value of unused input bytes, which a core must ignore."""

    def reversed(self) -> "Operation":
        """The decryption that undoes this encryption."""
        return replace(self, mode="decrypt", data=self.result, result=self.data)

    def reusing_key(self) -> "Operation":
        return replace(self, new_key=False)

    def __str__(self) -> str:
        ad = f"{len(self.ad)} bytes of AD and " if self.ad else ""
        key = "" if self.mode == "hash" else ", new key" if self.new_key else ", same key"
        return f"{self.mode} {ad}{len(self.data)} bytes{key}"


@dataclass(frozen=True)
class Case:
    """Operations that follow one reset."""

    name: str
    group: Group
    operations: tuple[Operation, ...]
    stalls: Mapping[str, Stall] = field(default_factory=dict)


class Operations:
    """Makes a design's operations, with their answers from a record or from the model."""

    def __init__(self, design: Design, random: Random) -> None:
        self.design = design
        self.random = random
        self.algorithm = design.algorithm.table
        self.decrypts = design.table.decrypts and self.algorithm.kind != "hash"

    def from_record(self, record: KnownAnswer) -> Operation:
        split = len(record.answer) - self.algorithm.tag_bytes
        return Operation(
            mode="hash" if self.algorithm.kind == "hash" else "encrypt",
            key=record.key,
            nonce=record.nonce,
            ad=record.ad,
            data=record.message,
            result=record.answer[:split],
            tag=record.answer[split:],
        )

    def fresh(self, ad_bytes: int, message_bytes: int, key: bytes | None = None) -> Operation:
        """A random encryption or hash, under the given key or a new one."""
        draw = self.random.randbytes
        record = KnownAnswer(
            line=0,
            key=draw(self.algorithm.key_bits // 8) if key is None else key,
            nonce=draw(self.algorithm.nonce_bits // 8),
            ad=draw(ad_bytes),
            message=draw(message_bytes),
            answer=b"",
        )
        operation = self.from_record(replace(record, answer=self.model_answer(record)))
        return replace(operation, new_key=key is None)

    def model_answer(self, record: KnownAnswer) -> bytes:
        model, size = self.design.algorithm.model, self.algorithm.block_bytes
        try:
            if self.algorithm.kind == "hash":
                return model.digest(record.message)
            if self.algorithm.kind == "block":
                starts = range(0, len(record.message), size)
                return b"".join(
                    model.encrypt(record.key, record.message[at : at + size]) for at in starts
                )
            return model.encrypt(record.key, record.nonce, record.ad, record.message)
        except Exception as error:
            name = self.design.algorithm.name
            raise InputError(f"the model of {name} failed: {error!r}") from None
