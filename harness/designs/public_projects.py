"""The format of cores/public.toml: who wrote each public core, and which algorithm it computes."""

from fnmatch import fnmatchcase
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from cipherbench.db.records import Repository
from cipherbench.harness.designs.clone import public_address
from cipherbench.harness.designs.description import AlgorithmNotes, Name
from cipherbench.harness.designs.model_permission import PACKAGED_CORES
from cipherbench.harness.text_files import TomlTable, read_toml

FILE = PACKAGED_CORES / "public.toml"

_Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _as_address(value: object) -> object:
    return (public_address(value) or value) if isinstance(value, str) else value


class PublicAlgorithm(AlgorithmNotes):
    cipher: _Words


class PublicProject(TomlTable):
    repository: Annotated[Repository, BeforeValidator(_as_address)]
    authors: _Words
    algorithm: Name | None = None
    variants: dict[str, Name] = Field(default_factory=dict)
    """By a glob of variants' labels, an algorithm that takes the place of the project's."""

    def algorithm_of(self, label: str) -> str | None:
        own = (name for glob, name in self.variants.items() if fnmatchcase(label, glob))
        return next(own, self.algorithm)


class PublicProjects(TomlTable):
    format: Literal[1]
    algorithms: dict[Name, PublicAlgorithm] = Field(default_factory=dict)
    projects: dict[Name, PublicProject] = Field(default_factory=dict)

    def at(self, repository: str) -> tuple[str, PublicProject] | None:
        """The name and the entry of the project in that repository."""
        entries = self.projects.items()
        return next((e for e in entries if e[1].repository.lower() == repository.lower()), None)

    @model_validator(mode="after")
    def _entries_fit(self) -> Self:
        for name, project in self.projects.items():
            if (first := self.at(project.repository)) and first[0] != name:
                raise ValueError(f"the projects {first[0]} and {name} have one repository")
            for algorithm in filter(None, [project.algorithm, *project.variants.values()]):
                if algorithm not in self.algorithms:
                    raise ValueError(f"projects.{name}: there is no table algorithms.{algorithm}")
        return self


def read_public_projects() -> PublicProjects:
    return read_toml(FILE, PublicProjects)
