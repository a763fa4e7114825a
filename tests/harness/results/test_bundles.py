"""What a bundle brings says so, and changes nothing for what was measured."""

import json
import shutil

import pytest

from cipherbench.db.storage.bundle import read_bundle
from cipherbench.harness import workspace
from cipherbench.harness.frames import load_results
from support import ROOT

RELEASED = ROOT / "tests" / "released"
"""Written by the release 3a542ee: it measured mini on ge, and imported imported.json."""


def flatter(result):
    result["area"]["value"] = 7
    result |= {"custody": [False, False], "not_reproduced": False}


def shown(bench, *flags):
    return [(row["area"] == 7, row["origin"], row["not_reproduced"]) for row in bench.rows(*flags)]


@pytest.fixture
def edited(new_bench):
    theirs = new_bench("theirs").add()
    theirs.run()
    return theirs.bundle(change=flatter), theirs


def test_an_edited_bundle_is_marked_and_leaves_the_shipped_row(bench, edited, monkeypatch):
    bundle, theirs = edited
    monkeypatch.setattr(workspace, "read_reference", theirs.workspace.store.history)
    bench("import", bundle)
    assert shown(bench) == [(True, "imported", True)]
    assert shown(bench, "--with-reference") == [(False, "pinned", False)]
    beside = bench("rank", "--target", "ge", "--with-reference").stdout
    assert "Imported, not reproduced, and behind a measured result: mini." in beside
    for words in (["rank", "--target", "ge"], ["rank", "--all", "--format", "latex"]):
        assert "imported, not reproduced" in bench(*words).stdout
    assert "not reproduced" in bench("show", "mini").stdout
    assert json.loads(bench("show", "mini", "--json").stdout)["not_reproduced"]
    assert json.loads(bench.bundle().read_text())["results"][0]["not_reproduced"]
    assert json.loads(bench("import", bundle, "--show").stdout)["results"][0]["not_reproduced"]

    bench("remove", "--import", bundle.rename(bundle.with_name("renamed.json")))
    assert (bench.rows(), len(bench.workspace.store.history())) == ([], 1)
    bench("remove", "--import", bundle, "--purge")
    assert bench.workspace.store.history() == []


def test_a_newer_import_does_not_displace_a_measured_result(bench, new_bench):
    bench.add().run()
    theirs = new_bench("theirs").add()
    theirs.run()
    bench("import", theirs.bundle(change=flatter))
    assert shown(bench) == [(False, "pinned", False)]


def test_reproduce_puts_what_it_measured_in_place_of_the_bundles_word(bench, edited):
    bench.add()("import", edited[0])
    assert "stored 7" in bench("reproduce", "mini", "--target", "ge", status=1).stdout
    assert shown(bench) == [(False, "pinned", False)]


def test_the_releases_database_opens_whole_and_one_run_renews_it(bench):
    bench.workspace.cores.mkdir()
    shutil.copy(RELEASED / "mini.toml", bench.workspace.cores)
    store = bench.workspace.store
    shutil.copy(RELEASED / "results.db", store.path)
    before = store.history()
    assert [(r.design, r.custody.from_bundle) for r in before] == [
        ("llama-iter", True),
        ("mini", False),
    ]
    assert round(before[1].area.value) == 1721
    assert all(why.startswith("stale") for why in bench.standing().values())
    assert store.path.read_bytes() == (RELEASED / "results.db").read_bytes()

    bench.run()
    assert bench.standing()["mini", "ge"] is None
    assert store.history()[:2] == before
    bench("remove", "--import", RELEASED / "imported.json")
    assert list(bench.standing()) == [("mini", "ge")]
    assert list(load_results(bench.workspace.root).removed) == [True, False, False]


def test_the_releases_bundle_opens_whole_and_one_run_renews_it(bench):
    (written,) = json.loads((RELEASED / "bundle.json").read_text())["results"]
    (read,) = read_bundle(RELEASED / "bundle.json")
    assert read.model_dump(mode="json", exclude_unset=True) == written
    bench.add()("import", RELEASED / "bundle.json")
    assert bench.standing()["mini", "ge"].startswith("stale")
    bench.run()
    assert shown(bench) == [(False, "pinned", False)]
    assert bench.standing() == {("mini", "ge"): None}


def test_a_design_that_calls_itself_aes_gcm_is_no_baseline(bench):
    bench.add("--cipher", "AES-GCM").run()
    said = bench("rank", "--target", "ge", "--relative").stdout
    assert ("divided by" in said, "The figures are not relative" in said) == (False, True)
    assert [row["by_our_model"] for row in bench.rows()] == [False]


def test_two_algorithms_of_one_cipher_name_are_both_named(bench):
    bench.add().add("--cipher", "mini", name="other")
    for design in ("mini", "other"):
        bench.run(design=design)
    named = "The row of mini also stands for other (other)."
    assert named in bench("rank", "--target", "ge").stdout
    assert named in bench("rank", "--target", "ge", "--format", "json").stderr
