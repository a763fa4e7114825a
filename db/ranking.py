"""The one ranking function, which the command line and the site share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

import pandas as pd

from cipherbench.db.records import Result
from cipherbench.db.rows import NOISE_SEEDS, Criteria, Metric, Row, row_of

Staleness = Callable[[Result], str | None]

_METRICS = {"tpa": "tpa", "throughput": "throughput_mbps", "area": "area", "latency": "latency_ns"}


class LeftOut(NamedTuple):
    design: str
    reason: str


@dataclass(frozen=True)
class Ranking:
    criteria: Criteria
    rows: Sequence[Row]
    left_out: Sequence[LeftOut]

    @property
    def title(self) -> str:
        return f"{self.criteria}. {self.rows[0].device}" if self.rows else str(self.criteria)


def latest(results: Iterable[Result], stale: Staleness) -> list[tuple[Result, str | None]]:
    """A result for each design and target, with the reason, if any, that it cannot be ranked.

    Only results of equal effort are comparable. On each target, that is the effort that the most
    designs have had, or else the most recent one.
    """
    ordered = sorted(results, key=lambda result: result.created)
    if not ordered:
        return []
    changes = [stale(result) for result in ordered]
    frame = pd.DataFrame(
        {
            "design": [result.design for result in ordered],
            "target": [result.target for result in ordered],
            "effort": [result.provenance.effort for result in ordered],
            "fresh": [change is None for change in changes],
        }
    )
    frame["age"] = frame.index
    frame = frame.sort_values(["fresh", "age"])
    frame = frame.drop_duplicates(["design", "target", "effort"], keep="last")
    efforts = frame.groupby(["target", "effort"])
    frame["designs"] = efforts["fresh"].transform("sum")
    frame["newest"] = efforts["age"].transform("max")
    common = frame.sort_values(["designs", "newest"]).groupby("target")["effort"].last()
    frame["comparable"] = frame["effort"] == frame["target"].map(common)
    frame = frame.sort_values(["fresh", "comparable", "age"])
    frame = frame.drop_duplicates(["design", "target"], keep="last").sort_values("design")

    chosen = []
    for index, comparable in zip(frame.index, frame["comparable"], strict=True):
        result, reason = ordered[index], None
        if changes[index]:
            reason = f"stale: {changes[index]}"
        elif result.status != "ok":
            reason = (
                result.reason if result.status == "does not fit" else f"failed: {result.reason}"
            )
        elif not comparable:
            reason = "not comparable: built with other tools, options or search budget"
        chosen.append((result, reason))
    return chosen


def default_metric(results: Iterable[Result], target: str) -> Metric:
    built = [result for result in results if result.target == target and result.status == "ok"]
    return "area" if built and not any(result.clocks for result in built) else "tpa"


def rank(results: Iterable[Result], criteria: Criteria, stale: Staleness) -> Ranking:
    on_target = (result for result in results if result.target == criteria.target)
    return _rank(latest(on_target, stale), criteria)


def rank_all(results: Iterable[Result], criteria: Criteria, stale: Staleness) -> list[Row]:
    """Every verified result. Each is ranked among its like, or has no rank."""
    groups: dict[tuple[str, str, bool], list[tuple[Result, str | None]]] = {}
    for result, reason in latest(results, stale):
        if result.status == "ok" and _selected(result, criteria):
            key = result.target, result.facts.kind, result.facts.interface == "full-block"
            groups.setdefault(key, []).append((result, reason))
    rows: list[Row] = []
    for (target, kind, _), members in sorted(groups.items(), key=lambda group: group[0]):
        among = criteria.model_copy(update={"target": target, "kind": kind, "each": True})
        ranking = _rank(members, among, keep_full_block=True)
        reasons = dict(ranking.left_out)
        rows += ranking.rows
        rows += [
            row_of(result, among).model_copy(update={"left_out": reasons[result.design]})
            for result, _ in members
            if result.design in reasons
        ]
    return rows


def _selected(result: Result, criteria: Criteria) -> bool:
    if result.facts.restricted and not criteria.restricted:
        return False
    return not criteria.designs or any(fnmatchcase(result.design, p) for p in criteria.designs)


def _rank(
    candidates: Iterable[tuple[Result, str | None]],
    criteria: Criteria,
    keep_full_block: bool = False,
) -> Ranking:
    metric = _METRICS[criteria.by]
    members = [
        (result, reason)
        for result, reason in candidates
        if result.facts.kind == criteria.kind and _selected(result, criteria)
    ]
    # Full-block designs need asking for only where they would meet designs behind the API.
    alone = all(result.facts.interface == "full-block" for result, _ in members)
    keep_full_block |= criteria.full_block or alone
    rows, left_out = [], []
    for result, reason in members:
        if reason is None:
            row = row_of(result, criteria)
            reason = _unrankable(result, row, criteria, keep_full_block)
        if reason is None:
            rows.append(row)
        else:
            left_out.append(LeftOut(result.design, reason))

    frame = pd.DataFrame([dict(row) for row in rows], columns=list(Row.model_fields))
    lower_is_better = criteria.by in ("area", "latency")
    frame = frame.sort_values([metric, "design"], ascending=[lower_is_better, True])
    if not criteria.each:
        frame = frame.drop_duplicates("cipher")
    ranked: list[Row] = []
    for place, index in enumerate(frame.index, 1):
        near = bool(ranked) and _overlap(ranked[-1], rows[index], criteria.by)
        ranked.append(rows[index].model_copy(update={"rank": place, "near_previous": near}))
    return Ranking(criteria, ranked, left_out)


def _unrankable(result: Result, row: Row, criteria: Criteria, keep_full_block: bool) -> str | None:
    if row.interface == "full-block" and not keep_full_block:
        return "full-block interface: it pays for no API, and its operations overlap"
    if result.uses_hard_blocks and criteria.by in ("area", "tpa") and not criteria.hard_blocks:
        return "uses block RAM or DSP, which its area leaves out"
    if (row.latency_cycles if criteria.by == "latency" else row.bits_per_cycle) is None:
        return "size or operation not accepted"
    if criteria.by != "area" and row.fmax_mhz is None:
        return "no clock: the target gives area only"
    return None


def _overlap(first: Row, second: Row, by: Metric) -> bool:
    if by == "area" or min(first.seeds, second.seeds) < NOISE_SEEDS:
        return False
    ranges = []
    for row in (first, second):
        assert row.fmax_mhz and row.fmax_min_mhz and row.fmax_max_mhz
        ratios = [row.fmax_min_mhz / row.fmax_mhz, row.fmax_max_mhz / row.fmax_mhz]
        value = getattr(row, _METRICS[by])
        ranges.append(sorted(value / r if by == "latency" else value * r for r in ratios))
    return bool(ranges[0][0] <= ranges[1][1] and ranges[1][0] <= ranges[0][1])
