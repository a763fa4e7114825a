"""The findings that open the results: each is one line, computed from the figures."""

from collections import Counter
from collections.abc import Callable, Sequence

import results_cells
import results_claims
import results_public
from markdown_blocks import code, sentences
from results_contests import (
    ENERGY_LONG,
    ENERGY_SHORT,
    FASTEST,
    LONG,
    QUESTIONS,
    QUICKEST,
    SHORT,
    SMALLEST,
    Contest,
    Question,
    answers,
    near_ties,
    robustness,
    smaller_but_unsafe,
    with_warnings,
)
from results_evidence import (
    CELLS_NOISE,
    CELLS_TARGET,
    CLOSE,
    FAILS,
    HOLDS,
    UNMEASURED,
    Evidence,
    Wanted,
)

from cipherbench.db.figures.criteria import METRICS
from cipherbench.db.figures.rows import Row
from cipherbench.db.views.published import ROUTED_TARGET
from cipherbench.db.wording import listed


def _best(evidence: Evidence, rows: Sequence[Row], by: str) -> str:
    if not rows:
        return UNMEASURED
    best, figure = rows[0], METRICS[by]
    size = "GE" if best.luts is None else "LUTs and flip-flops"
    unit = {"logic": size, "latency": "ns"}.get(by, figure.unit_for("LUTs"))
    said = f"{with_warnings(best)}, with {figure.text(best)} {unit}"
    if best.key_reloaded and best.size != "long":
        said += " including the loading of its key"
    tied = [code(row.design) for row in near_ties(evidence, rows, by)]
    return said + (f", within noise of {listed(tied)}" if tied else "")


def _choice(evidence: Evidence, question: Question) -> str:
    by, rows = question.metrics[0], answers(evidence, question)
    standard = [row for row in rows if row.security_status == "standard"]
    also = f"; of the standard ciphers it is {_best(evidence, standard, by)}"
    return _best(evidence, rows, by) + also * bool(standard and standard[0] is not rows[0]) + "."


def long_messages(evidence: Evidence) -> str:
    return (
        f"**On long messages**, the most efficient design is {_choice(evidence, LONG)} "
        f"The fastest is {_choice(evidence, FASTEST)}"
    )


def short_messages(evidence: Evidence) -> str:
    return f"**On 64-byte messages**, the most efficient design is {_choice(evidence, SHORT)}"


def least_logic(evidence: Evidence) -> str:
    on_cells = _best(evidence, answers(evidence, SMALLEST, target=CELLS_TARGET), "logic")
    return sentences(
        f"**The smallest** design is {_choice(evidence, SMALLEST)}",
        f"The smallest on `{CELLS_TARGET}` is {on_cells}.",
        smaller_but_unsafe(evidence),
    )


def least_latency(evidence: Evidence) -> str:
    engines = answers(evidence, QUICKEST, ports="full-block", restricted=True)
    return (
        f"**The quickest** to answer a 64-byte message is {_choice(evidence, QUICKEST)} The "
        f"quickest engine for memory, which has no API, is {_best(evidence, engines, 'latency')}."
    )


def least_energy(evidence: Evidence) -> str:
    long, short = (
        _best(evidence, answers(evidence, question), "energy")
        for question in (ENERGY_LONG, ENERGY_SHORT)
    )
    return (
        f"**For the least energy** on `{CELLS_TARGET}`, the best design on long messages is "
        f"{long}. On 64-byte messages it is {short}."
    )


def _where(won: Sequence[Contest]) -> str:
    """With the size of each field, since a win over fewer designs says less."""
    targets = (f"{c.target} (of {len(c.rows)} designs)" for c in won if not c.counts_luts)
    by_luts = any(contest.counts_luts for contest in won)
    return f"on {listed(targets)}" + ". That also holds if only LUTs are counted" * by_luts


def wins_that_hold(evidence: Evidence) -> str:
    titles: dict[tuple[str, str], list[str]] = {}
    for question in QUESTIONS:
        found = robustness(evidence, question)
        if found and found.kept and not (found.lost or found.tied):
            won = found.cipher, _where([found.first, *found.kept])
            titles.setdefault(won, []).append(f"for {question.title}")
    wins = (f"{cipher} is first {listed(own)}, {where}" for (cipher, where), own in titles.items())
    return f"**Wins that hold** wherever they were tried: {'. '.join(wins) or 'none'}."


def _places(contests: Sequence[Contest]) -> str:
    in_logic = [contest.target for contest in contests if not contest.counts_luts]
    in_luts_alone = [contest.target for contest in contests if contest.target not in in_logic]
    said = [f"on {listed(in_logic)}"] * bool(in_logic)
    said += [f"on {listed(in_luts_alone)} if only LUTs are counted"] * bool(in_luts_alone)
    return ", and ".join(said)


