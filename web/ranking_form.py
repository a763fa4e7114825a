"""What the rankings' form holds: its menus, its presets and the units of its limits."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, get_args

from cipherbench.db.errors import FilterError
from cipherbench.db.figures.criteria import METRICS, PRESETS, SIZE_NAMES, Criteria, parse_criteria
from cipherbench.db.ranking import passes_labels
from cipherbench.db.storage.archive import Candidate
from cipherbench.db.storage.listing import ResultListing
from cipherbench.db.views.offers import offers
from cipherbench.web import query
from cipherbench.web.links import link

_WORDS: dict[str, Mapping[str, str]] = {
    "by": {by: entry.metric.title for by, entry in METRICS.items()},
    "size": SIZE_NAMES,
    "content": {"ad": "AD", "both": "message and AD"},
    "cores": {"any": "ours and public"},
    "ports": {
        "high-speed": "high-speed: 32 to 256 bits",
        "lightweight": "lightweight: 8 to 32 bits",
        "full-block": "full-block only",
    },
}
_MENUS = (
    *("kind", "by", "size", "operation", "content", "unit"),
    *("ports", "security", "conformance", "origin", "cores"),
)
_IN_A_STATIC_COPY = ("target", "kind", "by", "size")


class Choice(NamedTuple):
    text: str
    url: str
    chosen: bool


class RankingForm:
    """It offers what can have rows, and what is chosen now. The candidates are the target's."""

    def __init__(
        self, listing: ResultListing, candidates: Sequence[Candidate], criteria: Criteria
    ) -> None:
        self._listing, self._candidates, self._criteria = listing, candidates, criteria
        built = (listing.by_id[c.id] for c in candidates if c.result.area and c.id in listing.by_id)
        # The result that names the target's units.
        self._typical = max(
            built, key=lambda s: (not s.not_reproduced, bool(s.second_area_unit)), default=None
        )
        self.offered = offers(candidates, criteria)

    @property
    def units(self) -> dict[str, str]:
        """Of the limits on area and on logic."""
        if (typical := self._typical) is None:
            return {}
        second = self._criteria.unit == "second" and typical.second_area_unit
        return {"area": second or typical.area_unit, "logic": typical.logic_unit}

    def check_units(self) -> None:
        """The form sends each limit's unit with it, since another target or unit changes it."""
        for what, unit in self.units.items():
            was, (low, high) = query.value(f"{what}_unit", unit), self._criteria.bounds(what)
            if was != unit and (low, high) != (None, None):
                fault = (
                    f"this limit was in {was}, and {what} is now in {unit}. Check it, and update"
                )
                raise FilterError(f"{'min' if high is None else 'max'}_{what}", fault)

    @property
    def options(self) -> dict[str, dict[str, str]]:
        criteria, words = self._criteria, {**_WORDS, "unit": self._unit_names()}
        ciphers = [*map(str, self.offered["cipher"]), *filter(None, [criteria.cipher])]
        found = {
            "target": {name: name for name in sorted({criteria.target, *self._listing.by_target})},
            "cipher": {"": "any"} | {name: name for name in ciphers},
        }
        for name in _MENUS:
            found[name] = {
                value: words.get(name, {}).get(value, value.replace("not-", "not "))
                for value in get_args(Criteria.model_fields[name].annotation)
                if value in (*self.offered[name], getattr(criteria, name))
            }
        return found

    def _unit_names(self) -> dict[str, str]:
        if (typical := self._typical) is None:
            return {"first": "first unit", "second": "second unit"}
        bound = " (lower bound)" * typical.second_area_is_bound
        return {"first": typical.area_unit, "second": (typical.second_area_unit or "none") + bound}

    def presets(self) -> list[Choice]:
        usable = [candidate.result for candidate in self._candidates if not candidate.left_out]
        named = {preset.title: {"preset": name} for name, preset in PRESETS.items()}
        found = []
        for title, fields in {"All designs": {}, **named}.items():
            preset = self._parsed({"target": self._criteria.target, **fields})
            if any(r.facts.kind == preset.kind and passes_labels(r, preset) for r in usable):
                found.append(Choice(title, self._link(preset), preset == self._criteria))
        return found

    def menus(self) -> dict[str, list[Choice]]:
        """What a static copy has in place of the form: a page for each of these combinations."""
        options = self.options
        now = {name: getattr(self._criteria, name) for name in _IN_A_STATIC_COPY}

        def choice(name: str, setting: str) -> Choice:
            fields = now | {name: setting}
            moves = name == "target" and setting != now[name]
            if moves and (now["by"] == "energy" or not self._listing.routed.get(setting, True)):
                del fields["by"]
            url = self._link(self._parsed(fields))
            return Choice(options[name][setting], url, setting == now[name])

        return {name: [choice(name, setting) for setting in options[name]] for name in now}

    def _parsed(self, fields: Mapping[str, object]) -> Criteria:
        return parse_criteria(fields, self._listing.routed)

    def _link(self, criteria: Criteria) -> str:
        return link("rankings.page", **query.query_of(criteria, self._listing))
