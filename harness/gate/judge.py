"""Compares what was measured with a baseline's entry and a config's rule."""

from collections.abc import Iterator
from statistics import fmean, median

from cipherbench.db.figures.formats import number
from cipherbench.db.figures.rows import NOISE_SEEDS
from cipherbench.db.figures.table import FIGURES
from cipherbench.db.records import Result
from cipherbench.db.wording import counted
from cipherbench.harness.config import GateRule
from cipherbench.harness.gate.baseline import AreaFigures, BaselineEntry, ClockFigures
from cipherbench.harness.gate.cycles import judge_cycles
from cipherbench.harness.gate.evidence import lost_grade, shortfalls
from cipherbench.harness.gate.findings import Finding, Outcome, percent_change
from cipherbench.harness.gate.observation import Observation
from cipherbench.harness.gate.rebuilds import VARIATIONS

_MODULES_SHOWN = 6
# A loss between these multiples of its tolerance is measured further before the verdict.
_BORDERLINE = 0.5, 2.0
# One lucky seed must not keep a budget that the median breaks.
_NEAR_BUDGET = 1.1


def judge(entry: BaselineEntry | None, seen: Observation, rule: GateRule) -> list[Finding]:
    """Gives a finding for each figure. A budget replaces its figure's comparison with `entry`."""
    budgets = list(_budgets(entry, seen, rule))
    if entry is None:
        clock = f", {number(seen.result.fmax_mhz, 1)} MHz" * bool(seen.seeds_mhz)
        clock += f" ({seen.result.clock_basis})" * bool(seen.result.clock_basis)
        figures = f"{number(seen.area.value)} {seen.area.unit}{clock}"
        return [Finding("design", "new", f"not in the baseline: {figures}"), *budgets]
    findings = [judge_cycles(entry.cycles, seen.cycles, seen.block_bytes)]
    less = list(shortfalls(entry.verified, seen.evidence)) if entry.verified else []
    if entry.verified and (drop := lost_grade(entry.verified, seen.evidence)):
        findings.insert(0, Finding("verification", "failed", drop, less))
    elif less:
        message = "it was verified against less than the baseline was"
        findings.insert(0, Finding("verification", "not comparable", message, less))
    if not rule.limits_size:
        findings += [_area(entry.area, seen, rule), *_flip_flops(entry.area, seen, rule)]
    findings += [*_hard_blocks(entry.area, seen), *_other_figures(entry, seen)]
    if entry.clock and seen.seeds_mhz and rule.min_mhz is None:
        findings.append(_clock(entry.clock, seen, rule))
    return [*findings, *budgets, *_throughput(entry, seen)]


def needs_rebuilds(entry: BaselineEntry | None, seen: Observation, rule: GateRule) -> bool:
    """Whether the area is close enough to its measured tolerance to need more than one build."""
    if entry is None or rule.limits_size or rule.area_tolerance_percent is not None:
        return False
    growth, tolerance = percent_change(*_areas(entry.area, seen)), entry.area.tolerance_percent
    return _BORDERLINE[0] * tolerance < growth <= _BORDERLINE[1] * tolerance


def needs_seeds(entry: BaselineEntry | None, seen: Observation, rule: GateRule) -> bool:
    if not seen.seeds_mhz:
        return False
    clock, rate = median(seen.seeds_mhz.values()), seen.bits_per_cycle or 0
    budgets = ((clock, rule.min_mhz), (clock * rate, rule.min_throughput_mbps))
    if any(least and value < _NEAR_BUDGET * least for value, least in budgets):
        return True
    if entry is None or entry.clock is None or rule.min_mhz is not None:
        return False
    loss, tolerance = -_clock_change(entry.clock, seen), _clock_tolerance(entry.clock, rule)
    clear = loss > _BORDERLINE[1] * tolerance and len(seen.seeds_mhz) >= NOISE_SEEDS
    return loss > _BORDERLINE[0] * tolerance and not clear


def needs_rebuilt_clock(entry: BaselineEntry | None, seen: Observation, rule: GateRule) -> bool:
    """Whether a lost clock needs other builds: a harmless edit can be mapped some LUTs deeper."""
    if entry is None or entry.clock is None or not seen.seeds_mhz:
        return False
    if rule.min_mhz is not None or rule.clock_tolerance_percent is not None:
        return False
    return -_clock_change(entry.clock, seen) > entry.clock.tolerance_percent


