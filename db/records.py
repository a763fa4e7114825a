"""A result: the figures of one design on one target, and all that is needed to get them again."""

from datetime import UTC, datetime
from statistics import median
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PlainValidator,
    PositiveInt,
    model_validator,
)

from cipherbench.db.conformance import FaultKind as FaultKind
from cipherbench.db.conformance import Grade, grade_of
from cipherbench.db.interfaces import INTERFACES, InterfaceTraits, Strictness
from cipherbench.db.interfaces import Interface as Interface

Kind = Literal["aead", "block", "stream", "hash"]
Operation = Literal["encrypt", "decrypt", "hash"]
Content = Literal["message", "ad", "both"]
Status = Literal["ok", "failed", "does not fit"]
FailureCause = Literal["wrong rtl", "wrong netlist", "too large", "unrouted", "stopped", "build"]
Level = Literal["netlist", "pre-map", "rtl"]
Basis = Literal["model", "vectors"]
"""What a core was checked against: a model as well as known answers, or those alone."""
SecurityStatus = Literal["standard", "unbroken", "broken", "unknown"]
Objective = Literal["tp_logic", "tpa", "throughput", "logic", "area"]
Origin = Literal["pinned", "native", "vendor", "imported"]
"""Our pinned tools, open ones from PATH, a vendor's run by us, or reports made elsewhere."""
OUR_API_PREFIX = "lwc_"
"""Starts the name of each module of our API."""

# Results also come from other people's bundles. Within these bounds every figure can be stored,
# multiplied by another, and drawn on a log axis.
_LARGEST = 10**12
_Count = Annotated[int, Field(ge=0, le=_LARGEST)]
_PositiveCount = Annotated[int, Field(ge=1, le=_LARGEST)]
_Difference = Annotated[int, Field(ge=-_LARGEST, le=_LARGEST)]
_Amount = _Count | Annotated[float, Field(ge=0, le=_LARGEST)]
_Rate = Annotated[float, Field(ge=1 / _LARGEST, le=_LARGEST)]
REPOSITORY_PATTERN = r"^https://[a-z0-9-]+(\.[a-z0-9-]+)+(/[A-Za-z0-9_.~-]+)+$"
Repository = Annotated[str, Field(pattern=REPOSITORY_PATTERN, max_length=300)]


class Record(BaseModel):
    """Part of a result. It keeps the fields that a later version has added, and writes them out."""

    model_config = ConfigDict(frozen=True, extra="allow", allow_inf_nan=False, defer_build=True)


class ClosedRecord(Record):
    """Data that people write or edit, in which an unknown field is a mistake."""

    model_config = ConfigDict(extra="forbid")


class DesignFacts(Record):
    design: str
    algorithm: str
    cipher: str
    kind: Kind
    interface: Interface
    width: _Count
    author: str
    description: str
    key_bits: _Count
    nonce_bits: _Count
    tag_bits: _Count
    max_message_bytes: int | None
    security: str
    security_source: str
    survives_nonce_reuse: bool | None
    reuses_key: bool
    limits: tuple[str, ...]
    restricted: bool
    """It falls short of the API's compliance criteria."""
    needs: tuple[str, ...]

    @property
    def traits(self) -> InterfaceTraits:
        return INTERFACES[self.interface]


class Verification(Record):
    level: Level
    known_answers: int
    skipped: int
    cases: dict[str, int]
    """How many cases of each kind passed."""
    against: Basis = "model"
    checks: Strictness | None = None
    """None in a result from before this was recorded."""
    stall_failures: NonNegativeInt = 0
    """Cases that failed only because of a stall."""
    rtl_faults: tuple[FaultKind, ...] = ()
    """Those of the result's faults that the RTL has, and so has on every target."""
    failure: str | None = None
    """The gravest failed case of a fragile or unsafe design, for people."""
    fifo_bytes: PositiveInt | None = None
    """The FIFO that was simulated outside a two-pass core. It is not area."""


