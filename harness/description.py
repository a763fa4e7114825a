"""The format of designs.toml, which docs/adding-a-cipher.md describes."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, StringConstraints, model_validator

from cipherbench.db.records import Interface, Kind
from cipherbench.flows.families import HardBlock
from cipherbench.flows.target import FamilyName
from cipherbench.harness.text_files import Table

Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=100)]
Bits = Annotated[int, Field(ge=0, multiple_of=8)]


class LimitsTable(Table):
    ad: bool = True
    one_ad_segment: bool = False
    whole_blocks: bool = False
    min_blocks: NonNegativeInt | Name = 0
    max_blocks: PositiveInt | Name | None = None
    one_length_per_key: bool = False
    nonzero_nonce: bool = False


class AlgorithmTable(Table):
    cipher: str
    kind: Kind
    model: str
    vectors: str
    key_bits: Bits = 0
    nonce_bits: Bits = 0
    tag_bits: Bits = 0
    tag_extra_bytes: NonNegativeInt = 0
    expands: bool = False
    block_bytes: PositiveInt
    period_bytes: Annotated[int, Field(ge=1, le=32768)] | None = None
    security: str
    security_source: str
    survives_nonce_reuse: bool | None = None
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


class DesignTable(Table):
    algorithm: Name
    core: str
    description: str
    author: str
    interface: Interface
    width: Literal[8, 16, 32, 64, 128]
    key_width: Literal[8, 16, 32, 64] | None = None
    parameters: dict[Name, int] = Field(default_factory=dict)
    family_parameters: dict[FamilyName, dict[Name, int]] = Field(default_factory=dict)
    decrypts: bool = True
    reuses_key: bool = True
    needs: tuple[HardBlock, ...] = ()
    limits: LimitsTable = LimitsTable()

    @model_validator(mode="after")
    def _width_suits_interface(self) -> Self:
        if self.interface != "full-block" and (self.interface == "lwc") != (self.width <= 32):
            raise ValueError("the interface is lwc up to a width of 32, and caesar above")
        return self


class Description(Table):
    format: Literal[1]
    algorithms: dict[Name, AlgorithmTable] = Field(default_factory=dict)
    designs: dict[Name, DesignTable] = Field(default_factory=dict)
