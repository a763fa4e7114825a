"""A device to build for, and the options with which to build."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, StringConstraints, field_validator, model_validator

from cipherbench.flows.families import FAMILIES, Family
from cipherbench.flows.tools import YOSYS

# Yosys scripts have no dependable quoting, so only plain words may enter them.
YosysWord = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.+=,:/-]+$")]


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    hierarchy: Literal["marked", "flat", "kept"] = "marked"
    """Which modules stay whole: those marked keep_hierarchy, none, or all."""
    synth: tuple[YosysWord, ...] = ()
    """Flags for the family's synthesis pass."""
    route: tuple[str, ...] = ()
    """Arguments for nextpnr."""


class Target(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    family: str
    device: str
    """Its name, for people."""
    route: tuple[str, ...] | None = None
    """The nextpnr arguments that choose the device. With none, the target gives area only."""

    @field_validator("family")
    @classmethod
    def _known_family(cls, name: str) -> str:
        if name not in FAMILIES:
            raise ValueError(f"the families are {', '.join(FAMILIES)}")
        return name

    @property
    def traits(self) -> Family:
        return FAMILIES[self.family]

    @property
    def routes(self) -> bool:
        return self.route is not None

    @model_validator(mode="after")
    def _can_route(self) -> Self:
        if self.routes and self.traits.router is None:
            raise ValueError(f"nextpnr cannot route the family {self.family}: remove 'route'")
        return self

    def tool_versions(self) -> dict[str, str]:
        """Of the tools that decide the figures. Raises MissingToolError."""
        router = self.traits.router
        tools = [YOSYS, router.tool] if router and self.routes else [YOSYS]
        return {tool.name: tool.version for tool in tools}
