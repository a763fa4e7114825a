"""The pages for someone who is choosing a cipher."""

import html
import re
from importlib import metadata

import pytest

from cipherbench.db.views.glossary import glossary
from made_up import field, imported, result


def cells(page, body):
    rows = re.search(rf'<tbody id="{body}".*?</tbody>', page, re.DOTALL)[0].split("<tr>")[1:]
    return [re.sub(r"<[^>]+>", " ", row).split() for row in rows]


def test_a_ciphers_page_has_all_its_designs_on_every_target(site):
    public = result(
        "gcm-public", cipher="AES-GCM", target="xc7", author="Others", limits=("no AD",)
    )
    client = site(*field(), public, stale=lambda s: "old" if s.design == "gcm-small" else None)
    assert ["AES-GCM", "unknown", "aead", "3", "0", "ecp5,", "xc7"] in cells(
        client.get("/ciphers").text, "ciphers"
    )
    page = client.get("/ciphers?cipher=aes-gcm").text
    assert [row[0] for row in cells(page, "designs")] == ["gcm-big", "gcm-public", "gcm-small"]
    assert all(part in page for part in ("Others", "no AD", "6,400", "Not ranked, as stale: old"))
    plots = [client.get(html.unescape(url)).text for url in re.findall(r'data="(.+?)#', page)]
    assert [set(re.findall(r"<title>([\w-]+):", plot)) for plot in plots] == [
        {"gcm-big"},
        {"gcm-public"},
    ]
    assert "other ciphers' designs" in plots[0]
    assert len(client.get("/ciphers.json?cipher=AES-GCM").json) == 3
    assert client.get("/ciphers?cipher=none").status_code == 404


def test_the_overview_holds_the_ranks_of_the_rankings(site):
    client = site(*field())
    places = {}
    for cell in client.get("/overview.json").json:
        places.setdefault((cell["target"], cell["by"], cell["size"]), []).append(cell["design"])
    assert len(places) == 11
    for key, designs in places.items():
        ranked = client.get("/rankings.json?target={}&by={}&size={}".format(*key)).json
        assert [row["design"] for row in ranked] == designs


def test_the_overview_counts_wins_and_follows_new_results(site, store):
    client = site(result("small", luts=500), result("fast", luts=9000, rate=16, cycles_64=64))
    assert cells(client.get("/overview").text, "standings") == [
        ["small", "67%", "6", "1", "1", "2", "9", "unknown", "model"],
        ["fast", "33%", "3", "2", "1", "2", "9", "unknown", "model"],
    ]
    store.add(imported(result("theirs", cipher="fast", luts=1, rate=99, cycles_64=9)))
    first, _, last = cells(client.get("/overview").text, "standings")
    assert first[:6] == ["fast", "imported,", "not", "reproduced", "100%", "9"]
    assert last[:3] == ["fast", "17%", "0"]


def test_the_overview_counts_no_win_without_a_rival_and_none_twice(site):
    def on_cells(design, size):
        made = result(design, target="ge", family="liberty", clocks=(), luts=size)
        area = made.area.model_copy(update={"unit": "GE", "luts": None})
        return made.model_copy(update={"area": area})

    page = site(on_cells("a", 10), on_cells("b", 20), result("b"), result("c", target="xc7"))
    assert cells(page.get("/overview").text, "standings") == [
        ["a", "100%", "1", "1", "1", "1", "1", "unknown", "model"],
        ["b", "0%", "0", "2", "2", "2", "1", "unknown", "model"],
        ["c", "–", "0", "–", "–", "–", "0", "unknown", "model"],
    ]


def test_the_scatter_can_be_coloured_by_a_label(site):
    client = site(result("a"), imported(result("b", luts=2000)))
    drawn = client.get("/plot.svg?colour=origin").text
    assert "origin: pinned" in drawn and "origin: imported" in drawn
    assert "security: unknown" in client.get("/plot.svg?colour=security").text
    assert client.get("/plot.svg?colour=taste").status_code == 400


@pytest.mark.parametrize(
    "path",
    [
        *("/?full_block=true", "/table", "/overview", "/ciphers?cipher=tiny", "/result/4"),
        *("/compare?result=1&result=4", "/history?design=tiny"),
    ],
)
def test_terms_lead_to_their_meanings(site, path):
    client = site(*field())
    linked = set(re.findall(r'href="/terms#(.+?)"', client.get(path).text))
    assert len(linked) > 4
    assert linked <= set(re.findall(r'<dt id="(.+?)"', client.get("/terms").text))


def test_every_term_has_one_meaning():
    terms = [term for part in glossary().values() for term in part]
    assert all(term.meaning for term in terms)
    assert len({term.anchor for term in terms}) == len(terms)


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("/?max_area=5000&size=64", r"max\_area=5000\&size=64"),
        ("/result/1", r"commit=abc\&result=1"),
    ],
)
def test_a_citation_has_the_version_and_the_settings(site, path, settings):
    page = site(result("a", device="a} device")).get(path).text
    entry = html.unescape(re.search(r"<pre>(@misc.*?)</pre>", page, re.DOTALL)[1])
    assert f"Version {metadata.version('cipherbench')}" in entry
    assert f"Settings: {settings}}}" in entry
    assert f"url = {{http://localhost{path}}}" in entry
    assert entry.count("{") == entry.count("}")
