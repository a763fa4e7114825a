"""Holds cycle counts to the baseline's, exactly, and says where the difference lies."""

from collections.abc import Mapping

from cipherbench.harness.gate.baseline import Count
from cipherbench.harness.gate.findings import Finding

_CASES_SHOWN = 6
_Change = tuple[str, str, float, float]
"""The case, the count's name, and its values before and now."""


def judge_cycles(before: Mapping[str, Count], now: Mapping[str, Count], block: int) -> Finding:
    if lost := [case for case in before if case not in now]:
        return Finding("cycles", "failed", f"no longer accepted: {'; '.join(lost[:_CASES_SHOWN])}")
    changes = [
        (case, name, old, new)
        for case, counts in before.items()
        for name, old, new in zip(Count._fields, counts, now[case], strict=True)
        if old is not None and new is not None and old != new
    ]
    slower = [change for change in changes if change[3] > change[2]]
    if not changes:
        gained = len(now) - len(before)
        if gained:
            return Finding("cycles", "improved", f"the same, and {gained} more cases are accepted")
        return Finding("cycles", "passed", f"the same in all {len(before)} cases")
    shown = slower or changes
    cases: dict[str, list[str]] = {}
    for case, name, old, new in shown:
        cases.setdefault(case, []).append(f"{name.replace('_', ' ')} {old:,.10g} -> {new:,.10g}")
    details = [f"{case}: {', '.join(counts)}" for case, counts in cases.items()]
    rest = [f"and {len(details) - _CASES_SHOWN} more cases"] * (len(details) > _CASES_SHOWN)
    message = _cause(shown[0], before, now, block)
    return Finding(
        "cycles", "failed" if slower else "improved", message, details[:_CASES_SHOWN] + rest
    )


def _cause(
    first: _Change, before: Mapping[str, Count], now: Mapping[str, Count], block_bytes: int
) -> str:
    """Splits the change of one operation into a part for each block and one for each message."""
    case, name, old, new = first
    operation, size = _parts(case)
    pairs = {
        _parts(other)[1]: (getattr(before[other], name), getattr(now[other], name))
        for other in before
        if _parts(other)[0] == operation
    }
    extra = {at: pair[1] - pair[0] for at, pair in pairs.items() if None not in pair}
    measure = "" if name == "cycles" else f" ({name.replace('_', ' ')})"
    sizes = sorted(at for at in extra if at % block_bytes == 0)
    if len(sizes) >= 2:
        small, large = sizes[-2:]
        per_block = (extra[large] - extra[small]) * block_bytes / (large - small)
        per_message = extra[large] - per_block * large / block_bytes
        parts = {f"each {block_bytes}-byte block": per_block, "each message": per_message}
        said = [f"{cycles:+.3g} for {part}" for part, cycles in parts.items() if abs(cycles) > 1e-3]
        # The split is no cause if it goes against the case that is being explained.
        if said and (per_message + per_block * size / block_bytes) * (new - old) > 0:
            return f"{' and '.join(said)}, to {operation}{measure}"
    return f"{new - old:+.4g}, to {case}{measure}"


def _parts(case: str) -> tuple[str, int]:
    """Its operation and its bytes."""
    operation, _, size = case.rpartition(", ")
    return operation, int(size.removesuffix(" bytes"))
