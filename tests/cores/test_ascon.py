"""Ascon: the model against the standard, and each value of ROUNDS against the README's formula."""

import re
from pathlib import Path

import pytest

from cipherbench.cores.ascon import model
from cipherbench.harness.verify import verify_designs
from support import new_runner

DESIGN = "ascon-aead128-iter"
SBOX = bytes.fromhex("040B1F141A1509021B0508121D03061C1E13070E000D1118100C0119160A0F17")


@pytest.fixture
def verdict_with(catalogue, shared_workspace):
    def verdict(rounds):
        design = catalogue.designs[DESIGN].with_parameters({"ROUNDS": rounds})
        return verify_designs([design], new_runner(shared_workspace))[0]

    return verdict


def test_model_sbox_is_the_standards_table():
    for column, expected in enumerate(SBOX):
        words = model.substitute([column >> 4 - i & 1 for i in range(5)])
        assert sum((word & 1) << 4 - i for i, word in enumerate(words)) == expected


def test_model_gives_the_check_value():
    key, nonce = bytes(range(0x00, 0x10)), bytes(range(0x10, 0x20))
    tag = bytes.fromhex("4F9C278211BEC9316BF68F46EE8B2EC6")
    assert model.encrypt(key, nonce, b"", b"") == tag
    assert model.decrypt(key, nonce, b"", tag) == b""
    assert model.decrypt(key, nonce, b"\0", tag) is None
    assert model.decrypt(key, nonce, b"", tag[:15]) is None


@pytest.mark.parametrize("rounds", [1, 2])
def test_rtl_passes_and_its_cycles_follow_the_readme(verdict_with, rounds):
    readme = Path(model.__file__).with_name("README.md").read_text()
    rows = re.findall(rf"^\| (?:{rounds}|any) \| ([a-z ]+) \| `(.+)` \|$", readme, re.MULTILINE)
    formulas = dict(rows)

    verdict = verdict_with(rounds)
    assert verdict.exit_status == 0, str(verdict)
    assert verdict.report.timings
    for timing in verdict.report.timings:
        a = 0 if timing.content == "message" else timing.size // 16 + 1
        m = 0 if timing.content == "ad" else timing.size // 16
        expected = eval(formulas[timing.operation], {"a": a, "m": m})
        expected += timing.new_key * int(formulas["more for a new key"])
        assert timing.cycles == expected, timing


def test_other_rounds_stop_elaboration(verdict_with):
    assert "ROUNDS must be 1 or 2" in str(verdict_with(4).error)