class Timing(Record):
    """Cycles for `size` bytes of message, of AD, or of each."""

    operation: Operation
    content: Content
    size: _Count
    new_key: bool
    cycles: _PositiveCount
    latency: _Count
    first_output: _Difference | None
    tail: _Difference
    """From the edge that takes the last input block to the tag or verdict."""
    interval: float | None
    """Between operations back to back."""

    @property
    def bits(self) -> int:
        return 8 * self.size * (2 if self.content == "both" else 1)


class LongRate(Record):
    operation: Operation
    content: Content
    new_key: bool
    bits_per_cycle: _Rate
    sizes: tuple[int, ...]
    """The two sizes between which it was taken, or the one at which operations overlapped."""


class ModuleArea(Record):
    module: str
    area: _Difference | float
    ffs: _Count


class AreaShare(Record):
    value: _Amount
    ffs: _Count


class Area(Record):
    value: _Amount
    unit: str
    second_value: _Amount | None
    second_unit: str | None
    luts: _Count | None
    ffs: _Count
    brams: _Amount
    dsps: _Count
    by_kind: dict[str, _Difference | float]
    by_module: tuple[ModuleArea, ...]
    memory_bits: _Count = 0
    """On standard cells, the size of the memories that `brams` counts."""
    api: AreaShare | None = None
    """The API's share, where `by_module` does not show it: all that is outside a CryptoCore."""

    @property
    def api_share(self) -> AreaShare | None:
        """An estimate, since flattened logic goes with the register that it feeds."""
        ours = [part for part in self.by_module if part.module.startswith(OUR_API_PREFIX)]
        if self.api or not any(part.module == "lwc_pre_processor" for part in ours):
            return self.api
        value, ffs = sum(part.area for part in ours), sum(part.ffs for part in ours)
        return AreaShare.model_construct(value=round(value, 1), ffs=ffs)


class Energy(Record):
    """What switching spends on one message, or on a stretch of a long one."""

    operation: Operation
    new_key: bool
    size: _Count | None
    """None for long."""
    bits: _PositiveCount
    cycles: _Rate
    clock_pj: _Amount
    logic_pj: _Rate


class Power(Record):
    mhz: _Rate
    """The clock at which it was simulated."""
    leakage_mw: _Amount
    energies: tuple[Energy, ...]


class Route(Record):
    seed: int
    fmax_mhz: _Rate | None
    """None if the router ran out of time."""


class PathHop(Record):
    net: str
    logic_ns: float
    routing_ns: float


class CriticalPath(Record):
    seed: int
    start: str
    end: str
    hops: tuple[PathHop, ...]
    levels: _Count | None = None
    """LUTs or gates. A carry chain is one."""
    place: Literal["API", "cipher"] | None = None
    """Where most of it lies. None if the design's API cannot be told from its cipher."""


class Attempt(Record):
    """One trial of an option search."""

    recipe: str
    area: _Amount | None
    """The logic, if that is what the search counts."""
    seed: _Count | None = None
    """None where the recipe was not routed."""
    fmax_mhz: float | None = None
    target_mhz: float | None = None
    """The constraint, for a tool that works towards one."""
    outcome: str


class Search(Record):
    budget: Annotated[int, Field(ge=2, le=1000, strict=True)]
    """The most routings that may be spent on choosing a recipe."""
    objective: Objective = "tp_logic"

    @property
    def size(self) -> Literal["logic", "area"]:
        """The figure by which it compares the sizes of recipes."""
        return "logic" if self.objective in ("tp_logic", "logic") else "area"

    @property
    def ignores_clock(self) -> bool:
        return self.objective in ("logic", "area")


class Publication(Record):
    """Where someone else's core is published. The provenance has the commit."""

    repository: Repository
    variant: str
    """Its label, which is empty where the repository has only one."""
    answer_digest: str | None = None
    """Of its answer to a fixed input, which is equal for cores of one algorithm."""


class Provenance(Record):
    commit: str | None
    modified: bool
    """The sources differed from that commit."""
    version: str
    core: str
    family: str
    parameters: dict[str, int]
    origin: Origin
    tools: dict[str, str]
    recipe: str
    search: Search | None
    synthesis: tuple[str, ...]
    routing: tuple[str, ...]
    seeds: tuple[int, ...]
    sources_digest: str
    logic_digest: str
    options_digest: str
    effort: str
    """Equal for results that had the same target, options, tools and search budget."""
    inputs: dict[str, str] = {}
    """Digests of the description, the vectors, and the model if it was run."""
    our_model: bool = False
    """Its algorithm is one that ships, with the model that ships."""
    published: Publication | None = None
    """Of a public core that was built as published, and whose sources do not ship."""


