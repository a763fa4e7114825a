import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from cipherbench.db.errors import StoreError
from cipherbench.db.figures.summary import read_summary
from cipherbench.db.storage.archive import Archive
from cipherbench.db.storage.bundle import read_bundle, write_bundle
from cipherbench.db.storage.reference import read_reference, write_reference
from cipherbench.db.storage.schema import MIGRATIONS, migrate
from cipherbench.db.storage.store import Store
from cipherbench.harness.frames import load_results
from made_up import field, imported, result
from support import ROOT


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "a b?#.db")


def sql(store, statement):
    with closing(sqlite3.connect(store.path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def test_history_is_kept_and_repeats_are_not(store):
    added = [store.add(result("a", luts=luts)) for luts in (1, 1, 2, 1)]
    assert added == [1, 0, 1, 1]
    assert [r.area.value for r in store.history()] == [1, 2, 1]
    assert [summary.area for summary in store.summaries()] == [1, 2, 1]


def test_a_repeat_is_not_kept_when_the_later_run_stores_first(store):
    other, earlier, later = (result("a", luts=luts) for luts in (2, 1, 1))
    assert [store.add(made) for made in (later, earlier, other)] == [1, 0, 1]
    assert store.history() == [other, later]


def test_an_import_keeps_the_earlier_date_of_an_equal_result(store):
    earlier, later = imported(result("a")), result("a")
    assert [store.add(made) for made in (later, earlier)] == [1, 1]


def test_a_result_comes_back_whole(store):
    original = result('it\'s "text"; DROP TABLE results', clocks=(1.5, None))
    store.add(original)
    assert store.history() == store.results([1]) == [original]


@pytest.mark.parametrize("statement", ["DELETE FROM results", "UPDATE results SET area = 0"])
def test_results_cannot_be_changed(store, statement):
    store.add(result("a"))
    with pytest.raises(sqlite3.IntegrityError, match="only ever added"):
        sql(store, statement)


def test_reading_creates_nothing(store):
    assert store.history() == store.summaries() == []
    assert not store.path.exists()


def test_a_migration_keeps_the_results_and_a_backup(store):
    store.add(result("a"))
    with closing(sqlite3.connect(store.path, isolation_level=None)) as connection:
        with pytest.raises(sqlite3.OperationalError):
            migrate(connection, store.path, [*MIGRATIONS, ["CREATE TABLE extra (x)", "nonsense"]])
        assert sql(store, "PRAGMA user_version") == [(len(MIGRATIONS),)]
        migrate(connection, store.path, [*MIGRATIONS, ["CREATE TABLE extra (x)"]])
    assert sql(store, "SELECT design FROM results") == [("a",)]
    assert sql(store, "PRAGMA user_version") == [(len(MIGRATIONS) + 1,)]
    (backup,) = store.path.parent.glob("*.backup")
    assert [r.design for r in Store(backup).history()] == ["a"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda s: (s.prepare(), sql(s, "PRAGMA user_version = 99")), "schema version 99"),
        (lambda s: sql(s, "CREATE TABLE theirs (x)"), "not a cipherbench database"),
        (lambda s: s.path.write_text("some notes\n" * 99), "not a database"),
    ],
)
def test_a_file_that_is_not_ours_is_refused_untouched(store, spoil, message):
    spoil(store)
    before = store.path.read_bytes()
    for use in (store.history, store.summaries, lambda: store.add(result("a"))):
        with pytest.raises(StoreError, match=message):
            use()
    assert store.path.read_bytes() == before


