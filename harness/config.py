"""Run configs, and the packaged targets and recipes."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from cipherbench import configs
from cipherbench.flows.target import Recipe, Target
from cipherbench.harness.description import Name
from cipherbench.harness.errors import unknown
from cipherbench.harness.text_files import Table, read_toml

PACKAGED = Path(configs.__file__).parent
MAX_SEEDS = 100


class _Targets(Table):
    format: Literal[1] = 1
    target: dict[Name, Target] = Field(default_factory=dict)


class Config(_Targets):
    designs: Annotated[tuple[str, ...], Field(min_length=1)] = ("*",)
    targets: Annotated[tuple[str, ...], Field(min_length=1)] = ("ecp5",)
    seeds: Annotated[int, Field(ge=1, le=MAX_SEEDS, strict=True)] = 3
    time_limit: Annotated[float, Field(gt=0, le=1e6, strict=True)] = 3600
    """Seconds, for each step."""

    def replacing(self, **options: object) -> "Config":
        """The config under the command line's options. Those not given are None."""
        given = {name: value for name, value in options.items() if value not in (None, [])}
        return Config.model_validate(dict(self) | given)

    def chosen_targets(self) -> dict[str, Target]:
        known = {**packaged_targets(), **self.target}
        for name in self.targets:
            if name not in known:
                raise unknown("target", name, known)
        return {name: known[name] for name in self.targets}


def read_config(path: Path | None) -> Config:
    """A packaged config may be named as `configs/NAME.toml` from any folder."""
    if path is None:
        path = PACKAGED / "quick.toml"
    elif not path.exists() and path.parent == Path("configs") and (PACKAGED / path.name).exists():
        path = PACKAGED / path.name
    return read_toml(path, Config)


@cache
def packaged_targets() -> Mapping[str, Target]:
    return read_toml(PACKAGED / "targets.toml", _Targets).target


@cache
def recipes(family: str) -> Mapping[str, Recipe]:
    tables = tomllib.loads((PACKAGED / "recipes.toml").read_text())[family]
    return {name: Recipe.model_validate(table) for name, table in tables.items()}
