"""Writes pdi.txt, sdi.txt and do.txt, in the form that GMU's testbenches read."""

from collections.abc import Iterator

from cipherbench.harness.vectors.codes import EOI, EOT, LAST, Code, Type
from cipherbench.harness.vectors.records import FILE_NAMES, Bits, Packet, VectorCase, VectorSet

_RULE = "#" * 79
_LINE_BYTES = 32
_FLAGS = {"EOI": EOI, "EOT": EOT, "Last": LAST}


def format_vector_files(vectors: VectorSet) -> dict[str, str]:
    """The text of each file, by its name."""
    banner = [f"# {name:22} - {value}" for name, value in vectors.parameters.items()]
    files = [[_RULE, f"# {name}, written by cipherbench", *banner, _RULE] for name in FILE_NAMES]
    pdi, sdi, do = files
    keys = 0
    for number, case in enumerate(vectors.cases, 1):
        keys += case.new_key
        key = 0 if case.opcode == Code.HASH else keys
        title = f"\n#### MsgID={number}, KeyID={key}, {_summary(case)}"
        pdi.append(title)
        if case.activation and case.key_load:
            pdi += _packet(case.activation)
            sdi += [title, *_packet(case.key_load)]
        pdi += _packet(case.request)
        do += [title, f"# TB :{case.opcode:X}{key % 256:02X}{number % 256:02X}"]
        do += _packet(case.response)
    texts = ("\n".join(lines) + "\n\n###EOF\n" for lines in files)
    return dict(zip(FILE_NAMES, texts, strict=True))


def _summary(case: VectorCase) -> str:
    request = case.request
    sizes = [
        f"{kind.name} {len(request.item(kind))} bytes"
        for kind in request.types
        if kind not in (Type.NONCE, Type.TAG)
    ]
    return ", ".join([case.opcode.name, *sizes, case.status.name])


def _packet(packet: Packet) -> Iterator[str]:
    size, is_status = packet.width // 8, packet.is_status
    word = (f"# {packet.code.name}", f"{'STT' if is_status else 'INS'} = {_hex(packet.word)}")
    if not is_status:
        yield from word
    step = 2 * (_LINE_BYTES - _LINE_BYTES % size)
    for segment in packet.segments:
        flags = " ".join(f"{name}={int(bool(segment.flags & bit))}" for name, bit in _FLAGS.items())
        yield f"# Info : {segment.type.name}, {flags}, Length={segment.length} bytes"
        yield f"HDR = {_hex(segment.header)}"
        digits = _hex(segment.body)
        yield from (f"DAT = {digits[at : at + step]}" for at in range(0, len(digits), step))
    if is_status:
        yield from word


def _hex(bits: Bits) -> str:
    digits = bits.value.hex().upper()
    if not bits.ignored:
        return digits
    pairs = zip(digits, bits.ignored.hex(), strict=True)
    return "".join(digit if mask == "0" else "X" for digit, mask in pairs)
