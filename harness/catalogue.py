"""Finds the designs: ours, and those in the folders that CIPHERBENCH_CORES or a config names."""

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from cipherbench import cores
from cipherbench.flows.core_library import CoreLibrary
from cipherbench.flows.tools import user_cache
from cipherbench.harness.description import Description
from cipherbench.harness.design import Algorithm, Design
from cipherbench.harness.errors import InputError, unknown
from cipherbench.harness.text_files import read_toml

PACKAGED_CORES = Path(cores.__file__).parent


class Catalogue:
    def __init__(self, extra_roots: Sequence[Path] = ()) -> None:
        self.roots = list(dict.fromkeys([PACKAGED_CORES, *(r.resolve() for r in extra_roots)]))
        self.designs: dict[str, Design] = {}
        self.problems: list[str] = []
        """Descriptions that could not be read. They do not hide the others."""
        self._library = CoreLibrary(self.roots, user_cache() / "fusesoc")
        self._algorithms: dict[str, Algorithm] = {}

        descriptions = {}
        for file in dict.fromkeys(f for r in self.roots for f in sorted(r.rglob("designs.toml"))):
            try:
                descriptions[file] = read_toml(file, Description)
            except InputError as error:
                self.problems.append(str(error))
        for add in (self._add_algorithms, self._add_designs):
            for file, description in descriptions.items():
                add(file, description)

    @classmethod
    def from_environment(cls, more_roots: Sequence[Path] = ()) -> "Catalogue":
        roots = [Path(p) for p in os.environ.get("CIPHERBENCH_CORES", "").split(os.pathsep) if p]
        for root in roots:
            if not root.is_dir():
                raise InputError(f"CIPHERBENCH_CORES names {root}, which is not a folder")
        return cls([*roots, *more_roots])

    def find(self, name: str) -> Design | None:
        """By its exact name, which may end in parameter values: NAME+PARAMETER=VALUE."""
        base, *settings = name.split("+")
        values = [re.fullmatch(r"(\w+)=(-?[0-9]{1,10})", setting) for setting in settings]
        if base not in self.designs or not all(values):
            return None
        design = self.designs[base]
        return design.with_parameters({v[1]: int(v[2]) for v in values if v}) if values else design

    def matching(self, pattern: str) -> dict[str, Design]:
        if variant := self.find(pattern):
            return {variant.name: variant}
        return {name: d for name, d in sorted(self.designs.items()) if fnmatchcase(name, pattern)}

    def select(self, patterns: Iterable[str]) -> list[Design]:
        """The designs that match any of the names or globs. Each must match one."""
        chosen: dict[str, Design] = {}
        for pattern in patterns:
            matches = self.matching(pattern)
            if not matches:
                raise unknown("design", pattern, self.designs)
            chosen |= matches
        return list(chosen.values())

    def _add_algorithms(self, file: Path, description: Description) -> None:
        for name, table in description.algorithms.items():
            if name in self._algorithms:
                folder = self._algorithms[name].folder
                self.problems.append(f"{file}: algorithm {name} is already described in {folder}")
            else:
                self._algorithms[name] = Algorithm(name, table, file.parent)

    def _add_designs(self, file: Path, description: Description) -> None:
        for name, table in description.designs.items():
            algorithm = self._algorithms.get(table.algorithm)
            if name in self.designs:
                other = self.designs[name].file
                self.problems.append(f"{file}: design {name} is already described in {other}")
            elif algorithm is None:
                missing = unknown("algorithm", table.algorithm, self._algorithms)
                self.problems.append(f"{file}: designs.{name}: {missing}")
            else:
                self.designs[name] = Design(name, algorithm, table, file, self._library)
