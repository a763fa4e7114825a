"""AES-LBBB: the model against the worked examples, and the README's cycle formulas."""

import pytest

from cipherbench.cores.aes_lbbb import model

KEY = bytes(range(0x00, 0x10))
NONCE = bytes(range(0x10, 0x20))


def test_linear_maps() -> None:
    block = bytes(range(0xF0, 0x100))
    assert model.theta(block) == bytes.fromhex("F1F2F3F4F5F6F7F8F9FAFBFCFDFE85D0")
    assert model.eta(block) == bytes.fromhex("03F2F3F4F5F6F7F8F9FAFBFCFDFEFFF0")


@pytest.mark.parametrize(
    ("ad", "plaintext", "expected"),
    [
        pytest.param(b"", b"", "4C65C5C561CC97B5FFD6B093F4682085", id="empty"),
        pytest.param(
            bytes(range(0x20, 0x41)),
            bytes(range(0x50, 0x61)),
            "64E2CD575165921658CE26E8D2E1D8C311 99BB56069937D156A264E41A4F8022AE",
            id="two pieces of each",
        ),
    ],
)
def test_worked_examples(ad: bytes, plaintext: bytes, expected: str) -> None:
    ciphertext = bytes.fromhex(expected)
    assert model.encrypt(KEY, NONCE, ad, plaintext) == ciphertext
    assert model.decrypt(KEY, NONCE, ad, ciphertext) == plaintext
    assert model.decrypt(KEY, NONCE, ad + b"\0", ciphertext) is None
    assert model.decrypt(KEY, NONCE, ad, ciphertext[:15]) is None


@pytest.mark.parametrize("name", ["aes-lbbb-round", "aes-lbbb-serial"])
def test_cycles_follow_the_readme(timed, readme, sizes_of, name):
    def pieces_and_etas(length, piece_bytes):
        whole, rest = divmod(length, piece_bytes)
        return (whole + 1, 1) if rest else (whole, 2 if whole else 0)

    for timing in timed(name).timings:
        (a, ad_etas), (m, message_etas) = map(pieces_and_etas, sizes_of(timing, 1), (32, 16))
        expected = readme("aes_lbbb", name, a=a, m=m, e=ad_etas + message_etas)
        expected += timing.new_key * readme("aes_lbbb", name, cell=-1)
        assert timing.cycles == expected, timing
