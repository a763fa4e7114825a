"""Adds a core to a workspace. Nothing is written unless all that is to be written is sound."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cipherbench.db.files import write_whole
from cipherbench.flows.errors import SourceError
from cipherbench.harness.adding import description_file
from cipherbench.harness.adding.choices import Choices
from cipherbench.harness.adding.findings import Findings, NotACipherError
from cipherbench.harness.adding.survey import Survey
from cipherbench.harness.adding.variants import Variant, as_name, find_variants
from cipherbench.harness.designs.added_cores import AddedCores
from cipherbench.harness.designs.algorithm import Algorithm
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.designs.description import AlgorithmTable, DesignTable
from cipherbench.harness.designs.design import Design
from cipherbench.harness.designs.layouts.xeda_files import looks_like_xeda
from cipherbench.harness.designs.model_permission import PACKAGED_CORES, set_permission
from cipherbench.harness.errors import InputError
from cipherbench.harness.project_files import project_files
from cipherbench.harness.running.runner import Runner
from cipherbench.harness.text_files import MAX_TOML_BYTES, TomlTable, parse_toml, read_text
from cipherbench.harness.workspace import Workspace

_GENERAL_NAME = re.compile(r"(?i)designs|sources?_list|src_rtl|rtl|src|hardware|v[0-9]+")


@dataclass
class Added:
    name: str
    description: Path
    designs: list[Design]
    findings: Mapping[str, Findings] = field(default_factory=dict)
    """By design. Empty for a core that brought its own description."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Why, by variant."""
    earlier: Sequence[Path] = ()
    """Copies of the descriptions that this one replaces."""
    in_our_rows: Sequence[Algorithm] = ()
    """Its algorithms that are not ours, and share a row of the rankings with one that is."""
    unused: Sequence[Path] = ()
    """The descriptions in folders below the path, which this one takes nothing from."""


