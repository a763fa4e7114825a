"""Puts several things into one phrase."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """As "1 result" or "2 results"."""
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[str]) -> str:
    """As "a, b and c", with each item once."""
    each = list(dict.fromkeys(items))
    return " and ".join(filter(None, [", ".join(each[:-1]), *each[-1:]]))
