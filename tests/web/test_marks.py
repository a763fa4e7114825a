"""How a result was verified shows wherever its figures do."""

import csv
import io
import json

import pytest

from in_process import command
from made_up import result

PLAIN = {"level": "netlist", "known_answers": 1, "skipped": 0, "cases": {}}
MARKED = PLAIN | {"against": "vectors", "stall_failures": 3, "fifo_bytes": 8192}
MARKS = ["fragile: fails under stalls", "two-pass", "own vectors only"]


@pytest.mark.parametrize(("verification", "shown"), [(MARKED, True), (PLAIN, False)])
def test_on_the_site(site, verification, shown):
    client = site(result("guest", verification=verification))
    for path in ["/", "/table", "/result/1", "/history?design=guest"]:
        assert (
            '<span class="mark">fragile: fails under stalls' in client.get(path).text
        ) == shown, path
    for path in ["/", "/rankings.tex", "/compare?result=1"]:
        assert [mark in client.get(path).text for mark in MARKS] == [shown] * 3, path
    markdown = client.get("/rankings.md").text
    assert {part in markdown for mark in MARKS for part in mark.split(": ")} == {shown}
    assert ("fragile under stalls" in client.get("/plot.svg").text) == shown


def test_on_the_command_line(store, tmp_path):
    store.add(result("guest", verification=MARKED))

    def printed(*words):
        return command(*words, workspace=tmp_path).stdout

    table = printed("rank")
    assert "guest (fragile) [a,b,c]" in table
    assert all(part in table for mark in MARKS for part in mark.split(": "))
    (row,) = json.loads(printed("rank", "--format", "json"))
    assert (row["fails_under_stalls"], row["two_pass"]) == (True, True)
    (row,) = csv.DictReader(io.StringIO(printed("rank", "--format", "csv")))
    assert (row["fails_under_stalls"], row["checked_against"]) == ("true", "vectors")
    details = printed("show", "guest")
    assert all(text in details for text in ("in 3 cases", "8,192 bytes", "with no model"))
