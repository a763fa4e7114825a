"""LLAMA: the model against the paper, and the README's claims against simulation."""

from dataclasses import replace
from functools import partial
from random import Random

import pytest

from cipherbench.cores.llama import model
from cipherbench.harness.verification.operations import Case, Operations

# Figure 4.3 of the paper.
KEY = bytes(reversed(range(32)))
IV = bytes.fromhex("ff112233 44556677 8899aabb")
PLAINTEXT = bytes.fromhex(
    "ffeeddcc bbaa9988 77665544 33221100 00000001 00000002 00000003 00000004"
    "20212223 24252627 28292a2b 2c2d2e2f 30313233 34353637 38393a3b 3c3d3e3f"
)
CIPHERTEXT = bytes.fromhex(
    "a3af1b2b 9d36b762 633f4655 63409c45 7b53af19 e5414dff ed372602 4926ecb3"
    "7a0eee4b f6be9517 eaf367fb ed6adfe7 49eab116 9059051a 22929cc3 61251a70"
)
HASH_KEYS = [
    "3f09abf4 00e3bd74 27bfa00d 83349615",
    "4cc1c23c 04a204a4 5c858e64 45d745af",
    "66e19501 b781a2be d7000bb1 b3690d84",
    "8b633523 d66cc10a 92d7052d a5e13d30",
    "febd86a9 60e03ce7 ad670931 a473a30e",
]
TERMS = [
    "5f738171 9d076e37 be083b74 c278b45b",
    "b0a447f1 3d22df38 3ccc8bf7 b0c4d01b",
    "1d818f0d daa97bf5 2bd48cfb ab21af2e",
    "f71cb2d2 af42d9eb cab6fe32 9a7a29cf",
    "c91596a7 66de65fd 35759a39 e680cf7e",
]
TAG = bytes.fromhex("cc5f6df8 b31076ec 56d35873 a5672ddf")


def test_model_gives_the_papers_intermediate_values() -> None:
    assert [model.hash_key(KEY, i).hex(" ", 4) for i in range(5)] == HASH_KEYS
    assert model.ctr(KEY, IV, PLAINTEXT) == CIPHERTEXT
    assert [term.hex(" ", 4) for term in model.lmac_terms(KEY, IV, CIPHERTEXT)] == TERMS
    assert model.encrypt(KEY, IV, b"", PLAINTEXT) == CIPHERTEXT + TAG
    assert model.decrypt(KEY, IV, b"", CIPHERTEXT + TAG) == PLAINTEXT


@pytest.mark.parametrize("index", [0, 63, 64, 79])
def test_model_rejects_an_altered_message(index: int) -> None:
    altered = bytearray(CIPHERTEXT + TAG)
    altered[index] ^= 1
    assert model.decrypt(KEY, IV, b"", bytes(altered)) is None


@pytest.mark.parametrize(
    ("iv", "ad", "size", "reason"),
    [
        (bytes(12), b"", 64, "must not be zero"),
        (IV + b"\1", b"", 64, "12 bytes, not 13"),
        (IV, b"\0", 64, "no associated data"),
        (IV, b"", 33, "whole 16-byte blocks, not 33 bytes"),
        (IV, b"", 16, "2 to 4294967294 blocks, not 1"),
        (IV, b"", 0, "2 to 4294967294 blocks, not 0"),
    ],
)
def test_model_refuses_input_beyond_the_limits(iv, ad, size, reason) -> None:
    with pytest.raises(ValueError, match=reason):
        model.encrypt(KEY, iv, ad, bytes(size))
    with pytest.raises(ValueError, match=reason):
        model.decrypt(KEY, iv, ad, bytes(size + 16))


def check_formulas(report, cycles, figures):
    """`figures` gives the field of a Timing that each row of the README predicts."""
    loaded = {(t.operation, t.size): t for t in report.timings if not t.new_key}
    assert {operation for operation, _ in loaded} == {"encrypt", "decrypt"}
    for timing in report.timings:
        blocks = timing.size // 16
        if timing.new_key:
            more = timing.cycles - loaded[timing.operation, timing.size].cycles
            assert more == cycles("more for a new key", L=blocks), timing
            continue
        for figure, field in figures.items():
            assert getattr(timing, field) == cycles(figure, L=blocks), (figure, timing)


