"""What a ranking asks for."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, get_args

from pydantic import NonNegativeFloat, NonNegativeInt, ValidationError

from cipherbench.db.conformance import Grade, GradeChoice
from cipherbench.db.errors import FilterError
from cipherbench.db.figures.figure import Figure
from cipherbench.db.figures.table import metrics
from cipherbench.db.records import ClosedRecord, Content, Kind, Origin, SecurityStatus

Size = Literal["16", "64", "1536", "long"]
Ports = Literal["any", "high-speed", "lightweight", "full-block"]
SecurityChoice = Literal["any", "not-broken", "standard", "unbroken", "broken", "unknown"]
CoresChoice = Literal["any", "ours", "public"]
OriginChoice = Literal["any", "measured", "pinned", "native", "vendor", "imported"]

LATENCY_BYTES_WHEN_LONG = 64
METRICS = metrics()
SIZE_NAMES: dict[str, str] = {s: s if s == "long" else f"{s} bytes" for s in get_args(Size)}
_RANGES = {
    "key_bits": "key bits",
    "area": "area",
    "logic": "logic",
    "throughput": "Mbit/s",
    "energy": "pJ/bit",
}


class Criteria(ClosedRecord):
    target: str = "ecp5"
    kind: Kind = "aead"
    by: Literal[*METRICS] = "tp_logic"  # type: ignore[valid-type]
    size: Size = "long"
    operation: Literal["encrypt", "decrypt"] = "encrypt"
    content: Content = "message"
    new_key: bool = False
    unit: Literal["first", "second"] = "first"
    """Of the target's units of area, such as LUTs and slices."""
    designs: tuple[str, ...] = ()
    cipher: str | None = None
    ports: Ports = "any"
    security: SecurityChoice = "any"
    conformance: GradeChoice = "any"
    origin: OriginChoice = "any"
    cores: CoresChoice = "any"
    """public: those that were built as published. ours: all the others."""
    min_key_bits: NonNegativeInt | None = None
    max_key_bits: NonNegativeInt | None = None
    min_area: NonNegativeFloat | None = None
    max_area: NonNegativeFloat | None = None
    min_logic: NonNegativeFloat | None = None
    max_logic: NonNegativeFloat | None = None
    min_throughput: NonNegativeFloat | None = None
    max_throughput: NonNegativeFloat | None = None
    min_energy: NonNegativeFloat | None = None
    max_energy: NonNegativeFloat | None = None
    each: bool = False
    """Keep every design, and not only each cipher's best."""
    full_block: bool = False
    hard_blocks: bool = False
    restricted: bool = True
    relative: bool = False
    baseline: str | None = None
    """The design that relative figures are divided by, in place of the best AES-GCM."""

    @property
    def figure(self) -> Figure:
        """The one that decides."""
        return METRICS[self.by]

    def accepts_status(self, status: SecurityStatus) -> bool:
        if self.security == "not-broken":
            return status != "broken"
        return self.security in ("any", status)

    def accepts_grade(self, grade: Grade | None) -> bool:
        if self.conformance == "not-fragile":
            return grade in ("strict", "api")
        return self.conformance in ("any", grade)

    def accepts_origin(self, origin: Origin) -> bool:
        return origin != "imported" if self.origin == "measured" else self.origin in ("any", origin)

    def accepts_core(self, as_published: bool) -> bool:
        return self.cores in ("any", "public" if as_published else "ours")

    def bounds(self, what: str) -> tuple[float | None, float | None]:
        return getattr(self, f"min_{what}"), getattr(self, f"max_{what}")

    def within(self, what: str, value: float | None) -> bool:
        low, high = self.bounds(what)
        if value is None:
            return low is None and high is None
        return (low is None or low <= value) and (high is None or value <= high)

    @property
    def workload(self) -> str:
        return f"long {self.work}" if self.size == "long" else f"{self.size}-byte {self.work}"

    @property
    def work(self) -> str:
        what = {"message": "messages", "ad": "AD", "both": "messages and AD"}[self.content]
        key = "a new key" if self.new_key else "a reused key"
        how = "hashing" if self.kind == "hash" else f"{self.operation}ion with {key}"
        return f"{what}, {how}"

    @property
    def filters(self) -> list[str]:
        """In words, so that an exported table says what it leaves out."""
        said = [] if self.ports == "any" else [f"{self.ports} ports"]
        said += [] if self.security == "any" else [f"security {self.security}"]
        said += [] if self.conformance == "any" else [f"conformance {self.conformance}"]
        said += [] if self.origin == "any" else [f"origin {self.origin}"]
        said += {"any": [], "ours": ["no public cores"], "public": ["public cores"]}[self.cores]
        said += [f"cipher {self.cipher}"] if self.cipher else []
        for what, name in _RANGES.items():
            ends = zip(("from", "up to"), self.bounds(what), strict=True)
            if words := [f"{word} {end:,.12g}" for word, end in ends if end is not None]:
                said.append(" ".join([name, *words]))
        said += [f"designs {' or '.join(self.designs)}"] if self.designs else []
        switches = {
            "no restricted designs": not self.restricted,
            "with full-block designs": self.full_block,
            "with block RAM and DSP": self.hard_blocks,
        }
        return [*said, *(words for words, on in switches.items() if on)]

    @property
    def metric_title(self) -> str:
        """A long message has no latency, so the size that stands for it is named."""
        title = self.figure.metric.title
        if (self.by, self.size) != ("latency", "long"):
            return title
        size = "one block" if self.kind == "block" else f"{LATENCY_BYTES_WHEN_LONG} bytes"
        return f"{title} of {size}"

    def __str__(self) -> str:
        ranking = f"{self.kind} on {self.target} by {self.metric_title}: {self.workload}"
        return "; ".join([ranking, *self.filters])


class Preset(NamedTuple):
    title: str
    fields: Mapping[str, object]


PRESETS = {
    "high-speed": Preset("High-speed", {"ports": "high-speed"}),
    "lightweight": Preset("Lightweight", {"ports": "lightweight", "by": "logic"}),
    "memory": Preset(
        "Memory encryption",
        {"kind": "aead", "ports": "full-block", "by": "latency", "size": "64"}
        | {"operation": "decrypt", "each": True},
    ),
}


def parse_criteria(given: Mapping[str, object], routed: Mapping[str, bool]) -> Criteria:
    """Makes criteria from the fields that a user gave, and perhaps a `preset` for the others.

    `routed` says of each target with figures whether it has clocks. One without goes by logic.
    """
    fields = dict(given)
    name = fields.pop("preset", None)
    if name is not None:
        if name not in PRESETS:
            raise FilterError("preset", f"choose from {', '.join(PRESETS)}")
        fields = {**PRESETS[str(name)].fields, **fields}
    if "by" not in given and not routed.get(str(fields.get("target", Criteria().target)), True):
        fields["by"] = "logic"
    try:
        criteria = Criteria.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise FilterError(str(fault["loc"][0]), fault["msg"]) from None
    for what in _RANGES:
        low, high = criteria.bounds(what)
        if low is not None and high is not None and low > high:
            raise FilterError(f"min_{what}", f"{low:,.12g} is above the maximum, {high:,.12g}")
    return criteria.model_copy(update={"relative": True}) if criteria.baseline else criteria
