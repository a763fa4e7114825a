"""What a suite found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from cipherbench.db.conformance import Grade, answers_are_right, grade_of, in_words
from cipherbench.db.interfaces import Strictness
from cipherbench.db.records import Basis, FaultKind, Level, LongRate, Timing, Verification
from cipherbench.harness.verification.operations import Case, Operation
from cipherbench.harness.verification.verdict import Symptom

ONLY_STALLS = "right without stalls, and fails only under stalls"
_HINTS: dict[FaultKind, str] = {
    "accepted forgery": "The core accepts a forgery, which nothing excuses",
    "needs zeros at power-up": "The case passes if all registers power up at zero, "
    "so one of them lacks a reset",
    "needs a reset": "The case passes unless a reset interrupts an operation, "
    "so a register has an initial value in place of a reset",
}
_TO_ACCEPT = "To accept that, add it with --{flag}, or set {key} = true in its description"

Condition = Literal["needs a reset", "needs zeros at power-up", "needs a stall"]


class Failure(NamedTuple):
    case: Case
    symptom: Symptom
    fault: str
    needs: Condition | None = None
    """None if the case also fails with no stall, no second reset, and zeros at power-up."""
    at: int = 0
    """The index of the operation that failed."""

    @property
    def kind(self) -> FaultKind:
        """An accepted forgery is one under any stall or reset, once registers start at zero."""
        if self.symptom == "accepted forgery" and self.needs != "needs zeros at power-up":
            return self.symptom
        return self.needs or self.symptom

    @property
    def gravity(self) -> int:
        """The gravest is 0."""
        return get_args(FaultKind).index(self.kind)

    def __str__(self) -> str:
        return f"case {self.case.name}, {self.fault}"


class RecordCycles(NamedTuple):
    """One operation of pdi.txt, timed by itself."""

    operation: Operation
    cycles: int


@dataclass(frozen=True)
class Report:
    passed: Counter[str]
    """Cases, by group. Known answers count by the record."""
    skipped: int
    failures: Sequence[Failure]
    """The gravest first."""
    timings: Sequence[Timing]
    """Empty unless its answers are right."""
    rates: Sequence[LongRate]
    checks: Strictness
    against: Basis = "model"
    allowed: Sequence[Failure] = ()
    """In place of `failures`, if the description accepts them all."""
    record_cycles: Sequence[RecordCycles] = ()
    fifo_bytes: int | None = None
    partial_timings: Sequence[Timing] = ()
    blame: str | None = None
    """Whether the source fails as its gates do. Only a build asks."""
    shortest: Failure | None = None
    """Of the gravest kind, once its cases have been cut down."""
    cause: str | None = None
    """The stall or the registers that the shortest case needs."""

    @property
    def example(self) -> Failure:
        """The one failure to show."""
        return self.shortest or (self.failures or self.allowed)[0]

    @property
    def kinds(self) -> tuple[FaultKind, ...]:
        """Of its failures, the gravest first."""
        return tuple(dict.fromkeys(failure.kind for failure in self.failures))

    @property
    def faults(self) -> tuple[FaultKind, ...]:
        """As `kinds`, whether or not the description accepts them."""
        return self.kinds or tuple(dict.fromkeys(failure.kind for failure in self.allowed))

    @property
    def conformance(self) -> Grade | None:
        return grade_of(self.checks, self.faults)

    @property
    def is_measurable(self) -> bool:
        return answers_are_right(self.faults)

    @property
    def verdict(self) -> str:
        """The grade of a core that is fragile or unsafe, with its reason. Otherwise empty."""
        if self.only_under_stalls:
            return f"it is fragile: it is {ONLY_STALLS}"
        if self.faults and self.conformance:
            return f"it is {self.conformance}: it {in_words(self.faults)}"
        return ""

    @property
    def all_timings(self) -> list[Timing]:
        return [*self.timings, *self.partial_timings]

    @property
    def hint(self) -> str | None:
        """What the gravest failure means, or what to do about it."""
        hints = [_HINTS.get(kind) for kind in self.kinds[:1]] + [self.cause]
        if self.failures and self.conformance == "fragile":
            key = "allow_stall_failures" if self.only_under_stalls else "allow_fragile"
            hints.append(_TO_ACCEPT.format(flag=key.replace("_", "-"), key=key))
        return ". ".join(filter(None, hints)) or None

    @property
    def only_under_stalls(self) -> bool:
        return self.faults == ("needs a stall",)

    @property
    def summary(self) -> str:
        failures = self.failures or self.allowed
        groups = Counter(failure.case.group for failure in failures)
        counts = ", ".join(f"{count} {group}" for group, count in groups.items())
        text = f"{self.example} (failed cases: {counts})"
        return f"{text}. {self.hint}" if self.hint else text

    def record(self, level: Level, netlist: "Report | None" = None) -> Verification:
        """For a result. This report is the RTL's."""
        both = self, netlist or self
        gravest = min(
            (report for report in both if report.faults),
            key=lambda report: get_args(FaultKind).index(report.faults[0]),
            default=None,
        )
        return Verification(
            level=level,
            known_answers=self.passed["known answer"],
            skipped=self.skipped,
            cases=self.passed,
            against=self.against,
            checks=self.checks,
            stall_failures=max(
                sum(each.kind == "needs a stall" for each in (*report.failures, *report.allowed))
                for report in both
            ),
            rtl_faults=self.faults,
            failure=gravest and ". ".join(filter(None, [gravest.summary, gravest.blame])),
            fifo_bytes=self.fifo_bytes,
        )


def faults_of(*reports: Report | None) -> tuple[FaultKind, ...]:
    """Those that any of them has, the gravest first."""
    found = {fault for report in reports if report for fault in report.faults}
    return tuple(kind for kind in get_args(FaultKind) if kind in found)
