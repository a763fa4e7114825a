"""The questions that an engineer asks, and who wins each on every target and in every unit."""

from collections.abc import Sequence
from typing import NamedTuple

from markdown_blocks import bullets, code, table
from results_evidence import (
    AREA_NOISE,
    CELLS_NOISE,
    CELLS_TARGET,
    CLOSE,
    CONGESTED,
    TOO_LARGE,
    Evidence,
)

from cipherbench.db.figures.criteria import METRICS, Criteria
from cipherbench.db.figures.formats import MISSING, number
from cipherbench.db.figures.rows import Row
from cipherbench.db.ranking import rank
from cipherbench.db.views.published import ROUTED_TARGET

# The second counts LUTs alone.
_PER_SIZE, _SIZE = ("tp_logic", "tpa"), ("logic", "area")
_FULL_TAG_BITS = 128


class Question(NamedTuple):
    title: str
    size: str
    metrics: tuple[str, ...]
    """The first decides, and the other is the same figure in another unit."""
    new_key: bool = False
    target: str = ROUTED_TARGET

    @property
    def keeps_key(self) -> bool:
        """Whether a core that must load its key each time is at a disadvantage."""
        return self.size != "long" and not self.new_key


LONG = Question("throughput per logic on long messages", "long", _PER_SIZE)
SHORT = Question("throughput per logic at 64 bytes", "64", _PER_SIZE)
FASTEST = Question("most throughput", "long", ("throughput",))
SMALLEST = Question("least logic", "long", _SIZE)
QUICKEST = Question("least latency", "64", ("latency",))
QUESTIONS = (LONG, SHORT, FASTEST, SMALLEST, QUICKEST)
ENERGY_LONG = Question("energy on long messages", "long", ("energy",), target=CELLS_TARGET)
ENERGY_SHORT = Question("energy at 64 bytes", "64", ("energy",), target=CELLS_TARGET)


def choices(evidence: Evidence, **fields: object) -> list[Row]:
    """A ranking of every design that could be recommended for general use."""
    asked = {"each": True, "security": "not-broken", "restricted": False} | fields
    return list(rank(evidence.candidates.values(), Criteria.model_validate(asked)).rows)


def answers(evidence: Evidence, question: Question, **fields: object) -> list[Row]:
    asked = {"by": question.metrics[0], "size": question.size, "new_key": question.new_key}
    return choices(evidence, **asked | {"target": question.target} | fields)


def with_warnings(row: Row) -> str:
    """The design's name, with what an engineer must know before choosing it."""
    warnings = [
        *["fragile"] * (row.conformance == "fragile"),
        *["restricted"] * row.restricted,
        *["security unknown"] * (row.security_status == "unknown"),
        *[f"{row.tag_bits}-bit tag"] * (row.tag_bits < _FULL_TAG_BITS),
    ]
    return code(row.design) + f" ({', '.join(warnings)})" * bool(warnings)


def smaller_but_unsafe(evidence: Evidence) -> str:
    """A sentence, if the smallest design owes its place to a rival's fault."""
    least = min((row.logic for row in answers(evidence, SMALLEST)), default=0)
    return " ".join(
        f"On `{ROUTED_TARGET}`, {code(row.design)} is smaller still, with {number(row.logic)} "
        "LUTs and flip-flops, but it is unsafe."
        for row in evidence.unsafe_rows()
        if row.kind == "aead" and row.logic < least
    )


def near_ties(evidence: Evidence, rows: Sequence[Row], by: str) -> list[Row]:
    """The designs that noise cannot tell from the first row."""
    return [row for row in rows[1:] if evidence.ties(rows[0], row, by)]


def rivals(evidence: Evidence, rows: Sequence[Row], by: str) -> list[Row]:
    """The near ties that compute another cipher."""
    return [row for row in near_ties(evidence, rows, by) if row.cipher != rows[0].cipher]


class Contest(NamedTuple):
    target: str
    by: str
    rows: list[Row]
    rivals: list[Row]

    @property
    def leaders(self) -> list[str]:
        """The best cipher, and those that tie with it."""
        return list(dict.fromkeys(row.cipher for row in (self.rows[0], *self.rivals)))

    @property
    def counts_luts(self) -> bool:
        return self.by in (_PER_SIZE[1], _SIZE[1])

    def __str__(self) -> str:
        return self.target + " by LUTs alone" * self.counts_luts


def contests(evidence: Evidence, question: Question) -> list[Contest]:
    """That on the front page's target comes first. There are none without it."""
    others = sorted({target for _, target in evidence.candidates} - {ROUTED_TARGET})
    found = []
    for target in (ROUTED_TARGET, *others):
        for by in question.metrics:
            rows = answers(evidence, question, target=target, by=by)
            # On standard cells the logic is the area.
            if rows and (by == question.metrics[0] or rows[0].luts is not None):
                found.append(Contest(target, by, rows, rivals(evidence, rows, by)))
    return found if found and found[0].target == ROUTED_TARGET else []


class Robustness(NamedTuple):
    first: Contest
    kept: list[Contest]
    tied: list[Contest]
    lost: list[Contest]

    @property
    def cipher(self) -> str:
        return self.first.leaders[0]


def robustness(evidence: Evidence, question: Question) -> Robustness | None:
    """Whether the winner's cipher wins elsewhere. A target that has not tried it is silent."""
    held = contests(evidence, question)
    if not held:
        return None
    found, winner = Robustness(held[0], [], [], []), held[0].rows[0].design
    for contest in held[1:]:
        was_ranked = any(row.design == winner for row in contest.rows)
        if found.cipher not in contest.leaders:
            if was_ranked or evidence.absence(winner, contest.target) in (TOO_LARGE, CONGESTED):
                found.lost.append(contest)
        elif held[0].rivals:
            continue  # A lead within noise is no win that could be kept.
        elif contest.rivals:
            found.tied.append(contest)
        elif len({row.cipher for row in contest.rows}) > 1:
            found.kept.append(contest)
    return found


def section(evidence: Evidence) -> list[str]:
    cells: dict[str, dict[Question, str]] = {}
    for question in QUESTIONS:
        for contest in contests(evidence, question):
            best, figure = contest.rows[0], METRICS[contest.by]
            said = f"{with_warnings(best)}, {figure.text(best)} (of {len(contest.rows)})"
            close = f"; {CLOSE}: {code(*(row.design for row in contest.rivals))}"
            cells.setdefault(str(contest), {})[question] = said + close * bool(contest.rivals)
    lines = ([name, *(row.get(q, MISSING) for q in QUESTIONS)] for name, row in cells.items())
    results = (candidate.result for candidate in evidence.candidates.values())
    bases = {result.target: result.clock_basis for result in results if result.clock_basis}
    return [
        "## The winners on each target",
        "Each cell has the best design, its figure, how many designs took part, and any design of "
        "another cipher that ties with it. Throughput is in Mbit/s and latency in nanoseconds. "
        "A row that says so counts LUTs in place of "
        "[logic](method.md#logic), in which a flip-flop counts as half a LUT on Xilinx devices. "
        "Broken ciphers and restricted designs are left out. Targets differ in which designs they "
        "have ([coverage](#coverage)), so the findings count a win as lost only on a target where "
        "the winner was tried.",
        f"{evidence.noise_rule()} Sizes within {AREA_NOISE:.0%} of each other are also {CLOSE}, "
        f"and on `{CELLS_TARGET}` any figures within {CELLS_NOISE:.0%}.",
        table(["target", *(question.title for question in QUESTIONS)], sorted(lines)),
        bullets(f"Figures on `{target}` are {basis}." for target, basis in sorted(bases.items())),
    ]
