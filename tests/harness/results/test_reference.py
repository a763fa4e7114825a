"""The results that ship, and `run --like-reference`."""

from itertools import product

import pytest

from cipherbench.db.records import Route
from cipherbench.db.storage.reference import read_reference, write_reference
from cipherbench.flows.steps import tools
from cipherbench.harness.backends.open_flow import OpenFlow
from cipherbench.harness.config import Config
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.measuring.campaign import requests_of
from cipherbench.harness.results.reference import (
    outdated,
    reference_requests,
    renew,
    requests_like_reference,
)
from in_process import command
from made_up import ranking
from support import SMALL_ECP5, measure, new_runner


def our_results():
    return [result for result in read_reference() if not result.provenance.published]


def test_the_reference_has_every_design_and_nothing_else():
    designs = set(Catalogue().designs)
    compact = {name for name in designs if name.endswith(("-iter", "-round", "-serial", "-small"))}
    wanted = {*product(designs, ("ecp5", "xc7")), *product(compact, ("ice40", "ge"))}
    requested = {(r.design.name, r.target_name) for r in reference_requests(Catalogue())}
    assert {pair for pair in requested if pair[1] not in ("nangate45", "artix7-open")} == wanted
    assert {(r.design, r.target) for r in our_results()} <= requested


def test_only_slow_designs_and_the_large_ones_on_artix7_have_one_seed():
    seeds = {(r.design.name, r.target_name): r.seeds for r in reference_requests(Catalogue())}
    assert seeds["aradi-4d4u", "artix7-open"] == seeds["coarx-hc128", "ecp5"] == (1,)
    assert seeds["aradi-iter", "artix7-open"] == seeds["aradi-4d4u", "ecp5"] == (1, 2, 3)


def test_a_reference_result_has_figures_unless_it_is_too_much_for_ice40():
    for result in our_results():
        if result.target == "ice40" and result.status != "ok":
            assert result.reason.startswith(("does not fit", "no seed was routed"))
        else:
            seeds = [route.seed for route in result.routes if route.fmax_mhz]
            assert result.status == "ok", (result.design, result.target)
            assert bool(seeds) == (result.target not in ("xc7", "ge"))
            assert seeds == list(result.provenance.seeds or seeds)


def test_no_reference_result_is_stale_or_missing():
    requests = reference_requests(Catalogue())
    due = [f"{request}: {reason}" for request, reason in outdated(requests, Catalogue())]
    assert due == [], "run `make reference`"
    assert len(our_results()) == len(requests)


def test_the_front_page_s_rows_have_three_seeds():
    rows = ranking(read_reference()).rows
    assert {row.seeds for row in rows} == {3}


@pytest.fixture
def complete(catalogue, shared_workspace, tmp_path):
    """complete(**changes): a mixer's one-seed result, so changed, is renewed for three seeds."""
    settings = {"designs": ["mixer-plain"], "targets": ["small"], "target": {"small": SMALL_ECP5}}
    (first,) = measure(catalogue, shared_workspace, **settings).values()
    requests = requests_of(Config(**settings, seeds=3), catalogue)

    def renewed(**changes):
        write_reference(first.model_copy(update=changes), tmp_path)
        assert outdated(requests, catalogue, tmp_path)
        (result,) = renew(requests, new_runner(shared_workspace), tmp_path).results
        return result

    renewed.first = first
    return renewed


def test_seeds_added_later_give_what_one_run_gives(complete, catalogue, shared_workspace):
    # Under its usual name this result would be cached, and the tests below would be given it.
    target = {"targets": ["alike"], "target": {"alike": SMALL_ECP5}}
    (whole,) = measure(
        catalogue, shared_workspace, designs=["mixer-plain"], seeds=3, **target
    ).values()
    apart = {"created", "logs", "target"}
    assert complete().model_dump(exclude=apart) == whole.model_dump(exclude=apart)