def test_a_bundle_merges_without_duplicates(store, tmp_path):
    history = [result("a", luts=luts) for luts in (1, 2, 1)] + [result("b")]
    write_bundle(history, tmp_path / "b.json")
    store.add(history[0])
    assert [store.add(*read_bundle(tmp_path / "b.json")) for _ in range(2)] == [3, 0]
    assert [r.model_dump() for r in store.history()] == [r.model_dump() for r in history]
    assert [r.custody.from_bundle for r in store.history()] == [False, True, True, True]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-40], "cut short"),
        (lambda text: text.replace('"2026-', '"2999-'), "dated in the future"),
        (lambda text: text.replace('"value": 1000', '"value": -5'), "area.value"),
        (lambda text: text.replace('"ffs": 10', f'"ffs": {10**400}'), "area.ffs"),
        (lambda text: text.replace('cycle": 8.0', 'cycle": -8.0'), "bits_per_cycle"),
        (lambda text: text.replace('"latency": 126', '"latency": -126'), "latency"),
        (lambda text: text.replace('"fmax_mhz": 100.0', '"fmax_mhz": 1e308'), "fmax_mhz"),
        (lambda text: text.replace('"tests"', r'"\ud800"'), "b.json: Invalid JSON"),
        (lambda text: "[]", "is not a bundle"),
        (lambda text: text.replace('bundle": 1', 'bundle": 2'), "has format 2"),
        (lambda text: text.replace('"fmax_mhz": 100.0', '"fmax_mhz": 0'), "fmax_mhz"),
        (lambda text: text.replace('"ok"', '"failed"'), "all its figures"),
    ],
)
def test_a_damaged_bundle_is_refused(tmp_path, spoil, message):
    path = tmp_path / "b.json"
    write_bundle([result("a")], path)
    path.write_text(spoil(path.read_text()))
    with pytest.raises(StoreError, match=message):
        read_bundle(path)


def test_a_bundle_cannot_point_at_local_files(tmp_path):
    path = tmp_path / "b.json"
    write_bundle([result("a")], path)
    content = json.loads(path.read_text())
    content["results"][0]["logs"] = {"route": "../../secret"}
    path.write_text(json.dumps(content))
    assert read_bundle(path)[0].logs == {}


def test_results_stay_whole_in_every_file_with_the_fields_of_a_later_version(store, tmp_path):
    later = result("a", cooling={"mw": [1.5]}, search={"budget": 2, "patience": 3})
    results = [later, result("b", status="does not fit", reason="too large")]
    for one in results:
        write_reference(one, tmp_path)
    write_bundle(read_reference(tmp_path), tmp_path / "b.json")
    store.add(*read_bundle(tmp_path / "b.json"))
    assert [r.model_dump() for r in store.history()] == [r.model_dump() for r in results]
    kept = store.history()[0].model_dump()
    assert (kept["cooling"], kept["provenance"]["search"]["patience"]) == ({"mw": [1.5]}, 3)


def test_a_database_of_version_1_is_read_as_it_is_and_then_migrated(store):
    """The code of 41136e6 wrote the file, with one of its reference results."""
    shutil.copy(ROOT / "tests" / "released" / "version-1.db", store.path)
    before, [(record,)] = store.path.read_bytes(), sql(store, "SELECT record FROM results")
    assert sql(store, "PRAGMA user_version") == [(1,)]
    (old,) = store.history()
    assert old.model_dump(mode="json", exclude_unset=True) == json.loads(record)
    assert [(s.id, s.area, s.fmax_mhz) for s in store.summaries()] == [("1", 4782, old.fmax_mhz)]
    assert store.path.read_bytes() == before
    store.add(result("b"))
    assert {s.design: s.area for s in store.summaries()} == {"aradi-16d1u": 4782, "b": 1000}
    assert old in store.history()


def test_a_summary_of_another_form_is_made_again(store):
    store.add(result("a"))
    whole = store.summaries()
    sql(store, """UPDATE summaries SET summary = '{"design": "b"}'""")
    assert store.summaries() == whole
    store.prepare()
    assert [read_summary(text, "1") for _, text in sql(store, "SELECT * FROM summaries")] == whole


def test_an_archive_follows_its_database(store):
    archive = Archive(store, [result("shipped")])

    def designs():
        return [candidate.result.design for candidate in archive.candidates(lambda _: None)]

    assert designs() == ["shipped"]
    store.add(result("a"), result("b"))
    assert designs() == ["a", "b", "shipped"]
    store.path.unlink()
    store.add(result("x"), result("y"), result("z"))
    assert designs() == ["shipped", "x", "y", "z"]


def test_results_as_a_data_frame(tmp_path):
    Store(tmp_path / "results.db").add(result("gcm-big", luts=5), *field())
    frame = load_results(tmp_path)
    assert list(frame.loc[frame.design == "gcm-big", "current"]) == [False, True]
    usable = frame[frame.current & frame.left_out.isna() & (frame.target == "ecp5")]
    assert usable.nlargest(1, "tpa").design.item() == "nimble"
    assert frame.loc[frame.target == "xc7", "fmax_mhz"].isna().all()
    assert "llama-iter" in set(load_results(tmp_path, with_reference=True).design)
    with pytest.warns(UserWarning, match="nothing/results.db does not exist"):
        assert load_results(tmp_path / "nothing").empty
