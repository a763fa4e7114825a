"""A design: one architecture of an algorithm, as a FuseSoC core and its parameters."""

import importlib.util
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol, cast

from cipherbench.db.records import DesignFacts
from cipherbench.flows.core_library import CoreLibrary
from cipherbench.flows.digest import digest
from cipherbench.flows.sources import Sources
from cipherbench.harness.description import AlgorithmTable, DesignTable
from cipherbench.harness.errors import InputError, unknown
from cipherbench.harness.limits import Limits


class Model(Protocol):
    """Which functions a model has, and their arguments, depend on the algorithm's kind."""

    def encrypt(self, key: bytes, /, *inputs: bytes) -> bytes: ...
    def decrypt(self, key: bytes, /, *inputs: bytes) -> bytes | None: ...
    def digest(self, message: bytes, /) -> bytes: ...


@dataclass(frozen=True)
class Algorithm:
    name: str
    table: AlgorithmTable
    folder: Path

    @property
    def vectors(self) -> Path:
        return self.folder / self.table.vectors

    @cached_property
    def model(self) -> Model:
        file, _, attribute = self.table.model.partition(":")
        path = self.folder / file
        spec = importlib.util.spec_from_file_location(f"cipherbench_model_{self.name}", path)
        if spec is None or spec.loader is None:
            raise InputError(f"the model {path} is not a Python file")
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
            return cast(Model, getattr(module, attribute) if attribute else module)
        except Exception as error:
            raise InputError(f"the model {path} does not load: {error!r}") from None


@dataclass(frozen=True)
class Design:
    name: str
    algorithm: Algorithm
    table: DesignTable
    file: Path
    """Its description."""
    library: CoreLibrary

    @property
    def key_width(self) -> int:
        return self.table.key_width or min(self.table.width, 32)

    @cached_property
    def _core(self) -> Sources:
        return self.library.sources(self.table.core)

    def sources(self, family: str | None = None) -> Sources:
        values = self.table.parameters | self.table.family_parameters.get(family or "", {})
        for name in values:
            self._parameter(self._core, name)
        return self._core.with_parameters(values)

    def parameter_names(self) -> list[str]:
        return [*self._core.parameters, *self._core.defines]

    def logic_digest(self, family: str) -> str:
        """The RTL, and what the description says about how to drive and build it."""
        table = self.table
        usage = table.interface, table.width, self.key_width, table.decrypts, table.reuses_key
        return digest(self.sources(family).logic_digest, usage, table.needs, asdict(self.limits))

    def with_parameters(self, values: Mapping[str, int]) -> "Design":
        """The design NAME+PARAMETER=VALUE, whose values hold on every family."""
        families = {
            family: own | {**values} for family, own in self.table.family_parameters.items()
        }
        changes = {"parameters": {**self.table.parameters, **values}, "family_parameters": families}
        suffix = "".join(f"+{name}={value}" for name, value in values.items())
        return replace(self, name=self.name + suffix, table=self.table.model_copy(update=changes))

    def _parameter(self, sources: Sources, name: str) -> int:
        values: Mapping[str, int] = {**sources.parameters, **sources.defines}
        if name not in values:
            raise unknown(f"parameter of {self.table.core}", name, values)
        return values[name]

    @cached_property
    def limits(self) -> Limits:
        algorithm = self.algorithm.table
        given = algorithm.limits.model_dump() | self.table.limits.model_dump(exclude_unset=True)
        for bound in ("min_blocks", "max_blocks"):
            if isinstance(given[bound], str):
                given[bound] = self._parameter(self.sources(), given[bound])
        if algorithm.kind != "aead":
            given["ad"] = False
        if algorithm.kind == "block":
            given |= {"whole_blocks": True, "min_blocks": 1}
        return Limits(algorithm.block_bytes, **given)

    @property
    def facts(self) -> DesignFacts:
        algorithm, table, limits = self.algorithm.table, self.table, self.limits
        # The compliance criteria are written for authenticated ciphers.
        shortfalls = limits.shortfalls if algorithm.kind == "aead" else []
        one_way = [] if table.decrypts else ["encrypts only"]
        return DesignFacts(
            design=self.name,
            algorithm=self.algorithm.name,
            cipher=algorithm.cipher,
            kind=algorithm.kind,
            interface=table.interface,
            width=table.width,
            author=table.author,
            description=table.description,
            key_bits=algorithm.key_bits,
            nonce_bits=algorithm.nonce_bits,
            tag_bits=algorithm.tag_bits,
            max_message_bytes=limits.max_bytes,
            security=algorithm.security,
            security_source=algorithm.security_source,
            survives_nonce_reuse=algorithm.survives_nonce_reuse,
            reuses_key=table.reuses_key,
            limits=(*shortfalls, *one_way, *limits.conditions),
            restricted=bool(shortfalls or one_way),
            needs=table.needs,
        )
