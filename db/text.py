"""Figures and other people's words as text."""

import re

MISSING = "–"


def number(value: float | None, decimals: int = 0) -> str:
    return MISSING if value is None else f"{value:,.{decimals}f}"


def figure(value: float | None) -> str:
    """At least three significant digits, for columns that span several decades."""
    if not value or abs(value) >= 100:
        return number(value)
    return number(value, 1 if value >= 10 else 2 if value >= 1 else 3 if value >= 0.1 else 4)


def printable(text: object) -> str:
    """Names and notes come from other people's files, and must not steer a terminal or parser."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", str(text))
