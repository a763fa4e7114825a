"""Reads known answers in the text format of NIST's lightweight competition."""

import re
from dataclasses import dataclass
from pathlib import Path

from cipherbench.db.records import Kind
from cipherbench.harness.errors import InputError
from cipherbench.harness.text_files import read_text

MAX_BYTES = 32 << 20

_FIELDS: dict[Kind, dict[str, str]] = {
    "aead": {"Key": "key", "Nonce": "nonce", "PT": "message", "AD": "ad", "CT": "answer"},
    "block": {"Key": "key", "PT": "message", "CT": "answer"},
    "hash": {"Msg": "message", "MD": "answer"},
}
_FIELDS["stream"] = _FIELDS["aead"]


@dataclass(frozen=True)
class KnownAnswer:
    line: int
    message: bytes
    answer: bytes
    """The ciphertext with its tag, or the digest."""
    key: bytes = b""
    nonce: bytes = b""
    ad: bytes = b""


def read_known_answers(path: Path, kind: Kind) -> list[KnownAnswer]:
    """A record ends at the next Count, or where one of its fields comes again."""
    names = {name.lower(): name for name in _FIELDS[kind]}
    records: list[tuple[int, dict[str, bytes]]] = []
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        line = line.partition("#")[0].strip()
        if not line:
            continue
        label, equals, text = (part.strip() for part in line.partition("="))
        if not equals:
            raise InputError(f"{path}:{number}: expected NAME = VALUE, not {line[:40]!r}")
        name = names.get(label.lower())
        if name is None and label.lower() != "count":
            raise InputError(
                f"{path}:{number}: unknown field {label[:40]!r}. "
                f"Records of kind {kind} have {', '.join(_FIELDS[kind])}"
            )
        if name is None or not records or name in records[-1][1]:
            records.append((number, {}))
        if name is not None:
            records[-1][1][name] = _hex(text, f"{path}:{number}: {name}")
    if not records:
        raise InputError(f"{path} holds no records")
    for number, values in records:
        if missing := [name for name in _FIELDS[kind] if name not in values]:
            raise InputError(f"{path}:{number}: the record has no {', '.join(missing)}")
    return [
        KnownAnswer(number, **{_FIELDS[kind][name]: value for name, value in values.items()})
        for number, values in records
    ]


def _hex(text: str, where: str) -> bytes:
    digits = "".join(text.split())
    if wrong := re.search(r"[^0-9A-Fa-f]", digits):
        raise InputError(f"{where} holds {wrong[0]!r}, which is not a hex digit")
    if len(digits) % 2:
        raise InputError(f"{where} has an odd number of hex digits")
    return bytes.fromhex(digits)
