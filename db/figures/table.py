"""The table of figures. Rows, summaries, columns, `--by`, `reproduce` and the gate follow it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from cipherbench.db.conformance import in_words
from cipherbench.db.figures.figure import Figure, Metric, label, stored
from cipherbench.db.figures.formats import as_printed, efficiency, figure, number

if TYPE_CHECKING:
    from cipherbench.db.figures.reading import Reading
    from cipherbench.db.records import Area, AreaShare, Result

_STATUSES = "The algorithm's status today: standard, unbroken, broken or unknown"
_TENTHS = partial(number, decimals=1)


def _consumed(part: str, key: str, heading: str, help: str, **more: Any) -> Figure:
    return Figure(key, heading, help, lambda r: getattr(r.consumption, part, None), figure, **more)


def _split(key: str, heading: str, help: str, part: "Callable[[Area, AreaShare], float]") -> Figure:
    def compute(reading: "Reading") -> float | None:
        api = reading.usage.api_share
        return round(part(reading.usage, api), 1) if api else None

    return Figure(key, heading, f"{help}. An estimate", compute)


def is_unrouted(result: "Result") -> bool:
    """Its clock comes from timing the netlist, as on standard cells, and no seed bears on it."""
    return bool(result.clock_basis and not result.provenance.seeds)


def _seeds(result: "Result") -> int:
    return 0 if is_unrouted(result) else len(result.clocks)


def _published(key: str, help: str) -> Figure:
    return label(
        key, key, help, compute=lambda r: getattr(r.result.provenance.published, key, None) or None
    )


LABELS = [
    label("facts.design", "design", "One architecture of an algorithm"),
    label("facts.algorithm", "algorithm", "The variant of the cipher"),
    label("facts.cipher", "cipher", "What gets one row in the rankings"),
    label("facts.kind", "kind", "aead, block, stream or hash. A ranking holds one kind"),
    label("facts.interface", "interface", "lwc or caesar (the standard API), or full-block"),
    stored("facts.width", "W", "The width of the data ports, in bits"),
    label("facts.author", "author", "Who wrote the core"),
    label(
        "as_published",
        "as published",
        "It is someone else's public core, which was built unchanged",
        compute=lambda r: r.result.provenance.published is not None,
    ),
    _published("repository", "Where a public core is published"),
    _published("variant", "Which of that repository's variants it is"),
    stored("facts.key_bits", "key bits", "The length of the key"),
    stored("facts.nonce_bits", "nonce bits", "The length of the nonce"),
    stored("facts.tag_bits", "tag bits", "The length of the tag, or of a hash's digest"),
    label("facts.restricted", "restricted", "Falls short of the API's compliance criteria"),
    label("facts.limits", "limits", "What the design does not accept"),
    label("security.status", "security", _STATUSES, key="security_status"),
    label("security.reason", "security reason", "Why that status", key="security_status_reason"),
    label("security.source", "security source", "Of that reason", key="security_status_source"),
    label("conformance", "conformance", "The grade: strict, api, fragile or unsafe"),
    label(
        "conformance_reason",
        "conformance reason",
        "Why it is fragile or unsafe",
        compute=lambda r: in_words(r.result.known_faults) or None,
    ),
    label("target", "target", "A device, and the flow that builds for it"),
    label("device", "device", "The target's device"),
    label("origin", "origin", "pinned, native or vendor tools here, or imported from elsewhere"),
    label(
        "custody.from_bundle",
        "not reproduced",
        "It came in a bundle, and its figures are taken on trust",
        key="not_reproduced",
    ),
]
"""What was built. Every result has these, and they travel with its figures."""

FIGURES = [
    Figure(
        "area",
        "area",
        "The whole core, API included, in the target's first unit",
        lambda r: r.area[0],
        unit="{units}",
        better="lower",
        metric=Metric("area", "area", counts_area=True),
    ),
    label("area_unit", "unit", "The unit of the area", compute=lambda r: r.area[1]),
    stored("area.second_value", "second area", "The area in the second unit", "second_area"),
    label("area.second_unit", "second unit", "Such as slices", key="second_area_unit"),
    label("second_area_is_bound", "lower bound", "The second area is the least that could hold it"),
    stored("area.luts", "LUTs", "Look-up tables, on an FPGA"),
    stored("area.ffs", "FFs", "Flip-flops", in_rankings=any),
    _split("api_area", "API area", "The API's share of the area", lambda _, api: api.value),
    _split("api_ffs", "API FFs", "The API's share of the flip-flops", lambda _, api: api.ffs),
    _split(
        "cipher_area",
        "cipher area",
        "The area less the API's share",
        lambda whole, api: whole.value - api.value,
    ),
    stored("area.brams", "BRAM", "Block RAMs, which the area leaves out", format=as_printed),
    stored("area.dsps", "DSP", "DSP blocks, which the area leaves out"),
    Figure(
        "memory_bits",
        "memory bits",
        "On standard cells, the memories that area and energy leave out",
        lambda r: r.usage.memory_bits or None,
        better="lower",
        in_rankings=any,
        tolerance_percent=0,
    ),
    Figure(
        "logic",
        "logic",
        "LUTs + flip-flops, which count half where a LUT has two. On standard cells, the GE",
        lambda r: r.logic[0],
        better="lower",
        metric=Metric("logic", "logic", counts_area=True),
    ),
    label("logic_unit", "logic unit", "What the logic counts", compute=lambda r: r.logic[1]),
    Figure("seeds", "seeds", "Seeds routed. Noise needs three", lambda r: _seeds(r.result)),
    stored(
        "fmax_mhz",
        "MHz",
        "The clock after routing: the median over the seeds",
        format=_TENTHS,
        in_rankings=any,
    ),
    label("clock_basis", "clock basis", "What the clock rests on, if not on routing"),
    Figure("fmax_min_mhz", "lowest MHz", "The slowest seed's", lambda r: r.seed(min), _TENTHS),
    Figure("fmax_max_mhz", "highest MHz", "The fastest seed's", lambda r: r.seed(max), _TENTHS),
    Figure(
        "bits_per_cycle",
        "bits/cycle",
        "Encrypting or hashing a long message",
        lambda r: r.rate,
        partial(number, decimals=2),
        in_rankings=any,
    ),
    Figure(
        "long_at_bytes",
        "long at bytes",
        "The size that stands for long, where the design takes no long messages",
        lambda r: r.long_at_bytes if r.criteria.size == "long" else None,
    ),
    Figure(
        "throughput_mbps",
        "Mbit/s",
        "bits/cycle × MHz. Steady state where operations overlap",
        lambda r: r.throughput,
        figure,
        better="higher",
        metric=Metric("throughput", "throughput", clock_exponent=1),
    ),
    Figure(
        "tp_logic",
        "Mbit/s per logic",
        "Throughput on long messages, over the logic",
        lambda r: r.throughput_per(r.logic[0]),
        efficiency,
        better="higher",
        metric=Metric("tp_logic", "throughput/logic", clock_exponent=1, counts_area=True),
    ),
    Figure(
        "tpa",
        "Mbit/s per area",
        "Throughput on long messages, over the area",
        lambda r: r.throughput_per(r.area[0]),
        efficiency,
        unit="Mbit/s per {unit}",
        better="higher",
        metric=Metric("tpa", "throughput/area", clock_exponent=1, counts_area=True),
    ),
    Figure("cycles", "cycles", "For 64 bytes, or one block", lambda r: r.timed and r.timed.cycles),
    Figure(
        "latency_bytes",
        "latency bytes",
        "The size that cycles and latency are for",
        lambda r: r.timed and r.timed.size,
    ),
    Figure(
        "latency_cycles",
        "latency cycles",
        "From that message's first input to its last output",
        lambda r: r.timed and r.timed.latency,
        in_rankings=any,
    ),
    Figure(
        "latency_ns",
        "latency ns",
        "The latency at the median clock",
        lambda r: r.timed and r.clock and 1000 * r.timed.latency / r.clock,
        better="lower",
        metric=Metric("latency", "latency", clock_exponent=-1),
    ),
    _consumed(
        "pj_per_bit",
        "energy_pj_per_bit",
        "pJ/bit",
        "Energy on standard cells, with glitches and leakage",
        better="lower",
        metric=Metric("energy", "energy", counts_area=True),
        tolerance_percent=11,  # from scripts/energy_noise.py
    ),
    _consumed("mw", "power_mw", "mW", "Power on standard cells", better="lower", in_rankings=any),
    _consumed("clock_mw", "power_clock_mw", "clock mW", "The clock pins' share of the power"),
    _consumed("logic_mw", "power_logic_mw", "logic mW", "The share of all other switching"),
    _consumed("leakage_mw", "power_leakage_mw", "leakage mW", "Leakage's share of the power"),
    Figure(
        "power_mhz",
        "at MHz",
        "The clock that power and energy are stated for",
        lambda r: r.result.power and r.result.power.mhz,
        in_rankings=any,
    ),
    Figure(
        "lines_per_second",
        "million lines/s",
        "For a line engine, with lines overlapping",
        lambda r: r.clock and r.line and r.line.interval and 1e6 * r.clock / r.line.interval,
        lambda lines: figure(lines / 1e6),
        in_rankings=all,
    ),
    Figure(
        "stored_bytes_per_line",
        "bytes stored a line",
        "For a line engine: the line, its tag and its nonce",
        lambda r: r.stored_bytes,
        in_rankings=all,
    ),
    label(
        "steady_state",
        "steady state",
        "Its long rate has operations overlapping",
        compute=lambda r: r.criteria.size == "long" and r.result.facts.traits.overlaps,
    ),
    label("key_reloaded", "key reloaded", "Cannot reuse a key", compute=lambda r: r.key_reloaded),
    label("verification.level", "verified", "What passed: netlist, pre-map or rtl", key="verified"),
    label("verification.checks", "checks", "strict, or api: only what the interface demands"),
    label("verification.against", "checked against", "A model, or vectors", key="checked_against"),
    label(
        "by_our_model",
        "by our model",
        "A model that ships verified it, and no bundle's word is taken for that",
        compute=lambda r: r.result.provenance.our_model and not r.result.custody.from_bundle,
    ),
    label(
        "fails_under_stalls",
        "fails under stalls",
        "Some cases fail only because of a stall",
        compute=lambda r: r.verification.stall_failures > 0,
    ),
    label(
        "two_pass",
        "two-pass",
        "Needs a FIFO outside it, which is not area",
        compute=lambda r: r.verification.fifo_bytes is not None,
    ),
]
"""What was measured, in the order of the columns. Only a result that is ok has these."""


def metrics() -> dict[str, Figure]:
    """The figures that can order a ranking, by the names that `--by` takes."""
    return {entry.metric.name: entry for entry in FIGURES if entry.metric.name}
