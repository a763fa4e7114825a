"""What a design was verified against. The gate does not accept less than its baseline had."""

from collections.abc import Iterator

from pydantic import NonNegativeInt

from cipherbench.db.conformance import FaultKind, grade_of, in_words
from cipherbench.db.interfaces import Strictness
from cipherbench.db.records import Basis, ClosedRecord, Result


class VerifiedAgainst(ClosedRecord):
    against: Basis
    checks: Strictness | None
    known_answers: NonNegativeInt
    cases: tuple[str, ...]
    """The kinds of case that were run."""
    stall_failures_excused: bool
    reset_failures_excused: bool = False
    needs_zeros: bool = False

    @property
    def faults(self) -> set[FaultKind]:
        has: dict[FaultKind, bool] = {
            "needs a stall": self.stall_failures_excused,
            "needs a reset": self.reset_failures_excused,
            "needs zeros at power-up": self.needs_zeros,
        }
        return {kind for kind in has if has[kind]}


def evidence_of(result: Result) -> VerifiedAgainst:
    verification = result.verification
    assert verification is not None
    return VerifiedAgainst(
        against=verification.against,
        checks=verification.checks,
        known_answers=verification.known_answers,
        cases=tuple(sorted(kind for kind, count in verification.cases.items() if count)),
        stall_failures_excused=verification.stall_failures > 0,
        reset_failures_excused="needs a reset" in result.faults,
        needs_zeros="needs zeros at power-up" in result.faults,
    )


def lost_grade(before: VerifiedAgainst, now: VerifiedAgainst) -> str | None:
    """Says how the grade has dropped. A fragile design may not gain another fault."""
    was, grade = grade_of(before.checks, before.faults), grade_of(now.checks, now.faults)
    change = f"it is still {grade}" if was == grade else f"its grade dropped from {was} to {grade}"
    if new := now.faults - before.faults:
        return f"{change}: it now {in_words(new)}"
    return change if (was, grade) == ("strict", "api") else None


def shortfalls(before: VerifiedAgainst, now: VerifiedAgainst) -> Iterator[str]:
    """Names each way in which `now` shows less about the design than `before` did."""
    # A model's random cases decrypt too, and so take the place of round trips.
    covered = {*now.cases, "round trip"} if now.against == "model" else {*now.cases}
    if before.against == "model" and now.against != "model":
        yield "no model, where the baseline had one"
    elif lost := [kind for kind in before.cases if kind not in covered]:
        yield f"no cases of these kinds: {', '.join(lost)}"
    if before.checks == "strict" and now.checks != "strict":
        yield f"the checks '{now.checks}', where the baseline had 'strict'"
    if now.known_answers < before.known_answers:
        yield f"{now.known_answers:,} known answers, and the baseline had {before.known_answers:,}"
