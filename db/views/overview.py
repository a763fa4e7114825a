"""Each cipher's rank on every size and metric, which shows whose wins are robust."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from statistics import fmean, median
from typing import NamedTuple

from cipherbench.db.figures.criteria import METRICS, SIZE_NAMES, Criteria
from cipherbench.db.figures.logic import logic_of
from cipherbench.db.figures.rows import Row
from cipherbench.db.ranking import RowReader, rank
from cipherbench.db.storage.archive import Candidate

_ONLY_SIZES = {"area": ["long"], "logic": ["long"], "latency": ["16", "64", "1536"]}
_REPEATED_ON_CELLS = ("area", "tpa")


class Entrant(NamedTuple):
    """As in a ranking, an import or a namesake never stands for a cipher that is better known."""

    cipher: str
    remark: str


class Contest(NamedTuple):
    criteria: Criteria
    rows: Mapping[Entrant, Row]
    result_ids: Mapping[str, str]
    """By design."""


class Standing(NamedTuple):
    entrant: Entrant
    rows: Sequence[Row]
    ranks: Sequence[int]
    """In the rankings where it has a rival. To be alone in one is no win."""
    beaten: float | None
    """The mean share of its rivals that it beats. Unlike a rank, it is fair to a large field."""

    @property
    def targets(self) -> set[str]:
        return {row.target for row in self.rows}

    @property
    def median_rank(self) -> float | None:
        return median(self.ranks) if self.ranks else None


def contests(candidates: Sequence[Candidate], shared: Criteria, read: RowReader) -> list[Contest]:
    """A target's rankings that have rows, for each metric and each size that matters to it."""
    found, ids = [], {candidate.result.design: candidate.id for candidate in candidates}
    repeated = _REPEATED_ON_CELLS if _logic_is_area(candidates) else ()
    metrics = [by for by in METRICS if by not in repeated]
    for by in sorted(metrics, key=lambda by: by != Criteria().by):
        for size in _ONLY_SIZES.get(by, SIZE_NAMES):
            criteria = shared.model_copy(update={"by": by, "size": size})
            if rows := rank(candidates, criteria, read).rows:
                found.append(Contest(criteria, {_entrant(r): r for r in reversed(rows)}, ids))
    return found


def _logic_is_area(candidates: Iterable[Candidate]) -> bool:
    usable = (c.result for c in candidates if not c.left_out)
    return all(logic_of(r.area, r.provenance.family)[1] == r.area.unit for r in usable if r.area)


def _entrant(row: Row) -> Entrant:
    if row.origin == "imported":
        return Entrant(row.cipher, "imported, not reproduced" if row.not_reproduced else "imported")
    return Entrant(row.cipher, "" if row.by_our_model else "not verified by our model")


def standings(held: Iterable[Contest]) -> list[Standing]:
    """Those that beat the most rivals come first."""
    rows: dict[Entrant, list[Row]] = {}
    places: dict[Entrant, list[tuple[int, int]]] = {}
    for contest in held:
        for entrant, row in contest.rows.items():
            rows.setdefault(entrant, []).append(row)
            if (field := len(contest.rows)) > 1:
                places.setdefault(entrant, []).append((row.rank, field))
    found = []
    for entrant, own in rows.items():
        contested = places.get(entrant, [])
        shares = [max(field - place, 0) / (field - 1) for place, field in contested]
        ranks = [place for place, _ in contested]
        found.append(Standing(entrant, own, ranks, fmean(shares) if shares else None))
    return sorted(found, key=lambda s: (inf if s.beaten is None else -s.beaten, s.entrant))
