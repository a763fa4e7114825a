"""Each caption and heading is held against the figure under it."""

import csv
import html
import io
import json
import re
import shlex
from xml.etree import ElementTree

import pytest

from cipherbench.db.figures.criteria import Criteria
from cipherbench.db.figures.reading import Reading
from cipherbench.web.plots.sizes import curve_of
from in_process import command
from made_up import field, result


def engine(kind="block"):
    """At 100 MHz, 64 bytes take 30 ns and 1536 bytes take 970 ns."""
    return result("engine", kind=kind, cycles_64=5, cycles_1536=99, luts=1000, slices=250)


def words(response):
    if response.mimetype == "image/svg+xml":
        drawn = ElementTree.fromstring(response.data).iter("{http://www.w3.org/2000/svg}text")
        return " ".join(text.text or "" for text in drawn)
    return html.unescape(re.sub(r"<[^>]+>", " ", response.text))


@pytest.mark.parametrize(
    ("kind", "size", "named", "nanoseconds"),
    [
        ("block", "1536", "by latency: 1536-byte messages", 970),
        ("block", "long", "by latency of one block", 30),
        ("aead", "1536", "by latency: 1536-byte messages", 970),
        ("aead", "long", "by latency of 64 bytes", 30),
    ],
)
def test_latency_is_for_the_size_that_is_named(site, tmp_path, kind, size, named, nanoseconds):
    client, query = site(engine(kind)), f"?kind={kind}&by=latency&size={size}"
    texts = [words(client.get(path + query)) for path in ("/", "/rankings.md", "/rankings.tex")]
    options = "--kind", kind, "--by", "latency", "--size", size
    for text in (*texts, command("rank", *options, workspace=tmp_path).stdout):
        assert named in text
        assert re.findall(r"\b(?:30|970)\b", text) == [str(nanoseconds)]
    for path in ("/rankings.json", "/compare.json"):
        (row,) = client.get(f"{path}{query}&result=1").json
        assert (row["latency_ns"], row["latency_bytes"]) == (
            nanoseconds,
            64 if size == "long" else 1536,
        )
    compared = words(client.get(f"/compare?result=1&size={size}"))
    detail = {"block": " (one block)", "aead": " (64 bytes)"}[kind] * (size == "long")
    assert re.search(rf"latency ns{re.escape(detail)}\s+{nanoseconds}\b", compared)


@pytest.mark.parametrize(
    ("unit", "name", "area"), [("first", "LUTs", 1000), ("second", "slices", 250)]
)
def test_every_format_names_the_unit_the_workload_and_the_filters(site, unit, name, area):
    client = site(engine("aead"))
    query = f"by=area&relative=true&unit={unit}&size=64&operation=decrypt&min_key_bits=100"
    plots = [f"/plot.svg?plot={plot}&" for plot in ("scatter", "bars")]
    for path in ("/?", "/rankings.md?", "/rankings.tex?", *plots):
        text = words(client.get(path + query))
        for label in (f"area in {name}", "64-byte messages, decryption", "key bits from 100"):
            assert label in text, path
    assert f"relative area (in {name})" in client.get(f"/rankings.md?{query}").text
    (row,) = csv.DictReader(io.StringIO(client.get(f"/rankings.csv?{query}").text))
    assert [row[key] for key in ("area", "area_unit", "size", "operation", "filters")] == [
        *(str(area), name, "64", "decrypt", "key bits from 100")
    ]


def test_hashes_are_compared_on_hashing(site):
    page = site(result("a", kind="hash"), result("b", kind="hash")).get(
        "/compare?result=1&result=2"
    )
    assert "long messages, hashing; area in LUTs" in page.text
    assert "encrypt" not in page.text


def test_a_curve_has_no_point_at_a_size_that_is_refused():
    def curve(**changes):
        return curve_of(Reading(result("a", cycles_64=256, **changes), Criteria()), 100)

    assert curve() == ({64: 200, 20_000: 800}, {})
    assert curve(max_message_bytes=64) == ({64: 200}, {})
    assert curve(interface="full-block") == ({64: 200}, {20_000: 800})
    assert curve(interface="full-block", max_message_bytes=64) == ({64: 200}, {64: 800})


def test_the_size_plot_tells_overlapping_operations_apart(site):
    line = result("line", interface="full-block", max_message_bytes=64)
    text = words(site(line).get("/plot.svg?plot=sizes"))
    assert "Hollow: operations overlapping" in text
    assert "long" not in text


def test_the_switch_names_the_real_baseline(site):
    client = site(*field(), result("chacha", kind="stream"))
    assert "Relative to gcm-big" in client.get("/").text
    assert "Relative to chacha" in client.get("/?kind=stream").text


def test_a_stale_result_is_marked_in_the_table_and_the_history(site):
    results = result("a", commit="old", logic_digest="old"), result("a")
    client = site(*results, stale=lambda made: "its logic" if made.commit == "old" else None)
    for page in ("/table?", "/history?design=a&"):
        assert client.get(page).text.count(">stale</span>") == 1
        data = client.get(page.replace("?", ".json?")).json
        assert {row["commit"]: row["stale"] for row in data} == {"old": "its logic", "abc": None}
    assert "Hollow: stale" in words(client.get("/history.svg?design=a"))


def test_standard_cells_have_no_seeds_and_so_no_note_on_them(site):
    client = site(
        result("cell", target="cells", seeds=(), clock_basis="after synthesis"), result("lut")
    )
    assert "fewer than three seeds" in client.get("/").text
    assert "three seeds" not in client.get("/?target=cells").text
    assert client.get("/rankings.json?target=cells").json[0]["seeds"] == 0


def test_the_tables_headings_name_the_size_of_its_latency(site):
    page = words(site(engine("aead")).get("/table?column=latency_ns"))
    assert re.search(r"latency ns \(64 bytes, or one block\).*\b30\b", page, re.DOTALL)


def test_the_command_on_a_results_page_finds_the_result(site, tmp_path):
    page = html.unescape(site(result("a")).get("/result/1").text)
    pasted = shlex.split(re.search(r"<pre>(cipherbench reproduce .*)</pre>", page)[1])
    shown = command("show", *pasted[2:], "--json", workspace=tmp_path / "elsewhere", status=0)
    assert json.loads(shown.stdout)["facts"]["design"] == "a"
