"""Test cases as operations on bytes, before any interface turns them into words."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import Literal, NamedTuple

from cipherbench.db.records import Operation as Mode
from cipherbench.flows.simulator.simulation import DRAIN, PATIENCE, Stall
from cipherbench.harness.designs.design import Design
from cipherbench.harness.vectors.nist import KnownAnswer
from cipherbench.harness.vectors.records import VectorCase

Group = Literal[
    "known answer", "random", "round trip", "forgery", "refusal", "misuse", "sequence", "idle",
    "stall", "reset", "timing",
]  # fmt: skip
Match = Literal["exact", "or zero", "any"]
"""How closely an output must equal what is expected."""


class Place(NamedTuple):
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class RawSegment(NamedTuple):
    type: int
    flags: int
    data: bytes


class RawPacket(NamedTuple):
    """An instruction of the API and its segments, which need not keep to its rules."""

    code: int
    segments: tuple[RawSegment, ...]


class Piece(NamedTuple):
    """One segment of an item."""

    data: bytes
    is_final: bool
    match: Match = "exact"


class Misuse(NamedTuple):
    """A request that a core must refuse, and the message in its answer."""

    name: str
    request: RawPacket
    message: tuple[Piece, ...] | None
    """None if the instruction is not the core's, so that FAILURE comes alone."""
    is_late: bool = False
    """The cause is after the first header, so an expanding cipher may cut the message its way."""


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
    place: Place | None = None
    """The record from which it was made."""
    recorded: VectorCase | None = None
    """That record's own words, whose instructions and headers are then sent as they are."""
    self_answered: bool = False
    """The result and the tag come from the core itself, in the first round."""
    assumed: tuple[str, ...] = ()
    """The roles of the words that are made up, as the core's own answer had the wrong length."""
    earlier_keys: tuple[bytes | RawPacket, ...] = ()
    """Loaded straight before this operation and its own key. A packet is a faulty key."""
    key_comes_late: bool = False
    """Behind a full-block interface: its input is offered before its key."""
    misuse: Misuse | None = None
    """Sent in place of the operation's own request."""

    @property
    def line(self) -> int:
        return self.place.line if self.place else 0

    @property
    def is_genuine(self) -> bool:
        """It succeeds, and no X in do.txt hides a part of its answer."""
        segments = self.recorded.response.segments if self.recorded else ()
        hidden = any(any(segment.body.ignored[: segment.length]) for segment in segments)
        return self.outcome == "success" and not hidden

    def reversed(self) -> "Operation":
        """The decryption that undoes this encryption."""
        return replace(self, mode="decrypt", data=self.result, result=self.data, recorded=None)

    def reusing_key(self) -> "Operation":
        return replace(self, new_key=False)

    def __str__(self) -> str:
        if self.misuse:
            return f"{self.mode}, misused: {self.misuse.name}"
        ad = f"{len(self.ad)} bytes of AD and " if self.ad else ""
        key = "" if self.mode == "hash" else ", new key" if self.new_key else ", same key"
        key += " straight after another" * bool(self.earlier_keys)
        origin = f", at {self.place}" if self.recorded else ""
        if self.self_answered:
            origin = ", against the core's own first answer"
            origin = ", of the core's own output" if self.mode == "decrypt" else origin
        return f"{self.mode} {ad}{len(self.data)} bytes{key}{origin}"


@dataclass(frozen=True)
class Case:
    """Operations that follow one reset."""

    name: str
    group: Group
    operations: tuple[Operation, ...]
    stalls: Mapping[str, Stall] = field(default_factory=dict)
    records: tuple[int, ...] = ()
    """Which operations are records of pdi.txt, each to be counted by itself."""
    interrupted: tuple[Operation, ...] = ()
    """These come first, until a second reset in `reset_cycle` abandons them."""
    reset_cycle: int = 0
    twin: "Case | None" = None
    """The same case with other secrets. While its output is not valid, both must show the same."""
    powers_up_at_zero: bool = False
    patience: int = PATIENCE
    drain: int = DRAIN

    def seed(self, suite_seed: int) -> int:
        """Of its stalls, junk and power-up values. A variant, NAME+CHANGE, shares them."""
        return zlib.crc32(f"{suite_seed} {self.name.partition('+')[0]}".encode())


def sample(operations: Sequence[Operation], most: int) -> Sequence[Operation]:
    """Evenly spread."""
    count = min(most, len(operations))
    return [operations[number * len(operations) // count] for number in range(count)]


class Operations:
    """Makes a design's operations, with their answers from a record, the model or the core."""

    def __init__(
        self, design: Design, random: Random, answers: Mapping[Operation, bytes] | None = None
    ) -> None:
        """`answers`: the core's, to what an earlier instance with this seed left `unanswered`."""
        self.design = design
        self.random = random
        self.algorithm = design.algorithm.table
        self.decrypts = design.table.decrypts and self.algorithm.kind != "hash"
        self.has_model = design.algorithm.uses_model
        self.unanswered: list[Operation] = []
        self._answers = answers or {}

    def tag_bytes(self, mode: Mode) -> int:
        digest_bytes = self.design.table.hash_bits // 8 if mode == "hash" else 0
        return digest_bytes or self.algorithm.tag_bytes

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
        return replace(self._answered(record), new_key=key is None)

    def with_secrets(self, op: Operation, key: bytes, message: bytes) -> Operation:
        """An encryption or hash with the same nonce and AD."""
        return self._answered(KnownAnswer(0, message, b"", key, op.nonce, op.ad))

    def _answered(self, record: KnownAnswer) -> Operation:
        if self.has_model:
            return self.from_record(replace(record, answer=self.design.algorithm.answer(record)))
        return self.answered_by_core(self.from_record(record))

    def fresh_hash(self, message_bytes: int) -> Operation:
        """For a cipher's core that also hashes, of which the model knows nothing."""
        message = self.random.randbytes(message_bytes)
        return self.answered_by_core(Operation("hash", b"", b"", b"", message, b"", b""))

    def answered_by_core(self, op: Operation) -> Operation:
        """Until the core has answered, zeros stand in: as many as it may send."""
        expands, tag_bytes = self.algorithm.expands and op.mode != "hash", self.tag_bytes(op.mode)
        length = 0 if op.mode == "hash" else len(op.data)
        # A short message may be padded and then given a further block, as in ELmD.
        most = length + expands * 2 * self.algorithm.block_bytes
        question = replace(op, result=bytes(most), tag=bytes(tag_bytes), self_answered=True)
        if question not in self._answers:
            self.unanswered.append(question)
            return question
        # An answer of the wrong length is cut or filled, so that its header fails the second round.
        answer = self._answers[question][: most + tag_bytes].ljust(length + tag_bytes, b"\0")
        split = len(answer) - tag_bytes
        roles = ("data", "tag", "digest", *["header"] * expands)
        assumed = roles * (answer != self._answers[question])
        return replace(question, result=answer[:split], tag=answer[split:], assumed=assumed)