class Custody(NamedTuple):
    """What the workspace knows of a result, whatever the result says of itself."""

    from_bundle: bool = False
    removed: bool = False


class Security(NamedTuple):
    """What is known today of an algorithm's strength."""

    status: SecurityStatus = "unknown"
    reason: str | None = None
    source: str | None = None


class Result(Record):
    facts: DesignFacts
    target: str
    device: str
    created: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}\+00:00$")]
    """In one form, so that text order is time order."""
    status: Status
    provenance: Provenance
    reason: str | None = None
    """Why there are no figures, for people."""
    cause: FailureCause | None = None
    """The same for programs. A failure that an early release stored has none."""
    faults: tuple[FaultKind, ...] = ()
    """Of the cases that the RTL or the netlist failed, the gravest first."""
    verification: Verification | None = None
    timings: tuple[Timing, ...] = ()
    partial_timings: tuple[Timing, ...] = ()
    """At sizes that end inside a block. They are for the gate, and no ranking offers them."""
    rates: tuple[LongRate, ...] = ()
    area: Area | None = None
    power: Power | None = None
    clock_basis: str | None = None
    """What the clock rests on, if not on routing."""
    routes: tuple[Route, ...] = ()
    critical_path: CriticalPath | None = None
    routing_digest: str | None = None
    """Of the netlist and all else that the router was given. While it holds, so do the routes."""
    attempts: tuple[Attempt, ...] = ()
    logs: dict[str, str] = {}
    """A file name in the workspace's logs folder, for each step."""
    security: Annotated[Security, PlainValidator(lambda _: Security()), Field(exclude=True)] = (
        Security()
    )
    """Never stored, and never read from a file: an archive looks it up in today's descriptions."""
    custody: Annotated[Custody, PlainValidator(lambda _: Custody()), Field(exclude=True)] = (
        Custody()
    )
    """Likewise never read from a record: the database keeps it apart."""

    @model_validator(mode="after")
    def _whole_or_empty(self) -> Self:
        figures = (self.verification, self.area, self.timings)
        if not all(figures) if self.status == "ok" else any((*figures, self.routes)):
            raise ValueError("a result has all its figures if its status is ok, and otherwise none")
        return self

    @property
    def design(self) -> str:
        return self.facts.design

    @property
    def origin(self) -> Origin:
        """A bundle's word on its own tools does not count."""
        return "imported" if self.custody.from_bundle else self.provenance.origin

    @property
    def known_faults(self) -> tuple[FaultKind, ...]:
        """A result from before the grades only counts its failures under stalls."""
        stalled = self.verification and self.verification.stall_failures
        return self.faults or (("needs a stall",) if stalled else ())

    @property
    def conformance(self) -> Grade | None:
        """Of a result with no figures, only wrong RTL has a grade."""
        if self.verification:
            return grade_of(self.verification.checks, self.known_faults)
        return grade_of(None, self.faults) if self.cause == "wrong rtl" and self.faults else None

    @property
    def uses_hard_blocks(self) -> bool:
        return bool(self.facts.needs or (self.area and (self.area.brams or self.area.dsps)))

    @property
    def second_area_is_bound(self) -> bool:
        """The open flow computes slices from its counts of cells. A placement may need more."""
        computed = self.area is not None and self.area.second_unit in ("slices", "CLBs", "ALMs")
        return computed and self.provenance.origin in ("pinned", "native")

    @property
    def clocks(self) -> list[float]:
        return [route.fmax_mhz for route in self.routes if route.fmax_mhz is not None]

    @property
    def fmax_mhz(self) -> float | None:
        return round(median(self.clocks), 3) if self.clocks else None


def now() -> str:
    """For a result's `created`."""
    return datetime.now(UTC).isoformat(timespec="microseconds")
