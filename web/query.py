"""Reads a ranking's criteria from a URL's query, and writes them into one."""

from collections.abc import Collection
from difflib import get_close_matches

from flask import request

from cipherbench.db.errors import FilterError
from cipherbench.db.figures.criteria import Criteria, parse_criteria
from cipherbench.db.storage.listing import ResultListing

MOST_CHARACTERS = 500
_SINGLE = [name for name in (*Criteria.model_fields, "preset") if name != "designs"]
_NOT_FILTERS = ("area_unit", "logic_unit", "column", "colour")


def values(name: str, most: int) -> list[str]:
    """A field's values, without the empty ones that a form sends too."""
    given = list(dict.fromkeys(filter(None, map(str.strip, request.args.getlist(name)))))
    if len(given) > most:
        raise FilterError(name, f"give at most {most}" if most > 1 else "give one value")
    if any(len(text) > MOST_CHARACTERS for text in given):
        raise FilterError(name, f"longer than the limit of {MOST_CHARACTERS} characters")
    return given


def value(name: str, default: str = "") -> str:
    return next(iter(values(name, 1)), default)


def requested_criteria(listing: ResultListing, ignored: Collection[str] = ()) -> Criteria:
    # Other sites add names of their own to a link, so only a near miss is an error.
    for name in request.args.keys() - {*_SINGLE, "design", *_NOT_FILTERS, *ignored}:
        if meant := get_close_matches(name.lower()[:40], [*_SINGLE, "design"], n=1, cutoff=0.75):
            raise FilterError(name, f"there is no such filter. Did you mean {meant[0]}?")
    given: dict[str, object] = {
        name: text for name in _SINGLE if name not in ignored and (text := value(name))
    }
    designs = [] if "design" in ignored else values("design", 50)
    criteria = parse_criteria(given | {"designs": designs}, listing.routed)
    if criteria.target not in (Criteria().target, *listing.by_target):
        raise FilterError("target", f"there are no results for {criteria.target!r}")
    return criteria


def usable_criteria(listing: ResultListing) -> tuple[Criteria, list[FilterError]]:
    """The criteria without their bad values, so that a form keeps the others."""
    faults: dict[str, FilterError] = {}
    while True:
        try:
            return requested_criteria(listing, faults), list(faults.values())
        except FilterError as fault:
            if fault.field in faults or len(faults) > len(_SINGLE):
                raise
            faults[fault.field] = fault


def query_of(criteria: Criteria, listing: ResultListing, **changes: object) -> dict[str, object]:
    """The query for those criteria. It omits the defaults, so that one view has one URL."""
    fields = dict(criteria) | changes
    defaults = dict(parse_criteria({"target": fields["target"]}, listing.routed))
    defaults["target"] = Criteria().target
    return {
        "design" if name == "designs" else name: _text(setting)
        for name, setting in fields.items()
        if setting != defaults[name]
    }


def _text(setting: object) -> object:
    if isinstance(setting, bool):
        return str(setting).lower()
    return f"{setting:.12g}" if isinstance(setting, float) else setting