def wins_that_fall(evidence: Evidence) -> str:
    falls, losers = [], dict[str, set[str]]()
    for question in QUESTIONS:
        if (found := robustness(evidence, question)) and (found.lost or found.tied):
            places: dict[str, list[Contest]] = {}
            for verb, where in (("loses to", found.lost), ("ties with", found.tied)):
                for contest in where:
                    other = next(cipher for cipher in contest.leaders if cipher != found.cipher)
                    places.setdefault(f"{verb} {other}", []).append(contest)
            outcomes = ". It ".join(f"{what} {_places(on)}" for what, on in places.items())
            falls.append(f"For {question.title}, {found.cipher} {outcomes}")
            for contest in found.lost:
                if METRICS[contest.by].metric.clock_exponent:
                    losers.setdefault(contest.target, set()).add(found.first.rows[0].design)
    causes = (results_claims.held_by_api(evidence, sorted(own), on) for on, own in losers.items())
    said = ". ".join(falls) or "none"
    return sentences(f"**Wins that depend on the target or the unit:** {said}.", *causes)


def ours_and_public(evidence: Evidence) -> str:
    outcomes: dict[str, list[str]] = {}
    for question in results_public.QUESTIONS:
        if pair := results_public.best_of_each(evidence, question):
            better = pair.better(evidence, question.metrics[0])
            outcomes.setdefault(better, []).append(f"{question.title} ({code(pair.public.design)})")
    if not outcomes:
        return f"**Against public cores**, ours are {UNMEASURED}."
    verbs = {"public": "loses", CLOSE: "ties"}
    said = [
        f"wins {len(outcomes.get('ours', ()))} of {sum(map(len, outcomes.values()))} comparisons"
    ]
    said += [f"{verb} on {listed(outcomes[it])}" for it, verb in verbs.items() if it in outcomes]
    return (
        f"**Against [public cores]({results_public.PAGE_NAME})**, on ports of up to 32 bits, our "
        "best design for each question "
        f"{'. It '.join(said)}. We tuned ours on these tools, and their authors did not."
    )


def papers(evidence: Evidence) -> str:
    asked = (*results_claims.QUESTIONS, *results_cells.QUESTIONS)
    claims = [claim for question in asked for claim in question(evidence).claims]
    stated = [claim for claim in claims if claim.is_stated]
    others = Counter(claim.verdict for claim in claims if not claim.is_stated)
    verdicts = Counter(claim.verdict for claim in stated)
    undecided = len(stated) - verdicts[HOLDS] - verdicts[FAILS]
    fallen = "".join(f"\n  - {claim}" for claim in stated if claim.verdict == FAILS)
    return (
        f"**Of {len(stated)} [claims in the papers]({results_claims.PAGE_NAME})**, "
        f"{verdicts[HOLDS]} hold for our cores, and we cannot decide {undecided}. We drew "
        f"{others.total()} more comparisons from the papers, and {others[FAILS]} of those fail. "
        "A failure here says nothing against a paper's own measurements. "
        + (f"The claims that fail are:{fallen}" if fallen else "No claim fails.")
    )


def broken(evidence: Evidence) -> str:
    results = (candidate.result for candidate in evidence.candidates.values())
    names = sorted({r.facts.cipher for r in results if r.security.status == "broken"})
    return (
        f"**Do not use** {listed(names)}, whatever the figures: see the "
        "[security status](method.md#security-status)."
        if names
        else "No cipher here is known to be broken."
    )


def _could_win(evidence: Evidence, design: str) -> bool:
    known = (c.result for (name, _), c in evidence.candidates.items() if name == design)
    return all(r.facts.kind == "aead" and r.security.status != "broken" for r in known)


def scope(evidence: Evidence, wanted: Wanted, page: str = "") -> str:
    """What the findings cover, and how many of the designs that could change them are missing.

    `page` is the path of the results, for a text that stands elsewhere.
    """
    missing = Counter(
        target
        for design, target in wanted
        if not evidence.row(design, target)
        and evidence.absence(design, target) == UNMEASURED
        and _could_win(evidence, design)
    )
    gaps = [f"{missing[t]} on `{t}`" for t in (ROUTED_TARGET, CELLS_TARGET) if missing[t]]
    absent = results_public.not_on_cells(evidence)
    return sentences(
        f"These findings are for authenticated encryption on `{ROUTED_TARGET}` (a Lattice ECP5), "
        f"or, where they say so, on `{CELLS_TARGET}` (standard cells after synthesis, at the "
        "typical corner and with no clock tree). The key is already loaded, if the core can keep "
        "one. Efficiency is throughput per unit of logic. Logic is LUTs plus flip-flops, or gate "
        "equivalents (GE) on standard cells. Broken ciphers and cores that failed "
        "verification as unsafe are left out. So are restricted "
        "designs, which refuse some ordinary inputs, except among the engines that encrypt memory.",
        f"`{CELLS_TARGET}` has no figures for {listed(absent)}." if absent else "",
        f"A lead is within noise if [the spread over seeds]({page}#the-winners-on-each-target) "
        "could reverse it.",
        f"On `{CELLS_TARGET}`, a lead of under {CELLS_NOISE:.0%} is within noise.",
        f"**Designs not measured yet could change a winner**: {listed(gaps)}." if gaps else "",
    )


CHOICES: tuple[Callable[[Evidence], str], ...] = (
    *(long_messages, short_messages, least_logic, least_latency, least_energy),
)
FINDINGS = (*CHOICES, wins_that_hold, wins_that_fall, ours_and_public, papers, broken)
