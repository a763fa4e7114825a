"""Prints one result in full."""

import shlex
from pathlib import Path

from cipherbench.db.columns import number
from cipherbench.db.records import Area, CriticalPath, Result
from cipherbench.harness.cli.tables import print_table, printable


def print_result(result: Result, stale: str | None, logs: Path) -> None:
    _print_facts(result, stale)
    if result.area:
        _print_area(result.area)
    if result.routes:
        seeds = ", ".join(f"{r.seed}: {r.fmax_mhz or 'cut off'}" for r in result.routes)
        _section(f"Clock: {number(result.fmax_mhz, 2)} MHz, the median of seeds ({seeds})")
    if result.critical_path:
        _print_path(result.critical_path)
    if result.timings:
        _print_cycles(result)
    if result.attempts:
        _print_attempts(result)
    _print_provenance(result)
    if result.logs:
        _section("Logs")
        _pairs({label: logs / name for label, name in result.logs.items()})


def _section(title: str) -> None:
    print(f"\n{printable(title)}")


def _pairs(pairs: dict[str, object]) -> None:
    width = max(map(len, pairs))
    for name, value in pairs.items():
        if value not in (None, ""):
            print(printable(f"  {name:{width}}  {value}"))


def _print_facts(result: Result, stale: str | None) -> None:
    facts, verified = result.facts, None
    print(printable(f"{facts.design} on {result.target} ({result.device}): {result.status}"))
    if result.verification:
        cases = ", ".join(f"{count} {group}" for group, count in result.verification.cases.items())
        verified = f"{result.verification.level}: {cases} cases"
    limit = facts.max_message_bytes
    reuse = {True: "survived", False: "not survived", None: None}[facts.survives_nonce_reuse]
    _pairs(
        {
            "reason": result.reason,
            "stale": stale,
            "design": facts.description,
            "author": facts.author,
            "interface": f"{facts.interface}, W = {facts.width}",
            "algorithm": f"{facts.algorithm} ({facts.cipher}, {facts.kind})",
            "key/nonce/tag": f"{facts.key_bits}/{facts.nonce_bits}/{facts.tag_bits} bits",
            "largest message": limit and f"{limit:,} bytes",
            "restricted" if facts.restricted else "limits": ", ".join(facts.limits),
            "claimed security": f"{facts.security} ({facts.security_source})",
            "repeated nonce": reuse,
            "verified": verified,
        }
    )


def _print_area(area: Area) -> None:
    second = f" ({number(area.second_value)} {area.second_unit})" if area.second_unit else ""
    _section(
        f"Area: {number(area.value)} {area.unit}{second}, {number(area.ffs)} flip-flops, "
        f"{area.brams:g} block RAMs, {area.dsps} DSPs"
    )
    if area.by_kind:
        kinds = [(kind, number(value)) for kind, value in area.by_kind.items()]
        print_table(["kind", area.unit], kinds, right={area.unit})
    if area.by_module:
        print()
        modules = [(part.module, number(part.area), number(part.ffs)) for part in area.by_module]
        print_table(["module", area.unit, "FFs"], modules, right={area.unit, "FFs"})


def _print_path(path: CriticalPath) -> None:
    _section(f"Critical path, seed {path.seed}: {path.start} to {path.end}")
    hops = [(f"{hop.logic_ns:.2f}", f"{hop.routing_ns:.2f}", hop.net) for hop in path.hops]
    print_table(
        ["logic ns", "routing ns", "net, or the nearest named one"],
        hops,
        {"logic ns", "routing ns"},
    )


def _print_cycles(result: Result) -> None:
    _section("Cycles")
    figures = ["bytes", "cycles", "with new key", "latency", "first output", "tail", "back to back"]
    new_key = {(t.operation, t.content, t.size): t.cycles for t in result.timings if t.new_key}
    reloads = result.facts.kind != "hash" and not result.facts.reuses_key
    rows = [
        (
            *(t.operation, t.content, t.size, t.cycles),
            number(new_key.get((t.operation, t.content, t.size))),
            *(t.latency, number(t.first_output), t.tail, number(t.interval, 1)),
        )
        for t in sorted(result.timings, key=lambda t: (t.operation != "encrypt", t.content, t.size))
        if t.new_key == reloads
    ]
    print_table(["operation", "of", *figures], rows, figures)
    for rate in result.rates:
        if rate.new_key == reloads:
            print(f"long: {rate.operation} {rate.content}, {rate.bits_per_cycle:.2f} bits/cycle")


def _print_attempts(result: Result) -> None:
    search = result.provenance.search
    _section(f"Search for {search.objective}, budget {search.budget}" if search else "Attempts")
    figures = ["area", "seed", "aimed at", "MHz"]
    rows = [
        (
            *(attempt.recipe, number(attempt.area), number(attempt.seed)),
            *(number(attempt.target_mhz, 1), number(attempt.fmax_mhz, 1), attempt.outcome),
        )
        for attempt in result.attempts
    ]
    print_table(["recipe", *figures, "outcome"], rows, figures)


def _print_provenance(result: Result) -> None:
    provenance = result.provenance
    _section("Provenance")
    _pairs(
        {
            "made": f"{result.created[:19]} UTC, by cipherbench {provenance.version}",
            "commit": (provenance.commit or "unknown") + ", modified" * provenance.modified,
            "core": provenance.core,
            "parameters": " ".join(f"{k}={v}" for k, v in provenance.parameters.items()),
            "tools": ", ".join(f"{name} {version}" for name, version in provenance.tools.items()),
            "origin": provenance.origin,
            "recipe": provenance.recipe,
            "synthesis": "; ".join(provenance.synthesis),
            "routing": shlex.join(provenance.routing),
            "sources digest": provenance.sources_digest,
            "logic digest": provenance.logic_digest,
            "options digest": provenance.options_digest,
        }
    )
