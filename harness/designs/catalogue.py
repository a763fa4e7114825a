"""Finds the designs: ours, the workspace's, and those that CIPHERBENCH_CORES or a config names."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path

from cipherbench.db.records import Security
from cipherbench.flows.hdl.core_library import CoreLibrary
from cipherbench.flows.steps.tools import user_cache
from cipherbench.harness.designs.added_cores import AddedCores
from cipherbench.harness.designs.algorithm import Algorithm
from cipherbench.harness.designs.description import AlgorithmNotes, Description
from cipherbench.harness.designs.design import Design
from cipherbench.harness.designs.model_permission import PACKAGED_CORES
from cipherbench.harness.designs.public_projects import read_public_projects
from cipherbench.harness.errors import InputError, unknown
from cipherbench.harness.project_files import project_files
from cipherbench.harness.text_files import listed_path, read_toml
from cipherbench.harness.workspace import Workspace


def _descriptions_under(root: Path) -> list[Path]:
    return project_files(root, "designs.toml") if root.is_dir() else [root]


class Catalogue:
    """A root is a description, or a folder that holds some.

    A root sees our algorithms and .core files, and its own. So none can break or shadow another.
    """

    def __init__(self, extra_roots: Sequence[Path] = (), added: AddedCores | None = None) -> None:
        self.designs: dict[str, Design] = {}
        self.problems: list[str] = []
        """Descriptions that could not be read. They do not hide the others."""
        self.warnings: list[str] = []
        self.algorithms: dict[str, Algorithm] = {}
        """Those that ship."""
        self._library = cache(lambda *roots: CoreLibrary(roots, user_cache() / "fusesoc"))
        self._read: set[Path] = set()
        self._added = added.roots(self.warnings.append) if added else {}

        others = [root.resolve() for root in (*extra_roots, *self._added.values())]
        self.roots = list(dict.fromkeys([PACKAGED_CORES, *others]))
        self.algorithms = self._add_root(PACKAGED_CORES)
        for root in self.roots[1:]:
            self._add_root(root)

    @classmethod
    def from_environment(
        cls, more_roots: Sequence[Path] = (), workspace: Workspace | None = None
    ) -> "Catalogue":
        roots = [Path(p) for p in os.environ.get("CIPHERBENCH_CORES", "").split(os.pathsep) if p]
        for root in roots:
            if not root.is_dir():
                raise InputError(f"CIPHERBENCH_CORES names {root}, which is not a folder")
        return cls([*roots, *more_roots], AddedCores(workspace or Workspace.at(None)))

    def find(self, name: str) -> Design | None:
        """By its exact name, which may end in parameter values: NAME+PARAMETER=VALUE."""
        base, *settings = name.split("+")
        values = [re.fullmatch(r"(\w+)=(-?[0-9]{1,10})", setting) for setting in settings]
        if base not in self.designs or not all(values):
            return None
        design = self.designs[base]
        return design.with_parameters({v[1]: int(v[2]) for v in values if v}) if values else design

    def security(self, design: str, algorithm: str) -> Security:
        return self._described(design, algorithm).standing

    def about(self, design: str, algorithm: str) -> str:
        """What the algorithm is, in a few sentences. Empty if no description here says."""
        return self._described(design, algorithm).about

    def _described(self, design: str, algorithm: str) -> AlgorithmNotes:
        """One of our algorithms, whoever's the design; a design's own; or a public core's."""
        own = self.find(design)
        known = self.algorithms.get(algorithm) or (own.algorithm if own else None)
        if known and known.name == algorithm:
            return known.table
        return self._public_algorithms.get(algorithm, AlgorithmNotes())

    @cached_property
    def _public_algorithms(self) -> Mapping[str, AlgorithmNotes]:
        return read_public_projects().algorithms

    def designs_of(self, root: Path) -> dict[str, Design]:
        files = _descriptions_under(root.resolve())
        return {name: design for name, design in self.designs.items() if design.file in files}

    def matching(self, pattern: str) -> dict[str, Design]:
        """The designs that a name or glob means. An added core's name means all its variants."""
        if variant := self.find(pattern):
            return {variant.name: variant}
        if root := self._added.get(pattern):
            return self.designs_of(root)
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

    def _add_root(self, root: Path) -> dict[str, Algorithm]:
        descriptions = {}
        for file in _descriptions_under(root):
            try:
                descriptions[file] = read_toml(file, Description)
            except InputError as error:
                self._report(file, str(error))
        algorithms = dict(self.algorithms)
        for file, description in descriptions.items():
            for name, table in description.algorithms.items():
                if name not in algorithms:
                    algorithms[name] = Algorithm(name, table, file)
                    continue
                folder = algorithms[name].folder
                self._report(file, f"{file}: algorithm {name} is already described in {folder}")
        folder = root if root.is_dir() else root.parent
        for file in sorted(descriptions.keys() - self._read):
            self._add_designs(file, descriptions[file], algorithms, folder)
        self._read.update(descriptions)
        return algorithms

    def _report(self, file: Path, problem: str) -> None:
        """Roots may overlap."""
        if file not in self._read and problem not in self.problems:
            self.problems.append(problem)

    def _add_designs(
        self, file: Path, description: Description, algorithms: dict[str, Algorithm], root: Path
    ) -> None:
        for name, table in description.designs.items():
            algorithm = algorithms.get(table.algorithm)
            if name in self.designs:
                other = self.designs[name].file
                self.problems.append(f"{file}: design {name} is already described in {other}")
            elif algorithm is None:
                missing = unknown("algorithm", table.algorithm, algorithms)
                self.problems.append(f"{file}: designs.{name}: {missing}")
            else:
                folders = [listed_path(file.parent, text).resolve() for text in table.core_folders]
                own = (folders or [root]) if table.core else []
                library = self._library(*dict.fromkeys([PACKAGED_CORES, *own]))
                self.designs[name] = Design(name, algorithm, table, file, library)
