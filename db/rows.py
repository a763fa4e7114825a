"""What a ranking asks for, and a result's figures under those criteria."""

from typing import Literal

from cipherbench.db.records import (
    Content,
    Interface,
    Kind,
    Level,
    LongRate,
    Origin,
    Record,
    Result,
    Timing,
)

Metric = Literal["tpa", "throughput", "area", "latency"]
Size = Literal["16", "64", "1536", "long"]

METRIC_NAMES: dict[Metric, str] = {
    "tpa": "throughput/area",
    "throughput": "throughput",
    "area": "area",
    "latency": "latency",
}
NOISE_SEEDS = 3
"""The fewest seeds whose range says something about noise."""
_LATENCY_BYTES_WHEN_LONG = 64


class Criteria(Record):
    target: str = "ecp5"
    kind: Kind = "aead"
    by: Metric = "tpa"
    size: Size = "long"
    operation: Literal["encrypt", "decrypt"] = "encrypt"
    content: Content = "message"
    new_key: bool = False
    designs: tuple[str, ...] = ()
    each: bool = False
    """Keep every design, and not only each cipher's best."""
    full_block: bool = False
    hard_blocks: bool = False
    restricted: bool = True

    def __str__(self) -> str:
        size = "long" if self.size == "long" else f"{self.size}-byte"
        what = {"message": "messages", "ad": "AD", "both": "messages and AD"}[self.content]
        key = "a new key" if self.new_key else "a reused key"
        how = "hashing" if self.kind == "hash" else f"{self.operation}ion with {key}"
        return f"{self.kind} on {self.target} by {METRIC_NAMES[self.by]}: {size} {what}, {how}"


class Row(Record):
    """What was not measured, or does not apply at that size, is None."""

    design: str
    algorithm: str
    cipher: str
    kind: Kind
    interface: Interface
    target: str
    rank: int | None = None
    verified: Level
    area: int | float
    area_unit: str
    luts: int | None
    ffs: int
    brams: int | float
    dsps: int
    seeds: int
    fmax_mhz: float | None
    fmax_min_mhz: float | None
    fmax_max_mhz: float | None
    bits_per_cycle: float | None
    throughput_mbps: float | None
    tpa: float | None
    latency_cycles: int | None
    latency_ns: float | None
    author: str
    key_bits: int
    nonce_bits: int
    tag_bits: int
    restricted: bool
    limits: tuple[str, ...]
    steady_state: bool
    key_reloaded: bool
    device: str
    origin: Origin
    second_area: int | float | None
    second_area_unit: str | None
    near_previous: bool = False
    left_out: str | None = None
    """Why it has no rank."""


def row_of(result: Result, criteria: Criteria) -> Row:
    facts, area, clock = result.facts, result.area, result.fmax_mhz
    assert area is not None and result.verification is not None
    hashes = facts.kind == "hash"
    reloaded = not (hashes or facts.reuses_key)
    wanted = (
        "hash" if hashes else criteria.operation,
        criteria.content,
        not hashes and (criteria.new_key or reloaded),
    )

    def matches(measured: Timing | LongRate) -> bool:
        return (measured.operation, measured.content, measured.new_key) == wanted

    timings = {timing.size: timing for timing in result.timings if matches(timing)}
    if criteria.size == "long":
        rate = next((rate.bits_per_cycle for rate in result.rates if matches(rate)), None)
        timed = timings.get(_LATENCY_BYTES_WHEN_LONG)
    else:
        timed = timings.get(int(criteria.size))
        rate = timed.bits / timed.cycles if timed else None
    if facts.kind == "block" and timings:
        timed = timings[min(timings)]
    latency = timed.latency if timed else None
    throughput = rate * clock if rate and clock else None
    return Row(
        **facts.model_dump(include=set(Row.model_fields)),
        target=result.target,
        verified=result.verification.level,
        area=area.value,
        area_unit=area.unit,
        luts=area.luts,
        ffs=area.ffs,
        brams=area.brams,
        dsps=area.dsps,
        seeds=len(result.clocks),
        fmax_mhz=clock,
        fmax_min_mhz=min(result.clocks, default=None),
        fmax_max_mhz=max(result.clocks, default=None),
        bits_per_cycle=rate,
        throughput_mbps=throughput,
        tpa=throughput / area.value if throughput and area.value else None,
        latency_cycles=latency,
        latency_ns=1000 * latency / clock if latency is not None and clock else None,
        steady_state=criteria.size == "long" and facts.interface == "full-block",
        key_reloaded=reloaded,
        device=result.device,
        origin=result.provenance.origin,
        second_area=area.second_value,
        second_area_unit=area.second_unit,
    )
