"""What every design must do."""

import pytest

from cipherbench.harness.catalogue import Catalogue
from cipherbench.harness.vectors.nist import read_known_answers
from support import TOY_CORES

OURS = Catalogue()
ALGORITHMS = {design.algorithm.name: design.algorithm for design in OURS.designs.values()}


def test_every_description_is_read():
    assert OURS.problems == []
    assert {"llama-iter", "aes128-gcm-iter", "aes-lbbb-round", "elmd-6-6-iter"} <= set(OURS.designs)


@pytest.mark.parametrize("name", sorted(Catalogue([TOY_CORES]).designs))
def test_rtl_passes_and_its_cycles_do_not_depend_on_key_or_data(verified, name):
    first, second = verified(name), verified(name, seed=1)
    assert first.passed["known answer"] > 0
    assert first.timings
    assert first.timings == second.timings


@pytest.mark.parametrize("name", sorted(ALGORITHMS))
def test_model_gives_the_known_answers_in_both_directions(name):
    algorithm = ALGORITHMS[name]
    model, kind = algorithm.model, algorithm.table.kind
    decrypts = any(d.table.decrypts for d in OURS.designs.values() if d.algorithm is algorithm)
    for record in read_known_answers(algorithm.vectors, kind):
        if kind == "hash":
            assert model.digest(record.message) == record.answer
            continue
        context = (record.key,) if kind == "block" else (record.key, record.nonce, record.ad)
        assert model.encrypt(*context, record.message) == record.answer
        if decrypts:
            assert model.decrypt(*context, record.answer) == record.message
        if kind == "aead":
            forged = record.answer[:-1] + bytes([record.answer[-1] ^ 1])
            assert model.decrypt(*context, forged) is None