class Addition:
    def __init__(
        self, path: Path, name: str | None, workspace: Workspace, replace: bool = False
    ) -> None:
        """`replace` lets an edited description be replaced."""
        if not path.exists():
            raise InputError(f"{path} does not exist")
        self._path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
        self._name = _default_name(self._path) if name is None else name
        if not self._name or as_name(self._name) != self._name:
            raise InputError(
                f"{self._name!r} cannot be a name: give --name with letters, digits and, "
                "between them, _ . or -"
            )
        self._replace_edited = replace
        self._cores = AddedCores(workspace)
        self._catalogue = Catalogue.from_environment(workspace=workspace)
        self._replaced = self._cores.roots(lambda _: None).get(self._name)
        self._check_free(self._name)

    @property
    def own_description(self) -> Path | None:
        """The root of the description that the path is or holds."""
        path = self._path
        if path.is_dir():
            return path if (path / "designs.toml").is_file() else None
        if path.name == "designs.toml":
            return path.parent
        is_toml = path.suffix == ".toml" and not looks_like_xeda(path)
        return path if is_toml and "designs" in parse_toml(path) else None

    def link(self, root: Path, allow_model: bool) -> Added:
        alone = Catalogue([root])
        designs = list(alone.designs_of(root).values())
        if alone.problems or not designs:
            raise InputError("\n".join(alone.problems) or f"{root} describes no design")
        for design in designs:
            self._check_free(design.name, root)
            design.sources()
        earlier = self._keep_replaced(root.resolve())
        for model in {design.algorithm.model_file for design in designs}:
            if model:
                set_permission(model, allow_model)
        self._cores.register(self._name, root)
        return Added(
            self._name, root, designs, earlier=earlier, in_our_rows=self._in_our_rows(designs)
        )

    def describe(
        self, choices: Choices, output: Path | None, new_runner: Callable[[], Runner] | None = None
    ) -> Added:
        """With `new_runner`, the core is asked in simulation for what nothing states."""
        file = self._cores.description(self._name) if output is None else _output_file(output)
        surveyed, left_out = self._survey(choices, new_runner)
        single = len(surveyed) == 1
        findings = {
            self._name if single else f"{self._name}-{variant.label}": found
            for variant, found in surveyed.items()
        }
        algorithms: dict[str, dict[str, Any]] = {}
        designs = {}
        for name, found in findings.items():
            self._check_free(name, file)
            if not choices.model and (model := self._users_model(name)):
                found.notes.append(
                    f"{name} is no longer verified by your model. To keep it, give --model {model}"
                )
            algorithm = self._algorithm(name, found, choices, algorithms)
            designs[name] = _checked(DesignTable, {"algorithm": algorithm} | found.design, name)
        text = description_file.description_text(algorithms, designs, file.parent)
        earlier = self._keep_replaced(file, text)
        write_whole(file, text)
        if choices.model:
            set_permission(choices.model, True)
        self._cores.register(self._name, file)
        written = Catalogue([file]).designs
        described = [written[name] for name in designs]
        in_our_rows, below = self._in_our_rows(described), project_files(self._path, "designs.toml")
        unused = [other for other in below if other != file and other.parent != self._path]
        return Added(self._name, file, described, findings, left_out, earlier, in_our_rows, unused)

    def _users_model(self, design: str) -> Path | None:
        """The model that the design has had so far, unless that is ours."""
        earlier = self._catalogue.designs.get(design)
        if earlier is None or earlier.algorithm.name in self._catalogue.algorithms:
            return None
        return earlier.algorithm.model_file and earlier.algorithm.model_file.resolve()

    def _keep_replaced(self, new: Path, text: str | None = None) -> list[Path]:
        """Copies the descriptions that go when `new` is registered, and is given that text."""
        own = self._cores.description(self._name)
        suffixes = {own: "old"} if new != own else {}
        if text is not None and new.is_file() and read_text(new, MAX_TOML_BYTES) != text:
            suffixes[new] = "old" if new == own else "output.old"
        copies = {
            file: own.with_name(f"{own.name}.{suffix}")
            for file, suffix in suffixes.items()
            if file.is_file()
        }
        if not self._replace_edited:
            for file in copies:
                description_file.refuse_if_edited(file)
        return [description_file.keep_copy(file, copy) for file, copy in copies.items()]

    def _in_our_rows(self, designs: Sequence[Design]) -> list[Algorithm]:
        ours = self._catalogue.algorithms
        rows = {algorithm.table.cipher for algorithm in ours.values()}
        theirs = {d.algorithm.name: d.algorithm for d in designs if d.algorithm.name not in ours}
        return [algorithm for algorithm in theirs.values() if algorithm.table.cipher in rows]

    def _survey(
        self, choices: Choices, new_runner: Callable[[], Runner] | None
    ) -> tuple[dict[Variant, Findings], dict[str, str]]:
        root = self._path if self._path.is_dir() else self._path.parent
        survey = Survey(root, choices, self._catalogue.algorithms, new_runner)
        surveyed, faults = {}, {}
        for variant in find_variants(self._path, choices.variant):
            try:
                surveyed[variant] = survey.of(variant)
            except (InputError, SourceError) as error:
                faults[variant] = error
        left_out = {
            variant.label: str(error)
            for variant, error in faults.items()
            if not (variant.layout == "core" and isinstance(error, NotACipherError))
        }
        if not surveyed:
            raise InputError(_all_faults(left_out or {v.label: str(e) for v, e in faults.items()}))
        return surveyed, left_out

    def _algorithm(
        self, design: str, found: Findings, choices: Choices, tables: dict[str, dict[str, Any]]
    ) -> str:
        """Its name. One that is not ours joins the tables, and never takes a name of ours."""
        if not found.algorithm:
            if choices.cipher:
                found.notes.append("--cipher is not used: an algorithm of ours keeps its row")
            return found.algorithm_name or ""
        ours = self._catalogue.algorithms
        name = as_name(found.algorithm_name or "") or self._name
        taken = {*ours, *(algorithm.table.cipher.lower() for algorithm in ours.values())}
        if name.lower() in taken:
            found.notes.append(f"this is not verified as our {name}, and has a row of its own")
            name = f"{name}-other"
        table = {"cipher": choices.cipher or name} | found.algorithm
        table = _checked(AlgorithmTable, table, f"the algorithm of {design}")
        if tables.get(name, table) != table:
            name = f"{name}-{design}"[:100]
        tables[name] = table
        return name

    def _check_free(self, name: str, root: Path | None = None) -> None:
        if as_name(name) != name.strip("_.-"):
            raise InputError(f"the name {name} is too long. Give a shorter --name")
        other = self._catalogue.designs.get(name)
        if other and other.file.is_relative_to(PACKAGED_CORES):
            raise InputError(f"{name} is a design that ships. Give another --name")
        own = filter(None, (self._replaced, root or self._path))
        if other and not any(name in self._catalogue.designs_of(place) for place in own):
            raise InputError(f"{name} is already described in {other.file}. Give another --name")


def _default_name(path: Path) -> str:
    names = [path.name if path.is_dir() else path.stem, *(above.name for above in path.parents)]
    return as_name(next(name for name in names if not _GENERAL_NAME.fullmatch(name)))


def _output_file(output: Path) -> Path:
    file = (output if output.suffix == ".toml" else output / "designs.toml").resolve()
    if file.exists() and not read_text(file, MAX_TOML_BYTES).startswith(description_file.HEADING):
        raise InputError(f"{file} exists, and `add` did not write it. Give another --output")
    return file


def _checked(kind: type[TomlTable], keys: Mapping[str, Any], what: str) -> dict[str, Any]:
    """In the table's order, without the keys that hold their default."""
    table = kind.validated(keys, what)
    kept = {*table.model_dump(exclude_defaults=True), "author"}
    order: Sequence[str] = ["algorithm", *kind.model_fields]
    return {key: keys[key] for key in order if key in kept and key in keys}


def _all_faults(faults: Mapping[str, str]) -> str:
    if len(reasons := set(faults.values())) == 1:
        return reasons.pop()
    return "\n  ".join(["no variant can be added", *(f"{k}: {v}" for k, v in faults.items())])
