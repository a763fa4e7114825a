"""AES-GCM: the model against outside answers, and the README's cycle formula."""

import random
import re
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cipherbench.cores.aes_gcm import model


def test_model_gives_test_case_2_of_the_gcm_specification() -> None:
    assert model.encrypt(bytes(16), bytes(12), b"", bytes(16)) == bytes.fromhex(
        "0388DACE 60B6A392 F328C2B9 71B2FE78 AB6E47D4 2CEC13BD F53A67B2 1257BDDF"
    )


@pytest.mark.parametrize("seed", range(5))
def test_model_agrees_with_openssl(seed: int) -> None:
    rng = random.Random(seed)
    for _ in range(20):
        key, nonce = rng.randbytes(16), rng.randbytes(12)
        ad, plaintext = (rng.randbytes(rng.choice([0, 16, rng.randrange(100)])) for _ in range(2))
        ciphertext = AESGCM(key).encrypt(nonce, plaintext, ad)
        assert model.encrypt(key, nonce, ad, plaintext) == ciphertext
        assert model.decrypt(key, nonce, ad, ciphertext) == plaintext

        forged = bytearray(ciphertext)
        forged[rng.randrange(len(forged))] ^= 1 << rng.randrange(8)
        assert model.decrypt(key, nonce, ad, bytes(forged)) is None


def test_cycles_follow_the_readme(verified) -> None:
    readme = Path(model.__file__).with_name("README.md").read_text()
    formulas = dict(re.findall(r"^\| (.+) \| `(.+)` \|$", readme, re.MULTILINE))
    timings = verified("aes128-gcm-iter").timings
    assert timings
    for timing in timings:
        a = 0 if timing.content == "message" else timing.size // 16
        m = 0 if timing.content == "ad" else timing.size // 16
        expected = eval(formulas["m > 0" if m else "m = 0"], {"a": a, "m": m})
        expected += timing.new_key * int(formulas["more for a new key"])
        assert timing.cycles == expected, timing
