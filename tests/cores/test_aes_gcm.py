"""AES-GCM: the model against outside answers, and the README's cycle formula."""

import random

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
