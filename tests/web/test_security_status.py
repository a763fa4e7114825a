"""An algorithm's status comes from today's descriptions, and stands wherever its figures do."""

import json

import pytest

from cipherbench.db.storage.archive import Archive
from cipherbench.db.storage.bundle import write_bundle
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.frames import load_results
from cipherbench.web.app import create_app
from cipherbench.web.source import Source
from in_process import command
from made_up import result
from support import TOY_CORES


def rivals():
    return [
        result("theirs", algorithm="elmd-6-6", cipher="ELmD", luts=500),
        result("sound", algorithm="ascon-aead128", cipher="Ascon"),
        result("novel", luts=2000),
    ]


@pytest.fixture
def client(store, catalogue):
    store.add(*rivals())
    archive = Archive(store, security=catalogue.security)
    return create_app(Source(archive, lambda: lambda _: None, about=catalogue.about)).test_client()


def test_every_algorithm_that_ships_has_a_status_with_its_evidence(catalogue):
    found = {name: catalogue.security("", name) for name in catalogue.algorithms}
    assert all(security.reason and security.source for security in found.values())
    assert {found[name].status for name in ("elmd-6-6", "elmd-10-10")} == {"broken"}


def test_a_ciphers_page_says_what_it_is(client, catalogue):
    assert all(catalogue.about("", name) for name in catalogue.algorithms)
    assert "a duplex on a 320-bit permutation" in client.get("/ciphers?cipher=Ascon").text
    assert 'class="about"' not in client.get("/ciphers?cipher=novel").text


def test_a_description_gives_its_own_algorithm_a_status_only_with_evidence(tmp_path):
    text = (TOY_CORES / "designs.toml").read_text()
    claim = '\nsecurity_status = "broken"\nsecurity_status_reason = "A toy"\ncipher ='
    (tmp_path / "designs.toml").write_text(text.replace("\ncipher =", claim))
    assert "needs security_status_reason and" in Catalogue([tmp_path]).problems[0]
    claim = '\nsecurity_status_source = "Its model"' + claim
    (tmp_path / "designs.toml").write_text(text.replace("\ncipher =", claim))
    own = Catalogue([tmp_path])
    algorithm = own.find("toy-8").algorithm.name
    assert own.security("toy-8", algorithm) == ("broken", "A toy", "Its model")
    assert own.security("toy-8", "another").status == "unknown"


@pytest.mark.parametrize(
    "path",
    [
        *("/", "/table", "/result/1", "/history?design=theirs", "/compare?result=1&result=2"),
        *("/rankings.md", "/rankings.tex", "/history.svg?design=theirs"),
        *(f"/plot.svg?plot={name}" for name in ("scatter", "bars", "sizes")),
    ],
)
def test_a_broken_cipher_is_marked_everywhere(client, path):
    assert "BROKEN" in client.get(path).text


def test_every_download_has_the_status(client):
    for path in ("/rankings.json", "/compare.json?result=1", "/history.json?design=theirs"):
        assert client.get(path).json[0]["security_status"] == "broken"
    assert client.get("/table.json?q=theirs").json[0]["security_status"] == "broken"
    assert "2016/640" in client.get("/result/1.json").json["security"]["source"]
    assert "broken: ELmD; unknown: novel; standard: Ascon" in client.get("/plot.svg").text


def test_a_broken_cipher_keeps_its_row_and_is_never_recommended(client):
    rows = client.get("/rankings.json?relative=true").json
    assert [(row["design"], row["relative_to"]) for row in rows[:1]] == [("theirs", "sound")]
    assert "The best of the rest is sound." in client.get("/").text
    page = client.get("/compare?result=1&result=2").text
    assert ("1,000 ★" in page, "500 ★" in page) == (True, False)


@pytest.mark.parametrize(
    ("choice", "designs"), [("not-broken", ["sound", "novel"]), ("standard", ["sound"])]
)
def test_the_status_is_a_filter(client, tmp_path, choice, designs):
    printed = command("rank", "--security", choice, "--format", "json", workspace=tmp_path).stdout
    assert json.loads(printed) == client.get(f"/rankings.json?security={choice}").json
    assert [row["design"] for row in json.loads(printed)] == designs


def test_a_bundle_cannot_give_a_status(tmp_path):
    bundle = tmp_path / "b.json"
    write_bundle(rivals(), bundle)
    content = json.loads(bundle.read_text())
    for edited in content["results"]:
        edited["security"] = ["standard", "Trust me", "me"]
        edited["security_status"] = edited["facts"]["security_status"] = "standard"
    bundle.write_text(json.dumps(content))
    statuses = ["broken", "standard", "unknown"]
    shown = json.loads(command("import", bundle, "--show", workspace=tmp_path).stdout)
    assert [row["security_status"] for row in shown["results"]] == statuses
    assert command("import", bundle, workspace=tmp_path).returncode == 0
    assert list(load_results(tmp_path).security_status) == statuses
    assert "theirs (BROKEN" in command("rank", workspace=tmp_path).stdout
