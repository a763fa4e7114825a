"""The dedicated ARX cores: what the common suite does not reach, and the READMEs' formulas."""

import random
import re
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from cipherbench.cores.chacha20_poly1305 import model as chacha20_poly1305
from cipherbench.cores.hc128 import model as hc128
from cipherbench.cores.skein512 import model as skein512
from cipherbench.flows.simulator import Stall
from cipherbench.harness.vectors.nist import read_known_answers
from cipherbench.harness.verification import cases, timing
from cipherbench.harness.verification.operations import Case
from cipherbench.harness.verify import verify_designs
from support import new_runner

NEAR_CARRY = 2**32 - 4


@pytest.fixture
def verify(catalogue, shared_workspace):
    def verdict(name, only=None):
        (result,) = verify_designs(catalogue.select([name]), new_runner(shared_workspace), only)
        return result

    return verdict


@pytest.fixture
def passes(verify, monkeypatch):
    """The report on a design that is timed at other sizes, and given other cases."""

    def report(name, sizes, make_cases=lambda make: []):
        monkeypatch.setattr(timing, "SIZES", sizes)
        monkeypatch.setattr(cases, "generated_cases", lambda make, _: make_cases(make))
        verdict = verify(name)
        assert verdict.exit_status == 0, str(verdict)
        assert set(sizes) <= {t.size for t in verdict.report.timings}
        return verdict.report

    return report


@pytest.fixture
def readme(catalogue):
    """readme(design, case, **values): the cycles that the design's README gives for a case."""

    def cycles(name, case, **values):
        text = catalogue.designs[name].file.with_name("README.md").read_text()
        return eval(dict(re.findall(r"^\| (.+) \| `(.+)` \|$", text, re.MULTILINE))[case], values)

    return cycles


def pieces(size, piece):
    return -(-size // piece)


@pytest.mark.parametrize("cipher", ["chacha20", "salsa20"])
def test_block_counter_carries_out_of_its_low_word(cipher, catalogue, verify):
    algorithm = catalogue.designs[f"{cipher}-iter"].algorithm
    file = algorithm.folder / f"{cipher}-carry.txt"
    for record in read_known_answers(file, "stream"):
        assert NEAR_CARRY + pieces(len(record.message), 64) > 2**32
        answer = algorithm.model.encrypt(record.key, record.nonce, b"", record.message, NEAR_CARRY)
        assert answer == record.answer

    # A parameter's value is a signed 32-bit number.
    verdict = verify(f"{cipher}-iter+FIRST_COUNTER={NEAR_CARRY - 2**32}", file)
    assert verdict.exit_status == 0, str(verdict)
    assert verdict.report.passed["known answer"] == 2


def test_first_counter_must_be_a_multiple_of_four(verify):
    assert "FIRST_COUNTER must be a multiple of 4" in str(verify("chacha20-iter+FIRST_COUNTER=1"))


@pytest.mark.parametrize("name", ["chacha20-iter", "salsa20-iter"])
def test_chacha20_and_salsa20_cycles_follow_the_readme(name, passes, readme):
    for t in passes(name, (1, 64, 65, 300)).timings:
        expected = readme(name, "a message", w=pieces(t.size, 4), b=pieces(t.size, 64))
        assert t.cycles == expected + t.new_key * readme(name, "more for a new key"), t


def test_poly1305_model_gives_the_example_of_rfc_8439():
    key = bytes.fromhex("85d6be7857556d337f4452fe42d506a80103808afb0db2fd4abff6af4149f51b")
    tag = chacha20_poly1305.poly1305(key, b"Cryptographic Forum Research Group")
    assert tag.hex() == "a8061dc1305136c6c22b8baf0c0127a9"


def test_chacha20_poly1305_model_agrees_with_openssl():
    rng = random.Random(0)
    for _ in range(50):
        key, nonce = rng.randbytes(32), rng.randbytes(12)
        ad, plaintext = (rng.randbytes(rng.choice([0, 64, rng.randrange(200)])) for _ in range(2))
        ciphertext = ChaCha20Poly1305(key).encrypt(nonce, plaintext, ad)
        assert chacha20_poly1305.encrypt(key, nonce, ad, plaintext) == ciphertext
        assert chacha20_poly1305.decrypt(key, nonce, ad, ciphertext) == plaintext


def test_chacha20_poly1305_cycles_follow_the_readme(verified, readme):
    name = "chacha20-poly1305-iter"
    timings = verified(name).timings
    assert timings
    for t in timings:
        a = 0 if t.content == "message" else t.size // 16
        m = 0 if t.content == "ad" else t.size // 16
        expected = readme(name, "a > 0" if a else "a = 0, m > 0", a=a, m=m)
        assert t.cycles == expected + t.new_key * readme(name, "more for a new key"), t


def test_hc128_cycles_follow_the_readme_over_four_passes(passes, readme):
    name = "hc128-iter"
    for t in passes(name, (4, 2048, 2049, 4096, 6400)).timings:
        set_up = readme(name, "set-up, and framing")
        set_up += t.new_key * readme(name, "more for a new key")
        assert t.cycles == set_up + readme(name, "the message", w=pieces(t.size, 4)), t
        assert t.first_output == set_up - 1, t


def test_hc128_long_rate_leaves_out_the_set_up(verified):
    assert {rate.bits_per_cycle for rate in verified("hc128-iter").rates} == {32 * 512 / 533}


def test_hc128_stalls_and_ends_around_a_change_of_table(passes):
    """The common suite stalls only short messages, which never leave the first pass."""
    stalls = [Stall(50, 3), Stall(8, 80), Stall(90, 4)]

    def make_cases(make):
        for stream in ("pdi", "do"):
            for number, stall in enumerate(stalls * 2):
                long = replace(make.fresh(0, 6400), data_segment=2048 if number % 2 else None)
                yield Case(f"stall-{stream}-{number}", "stall", (long,), {stream: stall})
        for words in range(496, 516):
            first = make.fresh(0, 4 * words)
            yield Case(f"end-{words}", "random", (first, make.fresh(0, 64, first.key)))

    report = passes("hc128-iter", (4,), make_cases)
    assert (report.passed["stall"], report.passed["random"]) == (12, 20)


def test_hc128_known_answers_reach_the_second_pass_of_both_tables(catalogue):
    records = read_known_answers(catalogue.designs["hc128-iter"].algorithm.vectors, "stream")
    assert max(len(record.message) for record in records) > 3 * 4 * hc128.TABLE_WORDS


@pytest.mark.parametrize(
    ("name", "sizes"), [("blake512-iter", (1, 111, 112, 128, 240)), ("skein512-iter", (1, 64, 65))]
)
def test_hash_cycles_follow_the_readme(name, sizes, passes, readme):
    for t in passes(name, sizes).timings:
        assert t.cycles == readme(name, "a message", n=t.size), t


def test_skein512_model_derives_the_published_initial_value():
    assert (skein512.INITIAL[0], skein512.INITIAL[7]) == (0x4903ADFF749C51CE, 0xAE18A40B660FCC33)
