"""The findings that open the results: each is one line, computed from the figures."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import results_cells
import results_claims
import results_public
from markdown_blocks import code
from results_contests import (
    FASTEST,
    LONG,
    QUESTIONS,
    QUICKEST,
    SHORT,
    SMALLEST,
    Contest,
    Question,
    answers,
    choices,
    robustness,
)
from results_evidence import CLOSE, FAILS, HOLDS, UNMEASURED, Evidence

from cipherbench.db.figures.criteria import METRICS
from cipherbench.db.figures.rows import Row
from cipherbench.db.views.published import ROUTED_TARGET

_CELLS = results_cells.TARGET


def _listed(items: Iterable[str]) -> str:
    *first, last = dict.fromkeys(items)
    return f"{', '.join(first)} and {last}" if first else last


def _named(row: Row) -> str:
    """With what an engineer must know before choosing it."""
    warnings = [
        *["fragile"] * (row.conformance == "fragile"),
        *["restricted"] * row.restricted,
        *["security not assessed"] * (row.security_status == "unknown"),
    ]
    return code(row.design) + f" ({', '.join(warnings)})" * bool(warnings)


def _best(rows: Sequence[Row], by: str) -> str:
    if not rows:
        return UNMEASURED
    best, *tied = Contest(rows[0].target, by, list(rows)).leaders
    figure = METRICS[by]
    unit = {"logic": "GE" if best.luts is None else "LUTs and flip-flops", "latency": "ns"}
    said = f"{_named(best)}, with {figure.text(best)} {unit.get(by, figure.unit_for('LUTs'))}"
    rivals = [code(row.design) for row in tied if row.cipher != best.cipher]
    return said + (f", within noise of {_listed(rivals)}" if rivals else "")


def _choice(evidence: Evidence, question: Question) -> str:
    by, rows = question.metrics[0], answers(evidence, question)
    standard = [row for row in rows if row.security_status == "standard"]
    also = f" Of the standard ciphers it is {_best(standard, by)}."
    return f"{_best(rows, by)}." + also * bool(standard and standard[0] is not rows[0])


def long_messages(evidence: Evidence) -> str:
    return (
        f"**Long messages:** the best throughput per area is {_choice(evidence, LONG)} "
        f"The fastest is {_choice(evidence, FASTEST)}"
    )


def short_messages(evidence: Evidence) -> str:
    return f"**64-byte messages:** the best throughput per area is {_choice(evidence, SHORT)}"


def least_area(evidence: Evidence) -> str:
    on_cells = _best(answers(evidence, SMALLEST, target=_CELLS), "logic")
    return f"**Least area** is {_choice(evidence, SMALLEST)} On `{_CELLS}` it is {on_cells}."


def least_latency(evidence: Evidence) -> str:
    engines = answers(evidence, QUICKEST, ports="full-block", restricted=True)
    return (
        f"**Least latency** for 64 bytes is {_choice(evidence, QUICKEST)} Of the engines for "
        f"memory, which have no API, it is {_best(engines, 'latency')}."
    )


def least_energy(evidence: Evidence) -> str:
    long, short = (choices(evidence, target=_CELLS, by="energy", size=s) for s in ("long", "64"))
    return (
        f"**Least energy** on `{_CELLS}` is {_best(long, 'energy')}. "
        f"For 64-byte messages it is {_best(short, 'energy')}."
    )


def wins_that_hold(evidence: Evidence) -> str:
    wins = [
        f"{found.winner.cipher} for {question.title} (also on {_listed(map(str, found.kept))})"
        for question in QUESTIONS
        if (found := robustness(evidence, question)) and found.kept and not found.lost
    ]
    return f"**Wins that hold** wherever they were tried: {'; '.join(wins) or 'none'}."


def wins_that_fall(evidence: Evidence) -> str:
    losses = []
    for question in QUESTIONS:
        if (found := robustness(evidence, question)) and found.lost:
            places: dict[str, list[str]] = {}
            for contest in found.lost:
                places.setdefault(contest.rows[0].cipher, []).append(str(contest))
            to = _listed(f"to {cipher} on {_listed(where)}" for cipher, where in places.items())
            losses.append(f"for {question.title}, {found.winner.cipher} loses {to}")
    return f"**Wins that depend on the target or the unit:** {'; '.join(losses) or 'none'}."


def ours_and_public(evidence: Evidence) -> str:
    sides = {question: results_public.best_of_each(evidence, question) for question in QUESTIONS}
    contested = {question: pair for question, pair in sides.items() if pair}
    if not contested:
        return f"**Against public cores**, ours are {UNMEASURED}."
    lost = [
        f"{question.title} (to {code(pair.public.design)})"
        for question, pair in contested.items()
        if pair.public_wins(question.metrics[0])
    ]
    return (
        f"**Against [public cores]({results_public.PAGE_NAME})**, our best design "
        + (f"loses on {_listed(lost)}." if lost else "loses on none of these questions.")
        + " We tuned ours on these tools, and their authors did not."
    )


def papers(evidence: Evidence) -> str:
    asked = (*results_claims.QUESTIONS, *results_cells.QUESTIONS)
    claims = [claim for question in asked for claim in question(evidence).claims]
    verdicts = Counter(claim.verdict for claim in claims)
    undecided = len(claims) - verdicts[HOLDS] - verdicts[FAILS] - verdicts[CLOSE]
    fallen = "; ".join(claim.text for claim in claims if claim.verdict == FAILS)
    return (
        f"**Of [the papers' claims]({results_claims.PAGE_NAME})**, {verdicts[HOLDS]} of "
        f"{len(claims)} hold for our cores ({CLOSE}: {verdicts[CLOSE]}; no verdict: {undecided}). "
        f"These do not hold: {fallen or 'none'}."
    )


def broken(evidence: Evidence) -> str:
    results = (candidate.result for candidate in evidence.candidates.values())
    names = sorted({r.facts.cipher for r in results if r.security.status == "broken"})
    return (
        f"**Do not use** {_listed(names)}, whatever the figures: see the "
        "[security status](method.md#security-status)."
        if names
        else "No cipher here is known to be broken."
    )


SCOPE = (
    f"These are for authenticated encryption under a loaded key, on `{ROUTED_TARGET}` (a Lattice "
    "ECP5) unless a target is named. Broken ciphers and restricted designs are left out."
)
CHOICES: tuple[Callable[[Evidence], str], ...] = (
    *(long_messages, short_messages, least_area, least_latency, least_energy),
)
FINDINGS = (*CHOICES, wins_that_hold, wins_that_fall, ours_and_public, papers, broken)