def promising_mhz(before: ClockFigures) -> float:
    """A rebuild that is slower than this on its first seed is a clear loss."""
    return _best_mhz(before) * (1 - _BORDERLINE[1] * before.tolerance_percent / 100)


def _outcome(gain_percent: float, tolerance: float) -> Outcome:
    if gain_percent < -tolerance:
        return "failed"
    return "improved" if gain_percent > tolerance else "passed"


def _areas(before: AreaFigures, seen: Observation) -> tuple[float, float]:
    """The means over the builds that both have."""
    shared = before.rebuilds.keys() & seen.rebuilds.keys()
    return (
        fmean([before.value, *(before.rebuilds[name] for name in shared)]),
        fmean([seen.area.value, *(seen.rebuilds[name] for name in shared)]),
    )


def _area_tolerance(before: AreaFigures, rule: GateRule) -> float:
    given = rule.area_tolerance_percent
    return before.tolerance_percent if given is None else given


def _area(before: AreaFigures, seen: Observation, rule: GateRule) -> Finding:
    (old, new), tolerance = _areas(before, seen), _area_tolerance(before, rule)
    change = percent_change(old, new)
    builds = f" in the mean of {1 + len(seen.rebuilds)} builds" * bool(seen.rebuilds)
    message = (
        f"{number(old)} -> {number(new)} {before.unit}, {change:+.1f}%{builds} "
        f"(tolerance {tolerance:g}%)"
    )
    outcome = _outcome(-change, tolerance)
    return Finding("area", outcome, message, () if outcome == "passed" else _modules(before, seen))


def _modules(before: AreaFigures, seen: Observation, flip_flops: bool = False) -> list[str]:
    then, now = before.by_module, seen.by_module
    pairs = {m: [side.get(m, (0, 0))[flip_flops] for side in (then, now)] for m in then | now}
    moved = sorted(pairs.items(), key=lambda item: -abs(item[1][1] - item[1][0]))
    return [
        f"{module}: {number(old)} -> {number(new)} ({new - old:+,.0f})"
        for module, (old, new) in moved[:_MODULES_SHOWN]
        if old != new
    ]


def _flip_flops(before: AreaFigures, seen: Observation, rule: GateRule) -> Iterator[Finding]:
    if seen.area.ffs != before.ffs:
        change, tolerance = percent_change(before.ffs, seen.area.ffs), _area_tolerance(before, rule)
        message = f"{before.ffs:,} -> {seen.area.ffs:,}, {change:+.1f}% (tolerance {tolerance:g}%)"
        outcome = _outcome(-change, tolerance)
        modules = [] if outcome == "passed" else _modules(before, seen, flip_flops=True)
        yield Finding("flip-flops", outcome, message, modules)


def _hard_blocks(before: AreaFigures, seen: Observation) -> Iterator[Finding]:
    counts = {"block RAMs": (before.brams, seen.area.brams), "DSPs": (before.dsps, seen.area.dsps)}
    for name, (old, new) in counts.items():
        if old != new:
            yield Finding("hard blocks", _outcome(old - new, 0), f"{old:g} -> {new:g} {name}")


def _other_figures(entry: BaselineEntry, seen: Observation) -> Iterator[Finding]:
    for figure in FIGURES:
        tolerance, cause = figure.tolerance_percent, figure.heading
        if tolerance is None or (figure.metric.clock_exponent and not seen.seeds_mhz):
            continue
        old, new = entry.figures.get(figure.key), seen.figures.get(figure.key)
        if old is not None and new is not None:
            change = percent_change(old, new)
            words = f"{figure.format(old)} -> {figure.format(new)}, {change:+.1f}%"
            outcome = _outcome(-figure.cost(change), tolerance)
            yield Finding(cause, outcome, f"{words} (tolerance {tolerance:g}%)")
        elif old is not None:
            yield Finding(cause, "failed", "in the baseline, but measured no more")
        elif new is not None:
            yield Finding(cause, "new", f"not in the baseline: {figure.format(new)}")


def _clocks(before: ClockFigures, seen: Observation) -> tuple[float, float]:
    """The medians. The same netlist gives the same clock on a seed, and so has not changed."""
    old, new = before.seeds_mhz, seen.seeds_mhz
    shared = old.keys() & new.keys()
    same = shared and all(old[seed] == new[seed] for seed in shared)
    return median(old.values()), median((old if same else new).values())


