"""What the user tells `add`. Each field is a flag, and what is not given is worked out."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from cipherbench.db.interfaces import Interface
from cipherbench.flows.hdl.source_files import check_name
from cipherbench.harness.designs.description import KeyWidth, Reset, VhdlYear, Width
from cipherbench.harness.errors import InputError

_GivenPath = Annotated[Path, AfterValidator(lambda path: path.resolve())]


class Choices(BaseModel, frozen=True):
    variant: tuple[str, ...] = ()
    top: Annotated[str, AfterValidator(check_name)] | None = None
    core_target: str | None = None
    vectors: tuple[_GivenPath, ...] = ()
    algorithm: str | None = None
    model: _GivenPath | None = None
    cipher: str | None = None
    author: str | None = None
    interface: Interface | None = None
    width: Width | None = None
    key_width: KeyWidth | None = None
    block_bits: Annotated[int, Field(multiple_of=8)] | None = None
    line_blocks: int | None = None
    reuses_key: bool | None = None
    segment_order: str | None = None
    reset: Reset | None = None
    vhdl_standard: VhdlYear | None = None
    include: tuple[_GivenPath, ...] = ()
    param: Mapping[str, int] = {}
    allow_fragile: bool = False
    allow_stall_failures: bool = False

    @classmethod
    def from_flags(cls, flags: Mapping[str, object]) -> Self:
        """Flags that are no choice, such as --output, are passed over."""
        # A repeatable flag that was not given is () or None, by the version of Typer.
        given = {name: value for name, value in flags.items() if value is not None}
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            flag = str(fault["loc"][0]).replace("_", "-")
            raise InputError(f"--{flag} {fault['input']}: {fault['msg']}") from None
