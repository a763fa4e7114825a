"""A ranking with long marks and credits stays narrow, and loses none of them."""

import pytest

from cipherbench.db.conformance import in_words
from cipherbench.db.figures.criteria import Criteria
from cipherbench.db.figures.rows import row_of
from cipherbench.db.views.columns import columns
from cipherbench.db.views.exports import export_rows
from cipherbench.db.views.footnotes import letter
from cipherbench.harness.cli.tables import print_ranking
from made_up import result

LAB = "Several people (a laboratory, at a university with a long name)"
REASON = "needs zeros at power-up, fails after a reset in mid-operation and fails under stalls"


@pytest.fixture
def rows():
    ours = row_of(result("ours"), Criteria())._replace(rank=1, algorithm="toy")
    public = ours._replace(author=LAB, as_published=True, checked_against="vectors")
    faults = in_words(["needs a stall", "needs a reset", "needs zeros at power-up"])
    return [
        ours,
        public._replace(design="lab-one", conformance="fragile", conformance_reason=faults),
        public._replace(design="lab-two", security_status="broken", key_reloaded=True),
    ]


def printed(rows, width, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", str(width))
    print_ranking("", rows, [], [], "tp_logic")
    return capsys.readouterr().out


@pytest.mark.parametrize("width", [60, 80, 120, 250])
def test_every_cell_is_there_and_no_line_of_a_table_is_too_long(rows, width, monkeypatch, capsys):
    tables, _, notes = printed(rows, width, monkeypatch, capsys).partition("[a] fragile: ")
    assert max(map(len, tables.splitlines())) <= width
    assert notes.startswith(f"its answers are right, but it {REASON}.\n[b] as published: ")
    assert "\n[c] key reloaded: it cannot reuse" in notes and "\n[d] own vectors only: " in notes
    assert notes.endswith(f"\nours is by tests.\nlab-one and lab-two are by {LAB}.\n")
    lines = {row.design: [x for x in tables.splitlines() if row.design in x] for row in rows}
    assert "lab-one (fragile) [a,b,d]" in lines["lab-one"][0]
    assert all("lab-two (BROKEN)" in line for line in lines["lab-two"])
    cells = {c.key: c.text(rows[0]) for c in columns(rows) if c.key != "author"}
    assert set(" ".join(lines["ours"]).split()) == set(cells.values())
    assert cells["tp_logic"] in lines["ours"][0].split()
    assert (len(lines["ours"]) == 1) == (width == 250)


def test_short_marks_and_credits_stay_in_the_table(rows, monkeypatch, capsys):
    said = printed([rows[0]._replace(as_published=True)], 250, monkeypatch, capsys)
    assert "ours (as published)" in said and "tests" in said.splitlines()[1]


def test_markdown_has_the_same_letters_and_keeps_a_column_that_was_chosen(rows):
    text = export_rows("md", rows)
    assert r"| lab-one (fragile) \[a,b,d\] |" in text and "| author |" not in text
    assert text.count(REASON) == text.count(LAB) == 1
    assert f"| {LAB} |" in export_rows("md", rows, chosen=["author"])


def test_no_two_footnotes_share_a_letter():
    assert list(map(letter, [0, 25, 26, 27])) == ["a", "z", "aa", "bb"]
