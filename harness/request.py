"""One design to be measured on one target, and the provenance that its result will carry."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path

from cipherbench import db, flows, harness
from cipherbench.db.records import Provenance
from cipherbench.flows import nextpnr, yosys
from cipherbench.flows.digest import digest
from cipherbench.flows.sources import Sources
from cipherbench.flows.target import Recipe, Target
from cipherbench.harness.commit import commit_of
from cipherbench.harness.config import recipes
from cipherbench.harness.design import Design


@dataclass(frozen=True)
class Request:
    design: Design
    target_name: str
    target: Target
    seed_count: int

    def __str__(self) -> str:
        return f"{self.design.name} on {self.target_name}"

    @cached_property
    def sources(self) -> Sources:
        return self.design.sources(self.target.family)

    @property
    def recipe(self) -> Recipe:
        return recipes(self.target.family)["default"]

    @property
    def seeds(self) -> tuple[int, ...]:
        return tuple(range(1, self.seed_count + 1)) if self.target.routes else ()

    @property
    def logic_digest(self) -> str:
        return digest(self.sources.logic_digest, self.design.table.needs)

    def provenance(self) -> Provenance:
        sources, target = self.sources, self.target
        commit, modified = commit_of(self.design.file, [file.origin for file in sources.files])
        tools, options = target.tool_versions(), options_digest(target, self.recipe)
        return Provenance(
            commit=commit,
            modified=modified,
            version=metadata.version("cipherbench"),
            core=self.design.table.core,
            parameters={**sources.parameters, **sources.defines},
            tools=tools,
            synthesis=yosys.synthesis_script(sources, target, self.recipe, self.design.table.needs),
            routing=nextpnr.route_options(target, self.recipe),
            seeds=self.seeds,
            sources_digest=sources.digest,
            logic_digest=self.logic_digest,
            options_digest=options,
            effort=digest(options, tools),
        )

    def digest(self) -> str:
        """Covers all that the result depends on, so that a repeated run need plan no step."""
        design = self.design
        return digest(
            _code_digest(),
            self.sources.digest,
            design.facts.model_dump(),
            design.table.model_dump(),
            design.algorithm.table.model_dump(),
            design.algorithm.vectors.read_bytes(),
            [path.read_bytes() for root in design.library.roots for path in _python_files(root)],
            self.target_name,
            self.target.model_dump(),
            self.target.tool_versions(),
            self.recipe.model_dump(),
            self.seeds,
        )


def options_digest(target: Target, recipe: Recipe) -> str:
    """The flow's scripts and options, apart from any design."""
    script = yosys.synthesis_script(Sources("top", (), {}, {}), target, recipe, ())
    return digest(script, nextpnr.route_options(target, recipe))


def _python_files(root: Path) -> list[Path]:
    return sorted(root.rglob("*.py"))


@cache
def _code_digest() -> str:
    roots = [Path(part.__file__ or "").parent for part in (db, flows, harness)]
    files = [path for root in roots for path in (*_python_files(root), *sorted(root.rglob("*pp")))]
    return digest([path.read_bytes() for path in files])
