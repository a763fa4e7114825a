"""In a ranking, an import or a namesake takes nothing from a design that is better known."""

import pytest

from cipherbench.db.figures.criteria import Criteria, parse_criteria
from cipherbench.db.figures.summary import summary_of
from cipherbench.db.ranking import rank, rank_all
from cipherbench.db.storage.archive import Archive
from cipherbench.db.storage.listing import ResultListing
from cipherbench.db.views.outcome import outcome
from made_up import imported, result


def ranking(*results, **criteria):
    return rank(Archive(given=results).candidates(lambda _: None), Criteria(**criteria))


def designs(table):
    return [row.design for row in table.rows]


def test_imports_have_no_vote_on_what_is_comparable():
    theirs = [imported(result(name, effort="theirs")) for name in "xyz"]
    table = ranking(result("mine"), *theirs)
    assert (designs(table), [name for name, _ in table.left_out]) == (["mine"], list("xyz"))
    assert designs(ranking(*theirs)) == list("xyz")


def test_an_import_does_not_hide_a_failure_or_a_design_of_its_cipher():
    failed = result("a", status="failed", reason="no")
    assert designs(ranking(failed, imported(result("a")))) == []
    better = imported(result("theirs", cipher="X", clocks=(999,)))
    assert designs(ranking(result("mine", cipher="X"), better)) == ["theirs", "mine"]


def test_an_import_changes_neither_the_criterion_nor_the_class_of_a_ranking():
    both = [result("mine", clocks=()), imported(result("theirs"))]
    assert parse_criteria({}, ResultListing(map(summary_of, both)).routed).by == "logic"
    assert "line" in designs(ranking(result("line", interface="full-block"), both[1]))


@pytest.mark.parametrize(
    "pretender",
    [
        result("fake", cipher="AES-GCM", luts=5, our_model=False),
        imported(result("fake", cipher="AES-GCM", luts=5)),
    ],
)
def test_only_a_verified_aes_gcm_is_the_baseline(pretender):
    table = ranking(result("gcm", cipher="AES-GCM"), pretender, relative=True)
    assert (designs(table), table.baseline.design) == (["fake", "gcm"], "gcm")
    own = result("own", luts=6, our_model=False)
    assert ranking(own, result("ours"), pretender).baseline.design == "ours"
    assert ranking(pretender).baseline is None
    assert ranking(pretender, baseline="fake").baseline.design == "fake"


def test_the_algorithms_behind_a_ciphers_row_are_named():
    made = [("a1", "a", 1), ("a2", "a", 2), ("b1", "b", 3), ("b2", "b", 4), ("c1", "c", 5)]
    results = [result(d, algorithm=name, cipher="X", luts=100 * n) for d, name, n in made]
    assert outcome(ranking(*results)) == ["The row of a1 also stands for b (b1) and c (c1)."]
    assert outcome(ranking(*results, each=True)) == []


def test_all_ranks_an_area_only_target_by_logic_unless_told_otherwise():
    results = [result(name, target="ge", clocks=(), luts=n) for name, n in (("a", 9), ("b", 1))]
    candidates = Archive(given=[result("a"), *results]).candidates(lambda _: None)

    def places(**criteria):
        return [(r.design, r.rank) for r in rank_all(candidates, Criteria(**criteria))][1:]

    assert places() == [("b", 1), ("a", 2)]
    assert places(by="throughput") == [("a", None), ("b", None)]
