"""ARADI's model against the paper, and its README's cycle counts against simulation."""

from random import Random

import pytest

from cipherbench.cores.aradi import model
from cipherbench.harness.verification.operations import Case, Operations

# Figure 3.4 of the paper.
PAPER_KEY = bytes(reversed(range(32)))
PAPER_CIPHERTEXT = bytes.fromhex("3f09abf4 00e3bd74 03260def b7c53912")
PAPER_ROUND_KEYS = """
    03020100 07060504 0b0a0908 0f0e0d0c
    31323734 2b2c2d2a 89829f94 eaddccfb
    19181312 49484342 bfb2b5b8 efe2e5e8
    93d8dd96 49bbf102 12918d0e 2caf0292
    7c795e5b 6e0a4a2f 708952ab 0fb51eb7
    73be37f3 b12de15c 6d10261a 63fa1fb1
    30e1a565 56518eba 38a4dc70 43b62b6b
    6ff94bf4 a1525d49 960d690a f40ac5e6
    652b43fa 7ea0caa1 8356eca6 eed8d0ca
    1e8816b8 eaf40402 bf1911db d2ed83c3
    2aed0767 d7e42972 0ddcac43 e0ce34bd
    e587db6f d93a728e e7a79043 54e47c4c
    5deafddf 1235c451 b9420597 1bc4fb83
    f95881fc a9cbae8e 266a00c2 64230546
    cc0fab2e 5b7aad77 32495539 b022810a
    71c5c046 8ab9aa02 d8fb0856 b7dfa119
    a443053b 69322a8e e8abfb4f 41cf0ca8
"""


def test_model_gives_the_papers_round_keys():
    lines = PAPER_ROUND_KEYS.strip().splitlines()
    printed = [tuple(int(word, 16) for word in line.split()) for line in lines]
    assert model.round_keys(PAPER_KEY) == printed


def test_model_gives_the_papers_vector_in_both_directions():
    assert model.encrypt(PAPER_KEY, bytes(16)) == PAPER_CIPHERTEXT
    assert model.decrypt(PAPER_KEY, PAPER_CIPHERTEXT) == bytes(16)


@pytest.mark.parametrize("function", [model.encrypt, model.decrypt])
def test_model_refuses_wrong_lengths(function):
    with pytest.raises(ValueError, match="key has 32 bytes, not 16"):
        function(bytes(16), bytes(16))
    with pytest.raises(ValueError, match="block has 16 bytes, not 15"):
        function(bytes(32), bytes(15))


@pytest.mark.parametrize(
    ("design", "top", "operation", "unroll"),
    [
        ("aradi-16d1u", "aradi_pipeline", "encrypt", 1),
        ("aradi-8d2u", "aradi_pipeline", "encrypt", 2),
        ("aradi-4d4u", "aradi_pipeline", "encrypt", 4),
        ("aradi-2d8u", "aradi_pipeline", "encrypt", 8),
        ("aradi-2d8u+UNROLL=16", "aradi_pipeline", "encrypt", 16),
        ("aradi-2d8u+SKID=1", "aradi_pipeline", "encrypt", 8),
        ("aradi-iter", "aradi_iter", "encrypt", None),
        ("aradi-iter", "aradi_iter", "decrypt", None),
    ],
)
def test_cycles_follow_the_readme(timed, readme, design, top, operation, unroll):
    one_block = [t for t in timed(design).timings if (t.operation, t.size) == (operation, 16)]
    loaded, new = sorted(one_block, key=lambda timing: timing.new_key)
    stated = [readme("aradi", top, operation, cell=cell, UNROLL=unroll) for cell in (-3, -2, -1)]
    assert [loaded.latency, new.latency, loaded.interval] == stated


@pytest.mark.parametrize(
    ("name", "wait"), [("aradi-16d1u", 2), ("aradi-4d4u", 2), ("aradi-iter", 1)]
)
def test_a_new_key_waits_for_the_blocks_in_flight(catalogue, run_cases, name, wait):
    make = Operations(catalogue.designs[name], Random(0))
    (seen,) = run_cases(name, [Case("two-keys", "timing", (make.fresh(0, 48), make.fresh(0, 16)))])
    second_key, third_result = seen.trace.transfers["key"][1], seen.trace.transfers["out"][2]
    assert second_key.shown < third_result.shown
    assert second_key.moved == third_result.moved + wait
