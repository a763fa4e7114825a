"""Writes the README's headline findings and table from the reference results."""

import re
from collections.abc import Iterable
from pathlib import Path

from markdown_blocks import bullets, code, table
from results_evidence import Evidence, Wanted, headings
from results_findings import CHOICES, scope
from results_page import shipped

from cipherbench.db.figures.criteria import Criteria
from cipherbench.db.figures.summary import FIELDS
from cipherbench.db.ranking import rank
from cipherbench.db.storage.archive import Candidate
from cipherbench.db.views.exports import markdown_text
from cipherbench.db.views.footnotes import Footnotes
from cipherbench.db.views.outcome import leaders

README = Path(__file__).parents[1] / "README.md"
_BETWEEN_MARKS = re.compile(
    r"(<!-- Written by `make docs`\. -->\n).*?(\n<!-- End\. -->)", re.DOTALL
)
_MOST_ROWS = 6
_FIELDS = (
    *("key_bits", "area", "ffs", "fmax_mhz", "seeds", "throughput_mbps"),
    *("tp_logic", "tpa", "security_status"),
)


def with_headline(readme: str, candidates: Iterable[Candidate], wanted: Wanted) -> str:
    evidence = Evidence(candidates)
    ranking = rank(evidence.candidates.values(), Criteria())
    rows = ranking.rows[:_MOST_ROWS]
    footnotes = Footnotes(rows)
    lines = (
        ["≈" * row.near_previous + str(row.rank), code(row.design) + footnotes.beside_name(row)]
        + [FIELDS[field].text(row) for field in _FIELDS]
        for row in rows
    )
    headline = "\n\n".join(
        [
            scope(evidence, wanted, "docs/results.md"),
            bullets(finding(evidence) for finding in CHOICES),
            f"The default ranking has a row for each of {len(ranking.rows)} ciphers, with its most "
            "efficient design on long messages. Unlike the findings, it includes broken and "
            "restricted ones. These are the first rows:",
            table([">#", "design", *headings(_FIELDS)], lines),
            bullets(map(markdown_text, [*leaders(ranking), *footnotes.notes])),
        ]
    )
    text, places = _BETWEEN_MARKS.subn(lambda found: found[1] + headline + found[2], readme)
    if places != 1:
        raise SystemExit("README.md has lost the comments between which its table stands")
    return text


if __name__ == "__main__":
    README.write_text(with_headline(README.read_text("utf-8"), *shipped()), "utf-8")