@pytest.mark.parametrize(
    ("design", "core", "depth", "max_l"),
    [
        ("llama-iter", "iter", 0, 0),
        ("llama-4d4u", "one pipeline", 4, 96),
        ("llama-4d4u-l4", "one pipeline", 4, 4),
        ("llama-4d4u-x2", "two pipelines", 4, 96),
        ("llama-8d2u-x2", "two pipelines", 8, 96),
        ("llama-16d1u-x2", "two pipelines", 16, 96),
    ],
)
def test_api_cycles_follow_the_readme(timed, readme, design, core, depth, max_l) -> None:
    cycles = partial(readme, "llama", core, D=depth, MAX_L=max_l)
    check_formulas(timed(design), cycles, {"message": "cycles"})


@pytest.mark.parametrize(
    ("design", "core", "depth"),
    [
        ("llama-4d4u-line", "line, one pipeline", 4),
        ("llama-4d4u-x2-line", "line, two pipelines", 4),
        # Lines longer and shorter than the pipeline.
        ("llama-4d4u-line+L=11", "line, one pipeline", 4),
        ("llama-4d4u-x2-line+L=2", "line, two pipelines", 4),
    ],
)
def test_line_cycles_follow_the_readme(timed, readme, design, core, depth) -> None:
    figures = {"between lines": "interval", "latency": "latency", "last block taken to tag": "tail"}
    check_formulas(timed(design), partial(readme, "llama", core, D=depth), figures)


@pytest.fixture
def bench(catalogue, run_cases):
    """bench(name): a maker of operations, and a function that runs some and gives their data."""

    def build(name):
        design = catalogue.designs[name]

        def run(*operations):
            ((placed, outputs, _),) = run_cases(name, [Case("custom", "refusal", operations)])
            return [
                b"".join(
                    word.value.to_bytes(design.table.width // 8)
                    for wanted, word in zip(exchange.outputs, words, strict=True)
                    if wanted.role == "data"
                )
                for (exchange, _), words in zip(placed, outputs, strict=True)
            ]

        return Operations(design, Random(0)), run

    return build


API_DESIGNS = ["llama-iter", "llama-4d4u-l4", "llama-8d2u-x2"]


@pytest.mark.parametrize("design", API_DESIGNS)
def test_only_success_sets_the_keys_length(bench, design) -> None:
    make, run = bench(design)
    short = make.fresh(0, 32)
    genuine = make.fresh(0, 48, short.key).reversed()
    run(
        replace(short.reversed(), tag=bytes(16), outcome="forged"),
        replace(short, new_key=False, ad=b"\1", outcome="refused"),
        genuine,
        replace(short, new_key=False, outcome="refused"),
        short,  # loading the key again forgets the length
    )


@pytest.mark.parametrize("design", API_DESIGNS)
def test_a_refused_message_is_withheld(bench, design) -> None:
    make, run = bench(design)
    good = make.fresh(0, 32)
    refused = replace(good, new_key=False, outcome="refused")
    _, *hidden, longer = run(
        good,
        replace(refused, ad=b"\1"),
        replace(refused, nonce=bytes(12)),
        replace(refused, data=good.data[:-1], result=good.result[:-1]),
        replace(make.fresh(0, 64, good.key), outcome="refused"),
    )
    assert hidden == [bytes(32)] * 3
    assert longer[32:] == bytes(32)


@pytest.mark.parametrize("design", ["llama-4d4u-line", "llama-4d4u-x2-line"])
def test_a_refused_line_is_withheld_between_good_ones(bench, design) -> None:
    make, run = bench(design)
    good = make.fresh(0, 64)
    refused = replace(good, new_key=False, nonce=bytes(12), outcome="refused")
    outputs = run(good, refused, refused.reversed(), good.reusing_key())
    assert outputs == [good.result, bytes(64), bytes(64), good.result]
