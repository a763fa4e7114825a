"""One design to be measured on one target, and the provenance that its result will carry."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import metadata
from pathlib import Path

from cipherbench import db, flows, harness
from cipherbench.db.records import Provenance, Result, Search
from cipherbench.flows.devices.target import Target
from cipherbench.flows.digest import code_digest, digest
from cipherbench.flows.ghdl.tool import GHDL
from cipherbench.flows.hdl.sources import Sources
from cipherbench.harness.backends.backend import Backend
from cipherbench.harness.designs.commit import commit_of
from cipherbench.harness.designs.design import Design
from cipherbench.harness.designs.inputs import inputs_of
from cipherbench.harness.designs.model_permission import PACKAGED_CORES


@dataclass(frozen=True)
class Request:
    design: Design
    target_name: str
    backend: Backend
    seed_count: int = 1
    search: Search | None = None
    earlier: Sequence[Result] = field(default=(), compare=False)
    """Trusted results, newest first. Their routes are kept where the netlist is the same."""
    tries_wide_luts: bool = False
    """With no search, it is built with wide LUTs and without, and the better build counts."""
    config_file: Path | None = field(default=None, compare=False)
    """The config, if it has cores or targets of its own, which other commands do not know."""

    def __str__(self) -> str:
        return f"{self.design.name} on {self.target_name}"

    @cached_property
    def sources(self) -> Sources:
        return self.design.sources(self.target.family)

    @property
    def target(self) -> Target:
        return self.backend.target

    @property
    def config_option(self) -> list[str]:
        """The words with which another command finds the design and the target."""
        return ["--config", os.path.relpath(self.config_file)] if self.config_file else []

    @property
    def recipes(self) -> Sequence[str]:
        """Those to try."""
        return self.backend.recipes if self.search else self.backend.recipes_without_search(self)

    @property
    def choice(self) -> Search | None:
        """How one of those is chosen. With no search, each of several gets one routing."""
        count = len(self.recipes)
        return self.search or (Search(budget=count) if count > 1 else None)

    @property
    def seeds(self) -> tuple[int, ...]:
        return self.backend.seeds(self.seed_count)

    @cached_property
    def options_digest(self) -> str:
        return self.backend.options_digest(bool(self.search))

    @cached_property
    def inputs(self) -> dict[str, str]:
        """A model that may not run is no input."""
        digests, has_model = inputs_of(self.design).digests, self.design.algorithm.has_model
        return {name: value for name, value in digests.items() if has_model or name != "model"}

    def tool_versions(self) -> dict[str, str]:
        """The version of each tool that this result needs. Raises MissingToolError."""
        ghdl = {GHDL.name: GHDL.version} if self.sources.has_vhdl else {}
        return self.backend.tool_versions() | ghdl

    def provenance(self, recipe: str) -> Provenance:
        sources, target, algorithm = self.sources, self.target, self.design.algorithm
        synthesis, routing = self.backend.scripts(self, recipe)
        commit, modified = self.commit()
        return Provenance(
            commit=commit,
            modified=modified,
            version=metadata.version("cipherbench"),
            core=self.design.origin,
            family=target.family,
            parameters={**sources.parameters, **sources.defines},
            origin=self.backend.origin,
            tools=self.tool_versions(),
            recipe=recipe,
            search=self.search,
            synthesis=tuple(synthesis),
            routing=tuple(routing),
            seeds=self.seeds,
            sources_digest=sources.digest,
            logic_digest=self.design.logic_digest(target.family),
            options_digest=self.options_digest,
            # GHDL only reads the sources, so a VHDL core is ranked with the others.
            effort=self.backend.effort(self.search),
            inputs=self.inputs,
            our_model=algorithm.has_model and algorithm.file.is_relative_to(PACKAGED_CORES),
        )

    def commit(self) -> tuple[str | None, bool]:
        return commit_of(self.design.file, [file.origin for file in self.sources.files])

    def digest(self) -> str:
        """Covers all that the result depends on, so that a repeated run need plan no step."""
        design = self.design
        return digest(
            code_digest(db, flows, harness),
            self.sources.digest,
            design.facts.model_dump(),
            design.table.model_dump(),
            design.algorithm.table.model_dump(),
            design.answers_digest,
            self.inputs,
            self.target_name,
            self.target.device,
            self.tool_versions(),
            self.options_digest,
            self.search and self.search.model_dump(),
            self.seeds,
            self.recipes,
        )
