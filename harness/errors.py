"""Faults in what the user gave."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """Bad usage or bad input. The message names the cause and, where there is one, the fix."""


class ClusterError(Exception):
    """The scheduler cannot be reached, so the whole run ends."""


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    names = sorted(known)
    lower = {known_name.lower(): known_name for known_name in names}
    nearest = get_close_matches(name.lower(), lower, n=1, cutoff=0.5)
    hint = f"Did you mean '{lower[nearest[0]]}'?" if nearest else f"Choose from: {', '.join(names)}"
    return InputError(f"no {what} matches '{name}'. {hint if names else 'There are none'}")
