"""The format of designs.toml, which docs/adding-a-cipher.md and adding-a-core.md describe."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from cipherbench.db.conformance import FRAGILE, FaultKind
from cipherbench.db.interfaces import INTERFACES, Interface, InterfaceTraits, Strictness
from cipherbench.db.records import Kind, Security, SecurityStatus
from cipherbench.flows.devices.families import HardBlock
from cipherbench.flows.devices.target import FamilyName
from cipherbench.harness.text_files import TomlTable

MAX_BLOCK_BYTES = 512
"""The long rate is taken from this size on."""


def _as_text(value: object) -> object:
    return str(value) if isinstance(value, Path) else value


Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=100)]
Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Bits = Annotated[int, Field(ge=0, le=1 << 16, multiple_of=8)]
Width = Literal[8, 16, 32, 64, 128, 256]
KeyWidth = Literal[8, 16, 32, 64, 128]
Reset = Literal["high", "low"]
VhdlYear = Literal["93", "2008"]
PathText = Annotated[str, StringConstraints(pattern=r"^[^\x00]+$"), BeforeValidator(_as_text)]
"""Relative to the description, with either kind of slash."""


class LimitsTable(TomlTable):
    ad: bool = True
    one_ad_segment: bool = False
    whole_blocks: bool = False
    min_blocks: NonNegativeInt | Name = 0
    max_blocks: PositiveInt | Name | None = None
    one_length_per_key: bool = False
    nonzero_nonce: bool = False


class AlgorithmNotes(TomlTable):
    """What is said of an algorithm. None of it bears on a result."""

    about: str = ""
    security: str = "not stated"
    security_source: str = ""
    security_status: SecurityStatus = "unknown"
    security_status_reason: str | None = None
    security_status_source: str | None = None
    survives_nonce_reuse: bool | None = None

    @model_validator(mode="after")
    def _status_has_evidence(self) -> Self:
        evidence = self.security_status_reason and self.security_status_source
        if self.security_status != "unknown" and not evidence:
            raise ValueError(
                "security_status needs security_status_reason and security_status_source"
            )
        return self

    @property
    def standing(self) -> Security:
        return Security(
            self.security_status, self.security_status_reason, self.security_status_source
        )


class AlgorithmTable(AlgorithmNotes):
    cipher: str
    kind: Kind
    model: PathText | None = None
    vectors: PathText | None = None
    key_bits: Bits = 0
    nonce_bits: Bits = 0
    tag_bits: Bits = 0
    tag_extra_bytes: NonNegativeInt = 0
    expands: bool = False
    block_bytes: Annotated[int, Field(ge=1, le=MAX_BLOCK_BYTES)]
    period_bytes: Annotated[int, Field(ge=1, le=32768)] | None = None
    limits: LimitsTable = LimitsTable()

    @model_validator(mode="after")
    def _sizes_suit_kind(self) -> Self:
        if (self.tag_bits > 0) != (self.kind in ("aead", "hash")):
            raise ValueError("tag_bits is needed for the kinds aead and hash, and only for them")
        if (self.key_bits > 0) == (self.kind == "hash"):
            raise ValueError("key_bits is needed for every kind but hash")
        if (self.nonce_bits > 0) != (self.kind in ("aead", "stream")):
            raise ValueError(
                "nonce_bits is needed for the kinds aead and stream, and only for them"
            )
        if (self.expands or self.tag_extra_bytes) and self.kind != "aead":
            raise ValueError("expands and tag_extra_bytes are only for the kind aead")
        return self

    @property
    def tag_bytes(self) -> int:
        """All that follows the ciphertext."""
        return self.tag_bits // 8 + self.tag_extra_bytes


class SourcesTable(TomlTable):
    core: str | None = None
    core_target: str | None = None
    core_folders: tuple[PathText, ...] = ()
    source_list: PathText | None = None
    xeda: PathText | None = None
    xeda_design: str | None = None
    files: tuple[PathText, ...] = ()
    top: Identifier | None = None
    include_folders: tuple[PathText, ...] = ()
    vhdl_standard: VhdlYear | None = None

    @model_validator(mode="after")
    def _has_one_layout(self) -> Self:
        if sum(map(bool, (self.core, self.source_list, self.xeda, self.files))) != 1:
            raise ValueError("the sources need exactly one of core, source_list, xeda and files")
        if self.core and (self.include_folders or self.vhdl_standard):
            raise ValueError("with core, the .core file gives the includes and the standard")
        if (self.core_target and not self.core) or (self.xeda_design and not self.xeda):
            raise ValueError("core_target goes only with core, and xeda_design only with xeda")
        return self


class DesignTable(SourcesTable):
    algorithm: Name
    vectors: tuple[PathText, ...] = ()
    description: str = ""
    author: str = "unknown"
    interface: Interface
    checks: Strictness = "api"
    width: Width
    key_width: KeyWidth | None = None
    parameters: dict[Name, int] = Field(default_factory=dict)
    family_parameters: dict[FamilyName, dict[Name, int]] = Field(default_factory=dict)
    recipes: dict[Name, Name] = Field(default_factory=dict)
    """By family, the recipe that takes the place of the default."""
    decrypts: bool = True
    reuses_key: bool = True
    hash_bits: Bits = 0
    """The digest of an AEAD core that also hashes."""
    segment_order: tuple[Literal["length", "npub", "ad", "data", "tag"], ...] = ()
    """Of a decryption, for a core with no pdi.txt to show it. An encryption has no tag."""
    two_pass: bool = False
    reset: Reset = "high"
    allow_fragile: bool = False
    allow_stall_failures: bool = False
    needs: tuple[HardBlock, ...] = ()
    limits: LimitsTable = LimitsTable()

    @property
    def traits(self) -> InterfaceTraits:
        return INTERFACES[self.interface]

    def accepts(self, faults: Iterable[FaultKind]) -> bool:
        """Whether a command may succeed in spite of them. They keep their grade either way."""
        stalls = ["needs a stall"] * self.allow_stall_failures
        return all(fault in (FRAGILE if self.allow_fragile else stalls) for fault in faults)

    @model_validator(mode="after")
    def _width_suits_interface(self) -> Self:
        if self.interface == "lwc" and self.width > 32:
            raise ValueError("the interface is lwc up to a width of 32, and caesar above")
        if not self.traits.has_api and (self.two_pass or self.hash_bits):
            raise ValueError(f"two_pass and hash_bits are not for the {self.interface} interface")
        items = sorted(item for item in self.segment_order if item != "length")
        if self.segment_order and items != ["ad", "data", "npub", "tag"]:
            raise ValueError("segment_order needs each of npub, ad, data and tag once")
        return self


class Description(TomlTable):
    format: Literal[1]
    algorithms: dict[Name, AlgorithmTable] = Field(default_factory=dict)
    designs: dict[Name, DesignTable] = Field(default_factory=dict)
