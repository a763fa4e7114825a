"""No recipe that suits our cores is forced on a design, and a result shows its tuning."""

from dataclasses import replace

import pytest

from cipherbench.db.figures.criteria import Criteria
from cipherbench.db.ranking import rank
from cipherbench.db.storage.archive import Archive
from cipherbench.harness.backends.critical_path import place_of
from cipherbench.harness.config import Config
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.errors import InputError
from cipherbench.harness.measuring.campaign import requests_of, run_campaign
from cipherbench.harness.results.reference import reference_requests, requests_like_reference
from support import SMALL_ECP5, copy_toys, edit, measure, new_runner

SMALL = {"targets": ["small"], "target": {"small": SMALL_ECP5}}


def naming(folder, line):
    """The toys, with that line in the description of mixer-plain."""
    heading = "[designs.mixer-plain]\n"
    edit(copy_toys(folder) / "mixer" / "designs.toml", heading, f"{heading}{line}\n")
    return Catalogue([folder])


def test_own_recipe_a_try_of_wide_luts_and_a_plain_run_share_a_ranking(shared_workspace, tmp_path):
    catalogue = naming(tmp_path / "toys", 'recipes.ecp5 = "wide-luts"')
    own, plain = (
        measure(catalogue, shared_workspace, designs=[name], **SMALL)[name]
        for name in ("mixer-plain", "mixer-deep")
    )
    assert (own.provenance.recipe, plain.provenance.recipe) == ("wide-luts", "default")
    assert ["-nowidelut" in str(r.provenance.synthesis) for r in (own, plain)] == [False, True]

    (request,) = requests_of(Config(designs=["mixer-deep"], seeds=1, **SMALL), catalogue)
    trying = [replace(request, tries_wide_luts=True)]
    (tried,) = run_campaign(trying, new_runner(shared_workspace), lambda _: None).results
    routed = {a.recipe: a.fmax_mhz / a.area for a in tried.attempts if a.seed}
    assert set(routed) == {"default", "wide-luts"}
    assert routed[tried.provenance.recipe] == max(routed.values())
    for other in (plain, tried):
        candidates = Archive(given=[own, other]).candidates(lambda _: None)
        assert len(rank(candidates, Criteria(target="small", kind="block", each=True)).rows) == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [('recipes.ecp5 = "wide"', "recipe of ecp5 matches 'wide'"), ('recipes.e5 = "flat"', "'e5'")],
)
def test_an_unknown_recipe_is_named(tmp_path, line, message):
    (request,) = requests_of(Config(designs=["mixer-plain"]), naming(tmp_path / "toys", line))
    with pytest.raises(InputError, match=message):
        _ = request.recipes


def test_guests_and_compact_designs_try_wide_luts_at_the_effort_of_a_plain_run(catalogue):
    config = Config(designs=["toy-128"])
    like = {r.target_name: r for r in requests_like_reference(config, catalogue, print)}
    assert {name: list(request.recipes) for name, request in like.items()} == {
        "ecp5": ["default", "wide-luts"],
        "xc7": ["default", "no-wide-luts"],
    }
    shipped = {r.design.name: r for r in reference_requests(Catalogue()) if r.target_name == "ecp5"}
    assert [len(shipped[name].recipes) for name in ("llama-iter", "llama-4d4u")] == [2, 1]
    requests = (*requests_of(config, catalogue), like["ecp5"], shipped["llama-iter"])
    assert len({request.provenance("default").effort for request in requests}) == 1


def test_a_carry_chain_is_one_level(catalogue, shared_workspace):
    results = measure(catalogue, shared_workspace, designs=["mixer-deep", "toy-8"], **SMALL)
    adders, toy = results["mixer-deep"].critical_path, results["toy-8"].critical_path
    # Six adders follow one another, and the key's XOR may be a LUT of its own.
    assert adders.levels in (6, 7)
    assert len(adders.hops) > 2 * adders.levels
    assert adders.place == "cipher"
    assert toy.place in ("API", "cipher")


@pytest.mark.parametrize(
    ("cells", "place"), [("aab", "API"), ("ab", "API"), ("abb", "cipher"), ("x", None)]
)
def test_a_path_lies_where_most_of_its_cells_do(cells, place):
    assert place_of(cells, {"a": True, "b": False}) == place
    assert place_of(cells, {"a": False, "b": False}) is None