def _best_mhz(before: ClockFigures) -> float:
    return max(median(before.seeds_mhz.values()), before.rebuilt_mhz or 0)


def _clock_change(before: ClockFigures, seen: Observation) -> float:
    return percent_change(*_clocks(before, seen))


def _clock_tolerance(before: ClockFigures, rule: GateRule) -> float:
    given = rule.clock_tolerance_percent
    return before.tolerance_percent if given is None else given


def _clock(before: ClockFigures, seen: Observation, rule: GateRule) -> Finding:
    (old, new), tolerance = _clocks(before, seen), _clock_tolerance(before, rule)
    change, seeds = percent_change(old, new), len(seen.seeds_mhz)
    words = f"{old:.1f} -> {new:.1f} MHz, {change:+.1f}% on {counted(seeds, 'seed')}"
    words += f" ({seen.result.clock_basis})" * bool(seen.result.clock_basis)
    outcome = _outcome(change, tolerance)
    details = _path(seen.result) if outcome == "failed" else []
    if outcome == "failed" and seen.quickest:
        best_change = percent_change(_best_mhz(before), max(new, seen.quickest.mhz))
        words += f", and {best_change:+.1f}% in the quickest of {1 + len(VARIATIONS)} builds"
        if best_change >= -tolerance:
            commands = "; ".join(VARIATIONS[seen.quickest.variation])
            noise = f"the loss is noise of synthesis: after `{commands}`, the same logic reaches"
            outcome, details = "passed", [f"{noise} {seen.quickest.mhz:.1f} MHz", *details]
    return Finding("clock", outcome, f"{words} (tolerance {tolerance:g}%)", details)


def _path(result: Result) -> list[str]:
    path = result.critical_path
    if path is None:
        return []
    hops = [f"{hop.logic_ns:.2f} + {hop.routing_ns:.2f} ns  {hop.net}" for hop in path.hops]
    return [f"critical path (logic + routing), from {path.start} to {path.end}:", *hops]


def _throughput(entry: BaselineEntry, seen: Observation) -> Iterator[Finding]:
    """It only explains: the cycles and the clock have each been judged."""
    old_rate, new_rate = entry.bits_per_cycle, seen.bits_per_cycle
    if old_rate and new_rate and entry.clock and seen.seeds_mhz:
        old_clock, new_clock = _clocks(entry.clock, seen)
        old, new = old_rate * old_clock, new_rate * new_clock
        if old != new:
            message = (
                f"{number(old)} -> {number(new)} Mbit/s, {percent_change(old, new):+.1f}%: "
                f"{percent_change(old_rate, new_rate):+.1f}% from cycles, "
                f"{percent_change(old_clock, new_clock):+.1f}% from the clock"
            )
            yield Finding("throughput", "passed", message)


def _budgets(entry: BaselineEntry | None, seen: Observation, rule: GateRule) -> Iterator[Finding]:
    def held(cause: str, kept: bool, message: str, why: list[str]) -> Finding:
        return Finding(cause, "passed" if kept else "failed", message, () if kept else why)

    area, clock, rate = seen.area, seen.result.fmax_mhz, seen.bits_per_cycle
    if rule.max_area is not None:
        message = f"{number(area.value)} {area.unit} (budget: at most {rule.max_area:,.10g})"
        modules = _modules(entry.area, seen) if entry else []
        yield held("area", area.value <= rule.max_area, message, modules)
    if rule.max_logic is not None:
        logic, most = seen.row.logic, rule.max_logic
        message = f"{number(logic)} {seen.row.logic_unit} (budget: at most {most:,.10g})"
        yield held("logic", logic <= most, message, _modules(entry.area, seen) if entry else [])
    if clock and rule.min_mhz is not None:
        basis = f", {seen.result.clock_basis}" * bool(seen.result.clock_basis)
        message = f"{clock:.1f} MHz{basis} (budget: at least {rule.min_mhz:g})"
        yield held("clock", clock >= rule.min_mhz, message, _path(seen.result))
    if clock and rule.min_throughput_mbps is not None:
        throughput, least = rate and rate * clock, rule.min_throughput_mbps
        message = f"{number(throughput)} Mbit/s on long messages (budget: at least {least:,.10g})"
        yield held("throughput", (throughput or 0) >= least, message, _path(seen.result))
