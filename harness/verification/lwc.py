"""The CAESAR/LWC hardware API: instructions, segment headers and their flags."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum

from cipherbench.flows.simulator import Stream
from cipherbench.harness.verification.operations import Operation
from cipherbench.harness.verification.protocol import Exchange, Expected, Protocol, to_words


class Code(IntEnum):
    ENC = 0x2
    DEC = 0x3
    LDKEY = 0x4
    ACTKEY = 0x7
    HASH = 0x8
    SUCCESS = 0xE
    FAILURE = 0xF


class Type(IntEnum):
    AD = 0x1
    PLAINTEXT = 0x4
    CIPHERTEXT = 0x5
    HASH_MESSAGE = 0x7
    TAG = 0x8
    DIGEST = 0x9
    KEY = 0xC
    NONCE = 0xD


EOI, EOT, LAST = 0x4, 0x2, 0x1
_LONGEST_SEGMENT = 0xFFFF
_LONGEST_CUT = 0xFF00


class LwcProtocol(Protocol):
    def __init__(
        self, width: int, key_width: int, has_ad_and_tag: bool = True, own_cuts: int | None = None
    ) -> None:
        """With `own_cuts`, the core may cut its output message at any multiple of those bytes."""
        self._own_cuts = own_cuts
        self._width = width
        self._key_width = key_width
        self._is_aead = has_ad_and_tag
        self.inputs = (
            Stream("pdi", True, (("data", width),)),
            Stream("sdi", True, (("data", key_width),)),
        )
        self.output = Stream("do", False, (("data", width), ("last", 1)))

    def exchange(self, operation: Operation) -> Exchange:
        inputs = {}
        pdi = []
        if operation.new_key and operation.mode != "hash":
            pdi.append(_code(Code.ACTKEY, self._width))
            inputs["sdi"] = [
                _code(Code.LDKEY, self._key_width),
                *_header(Type.KEY, EOI | EOT | LAST, len(operation.key), self._key_width),
                *to_words(operation.key, self._key_width),
            ]
        pdi += self._request(operation)
        last_block = "pdi", len(pdi) - 1
        if operation.mode == "decrypt" and self._is_aead:
            pdi += self._item(Type.TAG, operation.tag, None, LAST, operation.filler)
        outputs = self._response(operation, self._longest_output(operation))
        return Exchange(inputs | {"pdi": pdi}, list(outputs), last_block)

    def as_framed(self, operation: Operation, exchange: Exchange, words: Sequence[int]) -> Exchange:
        if self._own_cuts is None or operation.outcome == "forged":
            return exchange
        pieces = self._announced(operation.result, words, self._own_cuts)
        return replace(exchange, outputs=list(self._response(operation, pieces)))

    def _longest_output(self, op: Operation) -> Iterator[tuple[bytes, bool]]:
        """The output message's segments, or the most that a core may make of it."""
        if self._own_cuts is None:
            yield from _pieces(op.result, op.data_segment)
            return
        # A forgery's plaintext may be as long as its ciphertext, with a short block made whole.
        message = op.data + bytes(self._own_cuts) if op.outcome == "forged" else op.result
        yield from ((piece, False) for piece, _ in _pieces(message, self._own_cuts))
        yield b"", True

    def _announced(
        self, message: bytes, words: Sequence[int], block: int
    ) -> Iterator[tuple[bytes, bool]]:
        """The message, cut as the headers among `words` say for as long as they keep the rules."""
        size, at = self._width // 8, 0
        header_words = len(_header(Type.TAG, 0, 0, self._width))
        while len(header := words[at : at + header_words]) == header_words:
            fields = b"".join((word % (1 << self._width)).to_bytes(size) for word in header)
            length = int.from_bytes(fields[2:4])
            if fields[0] & EOT or length % block or not 0 < length <= len(message):
                break
            yield message[:length], False
            message = message[length:]
            at += header_words + -(-length // size)
        yield from _pieces(message, None)

    def show(self, word: int) -> str:
        last, data = divmod(word, 1 << self._width)
        statuses = {_code(code, self._width): code.name for code in (Code.SUCCESS, Code.FAILURE)}
        text = f"{data:0{self._width // 4}X}"
        return f"{text} ({statuses.get(data, 'with do_last')})" if last else text

    def _request(self, op: Operation) -> Iterator[int]:
        if op.mode == "hash":
            yield _code(Code.HASH, self._width)
            yield from self._item(
                Type.HASH_MESSAGE, op.data, op.data_segment, EOI | LAST, op.filler
            )
            return
        encrypts = op.mode == "encrypt"
        yield _code(Code.ENC if encrypts else Code.DEC, self._width)
        # EOI goes on the last item that is not empty.
        yield from self._item(Type.NONCE, op.nonce, None, EOI * (not op.ad + op.data), op.filler)
        if self._is_aead:
            eoi = EOI * bool(op.ad and not op.data)
            yield from self._item(Type.AD, op.ad, op.ad_segment, eoi, op.filler)
        flags = EOI * bool(op.data) | LAST * (encrypts or not self._is_aead)
        kind = Type.PLAINTEXT if encrypts else Type.CIPHERTEXT
        yield from self._item(kind, op.data, op.data_segment, flags, op.filler)

    def _item(
        self, kind: Type, data: bytes, cut: int | None, flags: int, fill: int
    ) -> Iterator[int]:
        for piece, final in _pieces(data, cut):
            yield from _header(kind, (EOT | flags) * final, len(piece), self._width)
            yield from to_words(piece, self._width, fill)

    def _response(self, op: Operation, pieces: Iterator[tuple[bytes, bool]]) -> Iterator[Expected]:
        succeeds = op.outcome == "success"
        sends_tag = op.mode == "encrypt" and self._is_aead
        if op.mode != "hash":
            kind = Type.CIPHERTEXT if op.mode == "encrypt" else Type.PLAINTEXT
            for piece, final in pieces:
                flags = (EOT | LAST * (not sends_tag)) * final
                yield from self._segment(kind, flags, piece, "data", succeeds)
        if sends_tag:
            tag = op.tag if succeeds else bytes(len(op.tag))
            yield from self._segment(Type.TAG, EOT | LAST, tag, "tag")
        if op.mode == "hash":
            yield from self._segment(Type.DIGEST, EOT | LAST, op.tag, "digest")
        status = _code(Code.SUCCESS if succeeds else Code.FAILURE, self._width)
        yield Expected(1 << self._width | status, "status")

    def _segment(
        self, kind: Type, flags: int, data: bytes, role: str, checked: bool = True
    ) -> Iterator[Expected]:
        for word in _header(kind, flags, len(data), self._width):
            yield Expected(word, "header")
        for word in to_words(data, self._width):
            yield Expected(word, role, checked)


def _code(code: Code, width: int) -> int:
    return code << (width - 4)


def _header(kind: Type, flags: int, length: int, width: int) -> list[int]:
    return to_words(bytes([kind << 4 | flags, 0]) + length.to_bytes(2), width)


def _pieces(data: bytes, cut: int | None) -> Iterator[tuple[bytes, bool]]:
    """Each segment's bytes, and whether it is the final one."""
    size = cut or (_LONGEST_SEGMENT if len(data) <= _LONGEST_SEGMENT else _LONGEST_CUT)
    for at in range(0, max(len(data), 1), size):
        yield data[at : at + size], at + size >= len(data)
