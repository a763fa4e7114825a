"""The manual names only files and headings that exist."""

import re

from support import ROOT

PATH = re.compile(
    r"`(?:python )?((?:configs|cores|db|docs|flows|harness|scripts|tests|web)/[^` ]*)"
)
# These lie in a user's workspace or repository.
USERS_OWN = ("cores/mine.", "docs/assumptions.txt")
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("cores/*/*.md")]
LINK = re.compile(r"\]\((?!https?:)([^)# ]*)(?:#([^)]*))?\)")


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_its_heading():
    broken = []
    for page in PAGES:
        for path, anchor in LINK.findall(page.read_text("utf-8")):
            linked = page.parent / path if path else page
            if not linked.exists() or (anchor and anchor not in anchors(linked)):
                broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert not broken


def test_every_path_in_the_docs_exists():
    named = {path for page in PAGES for path in PATH.findall(page.read_text("utf-8"))}
    assert "db/records.py" in named
    assert not [p for p in named if not (p.startswith(USERS_OWN) or any(ROOT.glob(p)))]
