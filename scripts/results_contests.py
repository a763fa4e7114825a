"""The questions that an engineer asks, and who wins each on every target and in every unit."""

from typing import NamedTuple

from markdown_blocks import code, table
from results_evidence import Evidence

from cipherbench.db.figures.criteria import METRICS, Criteria
from cipherbench.db.figures.formats import MISSING
from cipherbench.db.figures.rows import Row
from cipherbench.db.ranking import ranges_overlap, rank
from cipherbench.db.views.published import ROUTED_TARGET

# The second counts LUTs alone.
_PER_SIZE, _SIZE = ("tp_logic", "tpa"), ("logic", "area")


class Question(NamedTuple):
    title: str
    size: str
    metrics: tuple[str, ...]
    """The first decides, and the other is the same figure in another unit."""


LONG = Question("throughput per area on long messages", "long", _PER_SIZE)
SHORT = Question("throughput per area at 64 bytes", "64", _PER_SIZE)
FASTEST = Question("most throughput", "long", ("throughput",))
SMALLEST = Question("least area", "long", _SIZE)
QUICKEST = Question("least latency", "64", ("latency",))
QUESTIONS = (LONG, SHORT, FASTEST, SMALLEST, QUICKEST)


def choices(evidence: Evidence, **fields: object) -> list[Row]:
    """A ranking of every design that could be recommended for general use."""
    asked = {"each": True, "security": "not-broken", "restricted": False} | fields
    return list(rank(evidence.candidates.values(), Criteria.model_validate(asked)).rows)


def answers(evidence: Evidence, question: Question, **fields: object) -> list[Row]:
    return choices(evidence, **{"by": question.metrics[0], "size": question.size} | fields)


class Contest(NamedTuple):
    target: str
    by: str
    rows: list[Row]

    @property
    def leaders(self) -> list[Row]:
        """The best, and those that noise cannot tell from it."""
        best = self.rows[0]
        return [
            row
            for row in self.rows
            if row.value(self.by) == best.value(self.by) or ranges_overlap(best, row, self.by)
        ]

    def __str__(self) -> str:
        counts_luts = self.by in (_PER_SIZE[1], _SIZE[1])
        return self.target + " by LUTs alone" * counts_luts


def contests(evidence: Evidence, question: Question) -> list[Contest]:
    """That on the front page's target comes first. There are none without it."""
    others = sorted({target for _, target in evidence.candidates} - {ROUTED_TARGET})
    found = []
    for target in (ROUTED_TARGET, *others):
        for by in question.metrics:
            rows = answers(evidence, question, target=target, by=by)
            # On standard cells the logic is the area.
            if rows and (by == question.metrics[0] or rows[0].luts is not None):
                found.append(Contest(target, by, rows))
    return found if found and found[0].target == ROUTED_TARGET else []


class Robustness(NamedTuple):
    winner: Row
    kept: list[Contest]
    lost: list[Contest]


def robustness(evidence: Evidence, question: Question) -> Robustness | None:
    """Whether the winner's cipher wins elsewhere. A target that has not tried it says nothing."""
    if not (held := contests(evidence, question)):
        return None
    winner, kept, lost = held[0].rows[0], [], []
    for contest in held[1:]:
        tried = evidence.candidates.get((winner.design, contest.target))
        if any(row.cipher == winner.cipher for row in contest.leaders):
            kept += [contest] if len({row.cipher for row in contest.rows}) > 1 else []
        elif tried and not tried.stale:
            lost.append(contest)
    return Robustness(winner, kept, lost)


def section(evidence: Evidence) -> list[str]:
    cells: dict[str, dict[Question, str]] = {}
    for question in QUESTIONS:
        for contest in contests(evidence, question):
            best, figure = contest.rows[0], METRICS[contest.by]
            said = f"{code(best.design)}, {figure.text(best)} (of {len(contest.rows)})"
            cells.setdefault(str(contest), {})[question] = said
    lines = ([name, *(row.get(q, MISSING) for q in QUESTIONS)] for name, row in cells.items())
    return [
        "## The winners on each target",
        "Each cell has the best design, its figure, and how many designs took part. The figures "
        "are in Mbit/s per unit of area, Mbit/s, units of area and nanoseconds. Broken ciphers and "
        "restricted designs are left out. Targets differ in which designs they have "
        "([coverage](#coverage)), so the findings count a win as lost only on a target where the "
        "winner was tried.",
        table(["target", *(question.title for question in QUESTIONS)], sorted(lines)),
    ]