def test_a_recorded_seed_is_kept_only_for_the_same_netlist(complete):
    first, marked = complete.first, (Route(seed=1, fmax_mhz=9999),)
    assert complete(routes=marked).routes[0] == marked[0]
    corrected = first.provenance.model_copy(update={"inputs": {"vectors": "other"}})
    renewed = complete(routes=marked, provenance=corrected)
    assert (renewed.routes[0], renewed.provenance.inputs) == (marked[0], first.provenance.inputs)
    assert complete(routes=marked, routing_digest="other").routes[0] == first.routes[0]


def test_a_design_is_given_the_routes_of_another_with_its_netlist(complete, tmp_path):
    marked = Route(seed=1, fmax_mhz=9999)
    twin = complete.first.facts.model_copy(update={"design": "twin"})
    assert complete(facts=twin, routes=(marked,)).routes[0] == marked
    assert {result.design for result in read_reference(tmp_path)} == {"twin", "mixer-plain"}


def test_a_recorded_clock_that_does_not_come_again_is_an_error(complete):
    routes = tuple(Route(seed=seed, fmax_mhz=mhz) for seed, mhz in [(1, 1), (2, 2)])
    result = complete(routes=routes)
    assert result.status == "failed"
    assert result.reason == "route: seed 2 did not give its recorded clock again"


def test_a_seed_that_ran_out_of_time_is_routed_again(complete):
    lost = (*complete.first.routes, Route(seed=2, fmax_mhz=None), Route(seed=3, fmax_mhz=None))
    provenance = complete.first.provenance.model_copy(update={"seeds": (1, 2, 3)})
    result = complete(routes=lost, provenance=provenance)
    assert [route.seed for route in result.routes if route.fmax_mhz] == [1, 2, 3]


def test_a_design_that_no_seed_routes_is_recorded_and_no_longer_due(
    catalogue, shared_workspace, tmp_path, monkeypatch
):
    async def cut_off(flow, recipe, seed):
        return None

    monkeypatch.setattr(OpenFlow, "clock", cut_off)
    requests = requests_of(Config(designs=["mixer-plain"], seeds=11), catalogue)
    runner = new_runner(shared_workspace)
    runner.time_limit = 600
    renew(requests, runner, tmp_path)
    (result,) = read_reference(tmp_path)
    assert (result.status, result.reason) == ("failed", "no seed was routed within 600 s")
    assert outdated(requests, catalogue, tmp_path) == []


def test_a_core_gets_the_targets_and_effort_of_the_reference(catalogue, monkeypatch):
    installed = tools._installed_version
    monkeypatch.setattr(
        tools, "_installed_version", lambda n: None if "ice40" in n else installed(n)
    )
    chosen = Config(designs=["toy-32", "toy-128"], targets=["nexus"], seeds=9, search={"budget": 4})
    said = []
    requests = requests_like_reference(chosen, catalogue, said.append)
    assert sorted((r.design.name, r.target_name, r.seeds) for r in requests) == [
        ("toy-128", "ecp5", (1, 2, 3)),
        ("toy-128", "xc7", ()),
        ("toy-32", "ecp5", (1, 2, 3)),
        ("toy-32", "ge", ()),
        ("toy-32", "xc7", ()),
    ]
    (warning,) = said
    assert warning.startswith("warning: the target ice40 is left out")
    (shipped,) = (r for r in read_reference() if (r.design, r.target) == ("llama-iter", "ecp5"))
    assert requests[0].provenance("default").effort == shipped.provenance.effort


@pytest.mark.parametrize(
    ("options", "status"),
    [(["--design", "toy-32"], 0), ([], 2), (["--design", "toy-32", "--seeds", "1"], 2)],
)
def test_like_reference_on_the_command_line(options, status, tmp_path):
    done = command("run", "--like-reference", "--dry-run", *options, workspace=tmp_path)
    assert (done.returncode, "route, seed 3" in done.stdout) == (status, status == 0)
