"""Finds what a failure needs, by running its case again under easier conditions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cipherbench.harness.verification.operations import Case
from cipherbench.harness.verification.report import Condition, Failure
from cipherbench.harness.verification.verdict import Fault

_EASINGS: dict[str, tuple[Condition, str, object]] = {
    "unstalled": ("needs a stall", "stalls", {}),
    "zeroed": ("needs zeros at power-up", "powers_up_at_zero", True),
    "uninterrupted": ("needs a reset", "reset_cycle", 0),
}
"""By the suffix of a case's name: the condition that goes, and the field's value without it."""


class CaseVariant(NamedTuple):
    case: Case
    adds: Condition | None
    """What it has that the variant before it lacks."""


def variants(case: Case) -> list[CaseVariant]:
    """From the easiest conditions up to the case itself, which is the last."""
    found = []
    for suffix, (condition, _, _) in _EASINGS.items():
        if easier := eased(case, suffix):
            found.append(CaseVariant(case, condition))
            case = easier
    return [CaseVariant(case, None), *reversed(found)]


def zeroed(case: Case) -> Case:
    """The case with all its stalls and resets, and with registers that power up at zero."""
    return eased(case, "zeroed") or case


def eased(case: Case, suffix: str) -> Case | None:
    """The case NAME+SUFFIX. None if that suffix takes no condition away from it."""
    _, key, value = _EASINGS.get(suffix, (None, "name", case.name))
    if getattr(case, key) == value:
        return None
    change: dict[str, Any] = {key: value}
    twin = case.twin and replace(case.twin, **change)
    return replace(case, name=f"{case.name}+{suffix}", twin=twin, **change)


def may_depend_on_power_up(failure: Failure) -> bool:
    """Its grade is not known until its stalls have been tried with zeros at power-up."""
    is_forgery = failure.symptom == "accepted forgery" and failure.needs == "needs a stall"
    return failure.needs == "needs zeros at power-up" or is_forgery


def without_false_stalls(failures: Sequence[Failure]) -> list[Failure]:
    """Where only cases with a reset fail under stalls, a missing reset accounts for those too."""
    stalled = [failure for failure in failures if failure.kind == "needs a stall"]
    if any(not each.case.reset_cycle for each in stalled) or not any(
        failure.kind == "needs a reset" for failure in failures
    ):
        return list(failures)
    return [f._replace(needs="needs a reset") if f.kind == "needs a stall" else f for f in failures]


def of_both_runs(first: Sequence[Failure], at_zero: Sequence[Failure]) -> list[Failure]:
    """A failure that the run at zero does not repeat needs zeros.

    If there is none, power-up plays no part, and the cases keep their plain names.
    """
    if cured := _missing_from(at_zero, first):
        return [*at_zero, *(each._replace(needs="needs zeros at power-up") for each in cured)]
    return [*first, *_missing_from(first, at_zero)]


def _missing_from(others: Sequence[Failure], failures: Sequence[Failure]) -> list[Failure]:
    def identity(failure: Failure) -> tuple[str, str]:
        return failure.case.name.partition("+")[0], failure.kind

    known = set(map(identity, others))
    return [failure for failure in failures if identity(failure) not in known]


def diagnosed(failures: Sequence[Failure], faults: Mapping[str, Sequence[Fault]]) -> list[Failure]:
    """The failures of one case, with what each needs. `faults` are its variants', by name."""
    case = failures[0].case
    own = [Fault(failure.symptom, failure.fault) for failure in failures]
    tried = [(variant, faults.get(variant.case.name, own)) for variant in variants(case)]
    failed = [(variant, found[0]) for variant, found in tried if found]
    forged = [(variant, fault) for variant, fault in failed if fault.symptom == "accepted forgery"]
    explained = []
    for failure in failures:
        easiest, _ = (forged if failure.symptom == "accepted forgery" else failed)[0]
        explained.append(failure._replace(needs=easiest.adds))
    # A lesser fault under the harder conditions may have kept the core from a graver one.
    easiest, fault = (forged or failed)[0]
    other = Failure(easiest.case, *fault, easiest.adds, len(case.operations) - 1)
    return explained + [other] * all(other.gravity < failure.gravity for failure in explained)
