"""A design's HDL, detached from the place where it is stored."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from cipherbench.flows.digest import digest

_TOKEN = re.compile(
    rb"""(?P<comment>//[^\n]*|/\*.*?\*/)|"(?:\\.|[^"\\\n])*"|`define\b(?:\\\r?\n|[^\n/]|/(?![/*]))*"""
    rb"""|[\w$'`]+|(?:(?!//|/\*)[-+*/<>=!&|^~:])+|\S""",
    re.DOTALL,
)
_PRAGMA = re.compile(rb"/[/*]\s*(synthesis|synopsys|pragma|cadence|xilinx)\s+\w+_(on|off|case)\b")


@dataclass(frozen=True)
class SourceFile:
    name: str
    """Its path inside a step's folder."""
    content: bytes
    is_include: bool
    origin: Path = field(compare=False)


@dataclass(frozen=True)
class Sources:
    top: str
    files: tuple[SourceFile, ...]
    parameters: Mapping[str, int]
    defines: Mapping[str, int]

    def with_parameters(self, values: Mapping[str, int]) -> "Sources":
        return replace(
            self,
            parameters={name: values.get(name, old) for name, old in self.parameters.items()},
            defines={name: values.get(name, old) for name, old in self.defines.items()},
        )

    @property
    def contents(self) -> dict[str, bytes]:
        return {file.name: file.content for file in self.files}

    @property
    def include_folders(self) -> list[str]:
        return sorted({str(PurePosixPath(f.name).parent) for f in self.files if f.is_include})

    @property
    def digest(self) -> str:
        return self._digest([(f.name, f.is_include, f.content) for f in self.files])

    @property
    def logic_digest(self) -> str:
        """Like digest, but blind to comments, layout and file names."""
        return self._digest([_logic(f.content) for f in self.files])

    def _digest(self, files: object) -> str:
        return digest(self.top, files, dict(self.parameters), dict(self.defines))

    def in_users_terms(self, message: str) -> str:
        """Replaces the paths of a step's folder with those of the real files."""
        for file in self.files:
            message = message.replace(f"{file.name}:", f"{file.origin}:")
        return message


def _logic(content: bytes) -> bytes:
    return b"\n".join(
        token[0].strip()
        for token in _TOKEN.finditer(content)
        if not token["comment"] or _PRAGMA.match(token[0])
    )
