"""Cuts a failed case down to the fewest operations and stalls with which it still fails."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cipherbench.harness.verification.operations import Case
from cipherbench.harness.verification.report import Failure

_FAILURES_TRIED = 6
_FRAMING_BYTES = 64


def shorter_cases(failures: Sequence[Failure]) -> list[Case]:
    """Parts of the most promising of the failures, to be run."""
    by_promise = sorted(failures, key=lambda failure: _preference(failure, alone=True))
    cases = (case for failure in by_promise[:_FAILURES_TRIED] for case in _parts(failure))
    return list({case.name: case for case in cases}.values())


def shortest(failures: Sequence[Failure]) -> Failure:
    return min(failures, key=_preference)


def cut(case: Case, change: str) -> Case | None:
    """The case NAME+CHANGE. None if no such change makes a lawful case of it."""
    name = f"{case.name}+{change}"
    if (stream := change.removeprefix("only-")) in case.stalls:
        return replace(case, name=name, stalls={stream: case.stalls[stream]})
    found = re.fullmatch(r"operations?-([1-9][0-9]{0,5})(?:-to-([0-9]{1,6}))?", change)
    if found is None or case.twin:
        return None
    first, last = int(found[1]) - 1, int(found[2] or found[1])
    kept = list(case.operations[first:last])
    if first:
        # What a core must refuse may depend on all that came before.
        if any(op.outcome == "refused" or op.earlier_keys for op in case.operations[:last]):
            return None
        for at in [at for at, op in enumerate(kept) if op.mode != "hash"][:1]:
            kept[at] = replace(kept[at], new_key=True)
    return replace(case, name=name, operations=tuple(kept), records=()) if kept else None


def _parts(failure: Failure) -> Iterator[Case]:
    """The operation that failed: alone, after the one before it, and after all before it."""
    case, last = failure.case, failure.at + 1
    spans = [case]
    for first in dict.fromkeys([last, max(last - 1, 1), 1]):
        change = f"operation-{last}" if first == last else f"operations-{first}-to-{last}"
        if last - first + 1 < len(case.operations) and (part := cut(case, change)):
            spans.append(part)
    yield from spans[1:]
    if len(case.stalls) > 1:
        yield from filter(None, (cut(span, f"only-{s}") for span in spans for s in case.stalls))


def _preference(failure: Failure, alone: bool = False) -> tuple[float, ...]:
    """An answer from outside the core comes first, and a forgery whose case names the change."""
    case = failure.case
    failed = case.operations[failure.at]
    operations = [failed] if alone else case.operations
    size = sum(_FRAMING_BYTES + len(op.ad) + len(op.data) for op in operations)
    return (
        bool(failed.assumed),
        failed.self_answered,
        failure.kind == "accepted forgery" and case.group != "forgery",
        size,
        bool(case.reset_cycle),
        len(case.stalls),
        max((stall.cycles_a_word for stall in case.stalls.values()), default=1),
    )
