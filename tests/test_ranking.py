import re

import pytest

from cipherbench.db.columns import notes
from cipherbench.db.ranking import rank, rank_all
from cipherbench.db.rows import Criteria
from cipherbench.harness.cli.tables import print_run
from made_up import result


def fresh(_):
    return None


def ranking(results, stale=fresh, **criteria):
    return rank(results, Criteria(**criteria), stale)


def order(results, **criteria):
    return [row.design for row in ranking(results, **criteria).rows]


def test_figures_follow_from_the_median_clock():
    (row,) = ranking([result("a", luts=2000, clocks=(90, 130, 100), rate=12.8)]).rows
    assert (row.fmax_mhz, row.fmax_min_mhz, row.fmax_max_mhz, row.seeds) == (100, 90, 130, 3)
    assert (row.throughput_mbps, row.tpa) == (1280, 0.64)
    assert (row.latency_cycles, row.latency_ns) == (126, 1260)


def test_a_size_uses_its_own_cycles():
    (row,) = ranking([result("a", cycles_64=256)], size="64").rows
    assert (row.bits_per_cycle, row.throughput_mbps) == (2, 200)


@pytest.mark.parametrize(
    ("by", "expected"),
    [("tpa", "bac"), ("throughput", "cba"), ("area", "abc"), ("latency", "cab")],
)
def test_each_metric_has_its_direction(by, expected):
    results = [
        result("a", luts=1000, rate=8, cycles_64=100),
        result("b", luts=2000, rate=32, cycles_64=200),
        result("c", luts=9000, rate=64, cycles_64=50),
    ]
    assert "".join(order(results, by=by)) == expected


def test_a_cipher_is_ranked_by_its_best_design():
    results = [result("big", cipher="X", luts=9000, rate=16), result("small", cipher="X")]
    assert order(results) == ["small"]
    assert order(results, by="throughput") == ["big"]
    assert order(results, each=True) == ["small", "big"]
    assert order(results, designs=["b*"]) == ["big"]


def test_near_ties_mark_neighbours_only():
    clocks = {"a": (99, 104, 106), "b": (95, 100, 101), "c": (80, 90, 94), "d": (70, 71, 120)}
    table = ranking([result(name, clocks=seeds) for name, seeds in clocks.items()])
    assert [(r.design, r.near_previous) for r in table.rows] == [
        ("a", False),
        ("b", True),
        ("c", False),
        ("d", True),
    ]
    assert "noise was not measured" not in " ".join(notes(table.rows))


def test_few_seeds_claim_no_tie():
    table = ranking([result("a"), result("b")])
    assert not any(row.near_previous for row in table.rows)
    assert "With fewer than three seeds, noise was not measured." in notes(table.rows)


def test_what_is_left_out_says_why():
    results = [
        result("good"),
        result("broken"),
        result("broken", status="failed", reason="a wrong tag"),
        result("old"),
        result("searched", effort="more"),
        result("short", rate=None),
        result("line", interface="full-block"),
        result("ram", needs=("bram",)),
    ]
    table = ranking(results, lambda r: "the logic" if r.design == "old" else None)
    assert [row.design for row in table.rows] == ["good"]
    assert {design: reason.split(":")[0] for design, reason in table.left_out} == {
        "broken": "failed",
        "old": "stale",
        "searched": "not comparable",
        "short": "size or operation not accepted",
        "line": "full-block interface",
        "ram": "uses block RAM or DSP, which its area leaves out",
    }


def test_what_is_left_out_can_be_asked_for():
    results = [result("a"), result("line", interface="full-block"), result("ram", needs=("bram",))]
    mixed = ranking(results, full_block=True)
    assert [(row.design, row.steady_state) for row in mixed.rows] == [("a", False), ("line", True)]
    assert any("Steady-state" in note for note in notes(mixed.rows))
    assert order(results, hard_blocks=True) == order(results, by="throughput") == ["a", "ram"]


def test_restricted_designs_are_marked_and_can_be_hidden():
    results = [result("a"), result("b", restricted=True, limits=("no AD",))]
    assert "b is restricted: no AD." in notes(ranking(results).rows)
    assert order(results, restricted=False) == ["a"]


def test_a_search_on_one_design_does_not_displace_its_comparable_result():
    results = [result("a"), result("b"), result("a", effort="more", luts=10)]
    assert [row.area for row in ranking(results).rows] == [1000, 1000]
    results.append(result("b", effort="more", luts=20))
    assert [row.area for row in ranking(results).rows] == [10, 20]


def test_a_newer_result_of_other_logic_does_not_hide_a_fresh_one():
    results = [result("a"), result("a", luts=5, logic_digest="theirs")]
    table = ranking(results, lambda r: "logic" if r.provenance.logic_digest == "theirs" else None)
    assert [row.area for row in table.rows] == [1000]


def test_a_run_ranks_block_ram_designs_apart(capsys):
    print_run([result("a"), result("ram", luts=5, needs=("bram",))])
    assert re.findall(r"^(\d)  (\w+)", capsys.readouterr().out, re.MULTILINE) == [
        ("1", "a"),
        ("1", "ram"),
    ]


def test_missing_is_not_zero():
    results = [result("a", target="xc7", clocks=())]
    assert order(results, target="xc7") == []
    (row,) = ranking(results, target="xc7", by="area").rows
    assert (row.fmax_mhz, row.throughput_mbps, row.tpa, row.latency_ns) == (None,) * 4
    assert (row.bits_per_cycle, row.seeds) == (8, 0)


def test_all_lists_every_verified_result_and_ranks_only_likes():
    results = [
        result("a", cipher="X"),
        result("b", cipher="X", luts=2000),
        result("a", target="xc7", clocks=()),
        result("line", interface="full-block"),
        result("broken", status="failed", reason="no"),
    ]
    rows = rank_all(results, Criteria(), fresh)
    assert [(row.design, row.target, row.rank) for row in rows] == [
        ("a", "ecp5", 1),
        ("b", "ecp5", 2),
        ("line", "ecp5", 1),
        ("a", "xc7", None),
    ]
