"""The pieces of Markdown that the generated pages are made of."""

from collections.abc import Iterable, Sequence

_BAR = r"\|"


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A heading that starts with `>` has its column set to the right."""
    rule = ["---:" if heading.startswith(">") else "---" for heading in headings]
    lines = [[heading.removeprefix(">") for heading in headings], rule, *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', _BAR) for c in line)} |" for line in lines)


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def sentences(*some: str) -> str:
    """One paragraph, without those that are empty."""
    return " ".join(filter(None, some))


def code(*names: str) -> str:
    return ", ".join(f"`{name}`" for name in names)


def page(blocks: Iterable[str]) -> str:
    notice = "<!-- Written by `make docs`. Edit its generator in scripts/, not this file. -->"
    return "\n\n".join([notice, *filter(None, blocks)]) + "\n"
