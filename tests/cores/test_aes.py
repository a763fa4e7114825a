"""AES: the model and the RTL's parts against FIPS 197, and the pipeline's cycles."""

import random
import re
import shutil
import subprocess

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from cipherbench.cores.aes import model
from cipherbench.flows.steps.tools import YOSYS

KEY_B = bytes.fromhex("2b7e151628aed2a6abf7158809cf4f3c")
BLOCK_B = bytes.fromhex("3243f6a8885a308d313198a2e0370734")
BLOCK_C = bytes.fromhex("00112233445566778899aabbccddeeff")


def multiply(a, b):
    product = 0
    for bit in reversed(range(8)):
        product = product << 1 ^ (0x11B if product & 0x80 else 0) ^ (a if b >> bit & 1 else 0)
    return product


@pytest.fixture(scope="module")
def sboxes():
    """Forward and inverse. FIPS 197 section 5.1.1, bit by bit, with inverses found by search."""

    def entry(byte):
        inverse = next((other for other in range(256) if multiply(byte, other) == 1), 0)
        bits = (sum(inverse >> (i + n) % 8 & 1 for n in (0, 4, 5, 6, 7)) % 2 for i in range(8))
        return sum(bit << i for i, bit in enumerate(bits)) ^ 0x63

    forward = bytes(map(entry, range(256)))
    backward = bytes(map(forward.index, range(256)))
    # The first rows of the standard's tables.
    assert forward[:16].hex() == "637c777bf26b6fc53001672bfed7ab76"
    assert backward[:16].hex() == "52096ad53036a538bf40a39e81f3d7fb"
    return [forward, backward]


@pytest.fixture
def evaluated(catalogue, tmp_path):
    """What Yosys prints for `commands` on one module."""

    def output(top, parameters, commands, design="elmd-6-6-iter"):
        files = catalogue.designs[design].sources().files
        folders = ("aes", "aes_lbbb", "common")
        parts = [file.origin for file in files if file.origin.parent.name in folders]
        for part in parts:
            shutil.copy(part, tmp_path)
        settings = " ".join(f"-G {name}={value}" for name, value in parameters.items())
        read = f"read_slang -j 1 --top {top} {settings} {' '.join(part.name for part in parts)}"
        script = "; ".join([read, *(f"tee -a out.txt {command}" for command in commands)])
        # On a new machine, an unprepared call would compile Yosys beside another test's compiling.
        YOSYS.prepare(print)
        subprocess.run([*YOSYS.command(), "-q", "-p", script], cwd=tmp_path, check=True)
        return (tmp_path / "out.txt").read_text()

    return output


def test_model_sboxes(sboxes):
    assert sboxes == [model.SBOX, model.INVERSE_SBOX]


def sbox_entries(evaluated, top, parameters, **design):
    text = evaluated(top, parameters, ["eval -table data_i -show data_o"], **design)
    rows = re.findall(r"8'([01]{8}) \| 8'([01]{8})", text)
    return {int(byte, 2): int(entry, 2) for byte, entry in rows}


@pytest.mark.parametrize("table", [0, 1], ids=["tower", "table"])
@pytest.mark.parametrize("inverse", [0, 1], ids=["forward", "inverse"])
def test_rtl_sbox_on_every_input(inverse, table, sboxes, evaluated):
    entries = sbox_entries(evaluated, "aes_sbox", {"INVERSE": inverse, "SBOX_TABLE": table})
    assert entries == dict(enumerate(sboxes[inverse]))


def test_lbbb_sbox_on_every_input(sboxes, evaluated):
    entries = sbox_entries(evaluated, "aes_lbbb_sbox", {}, design="aes-lbbb-round")
    assert entries == dict(enumerate(sboxes[0]))


@pytest.mark.parametrize("wide", [0, 1], ids=["narrow", "wide"])
@pytest.mark.parametrize(
    ("top", "ports", "key", "first_row"),
    [
        ("aes_mix_key", "state", 0x5A0FC396, (0x02, 0x03, 0x01, 0x01)),
        ("aes_inverse_mix", "data", 0, (0x0E, 0x0B, 0x0D, 0x09)),
    ],
)
def test_rtl_mix_on_every_input_bit(top, ports, key, first_row, wide, evaluated):
    """The circuits are XORs alone, so single bits decide them."""
    to_gates = ["techmap", "opt_clean"]  # eval takes a vector that feeds itself for a loop
    keyed = f"-set key_i 32'h{key:x}" if key else ""
    commands = [
        f"eval -set {ports}_i 32'h{1 << bit:x} {keyed} -show {ports}_o" for bit in range(32)
    ]
    text = evaluated(top, {"COLUMNS": 1, "WIDE_LUTS": wide}, [*to_gates, *commands])
    results = re.findall(rf"{ports}_o = (32'[01]{{32}}|\d+)\.", text)
    found = [int(value[3:], 2) if "'" in value else int(value) for value in results]
    columns = [
        bytes(multiply(first_row[(3 - bit // 8 - row) % 4], 1 << bit % 8) for row in range(4))
        for bit in range(32)
    ]
    assert found == [int.from_bytes(column) ^ key for column in columns]


@pytest.mark.parametrize(
    ("key", "block", "expected"),
    [
        (KEY_B, BLOCK_B, "3925841d02dc09fbdc118597196a0b32"),
        (bytes(range(16)), BLOCK_C, "69c4e0d86a7b0430d8cdb78070b4c55a"),
        (bytes(range(32)), BLOCK_C, "8ea2b7ca516745bfeafc49904b496089"),
    ],
    ids=["appendix B", "appendix C.1", "appendix C.3"],
)
def test_model_gives_the_examples_of_fips_197(key, block, expected):
    assert model.encrypt(key, block).hex() == expected


@pytest.mark.parametrize("key_bytes", [16, 32])
def test_model_agrees_with_openssl(key_bytes):
    rng = random.Random(0)
    for _ in range(20):
        key, block = rng.randbytes(key_bytes), rng.randbytes(16)
        cipher = Cipher(algorithms.AES(key), modes.ECB())
        assert model.encrypt(key, block) == cipher.encryptor().update(block)
        assert model.decrypt(key, block) == cipher.decryptor().update(block)


def test_six_rounds_give_the_state_of_fips_197_appendix_b():
    start_of_round_7 = bytes.fromhex("260e2e173d41b77de86472a9fdd28b25")
    assert model.encrypt(KEY_B, BLOCK_B, 6) == start_of_round_7
    assert model.decrypt(KEY_B, start_of_round_7, 6) == BLOCK_B


@pytest.mark.parametrize(
    ("key_bytes", "block_bytes", "rounds", "message"),
    [
        (24, 16, None, "16-byte or 32-byte key"),
        (16, 15, None, "a 16-byte block"),
        (16, 16, 0, "1 to 10 rounds"),
        (32, 16, 15, "1 to 14 rounds"),
    ],
)
def test_model_refuses_other_sizes(key_bytes, block_bytes, rounds, message):
    with pytest.raises(ValueError, match=message):
        model.encrypt(bytes(key_bytes), bytes(block_bytes), rounds)


@pytest.mark.parametrize(
    ("design", "stages"), [("aes256-pipe", 3), ("aes256-pipe+ROUND_STAGES=1", 1)]
)
def test_pipeline_cycles_follow_the_readme(timed, readme, design, stages):
    loaded, new = sorted(
        (t for t in timed(design).timings if t.size == 16), key=lambda t: t.new_key
    )
    assert loaded.latency == readme("aes", "latency", S=stages)
    assert new.latency == readme("aes", "latency with a new key", S=stages)
    assert loaded.interval == readme("aes", "between blocks")
