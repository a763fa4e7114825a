"""Reads the text files that people write."""

import codecs
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from cipherbench.harness.errors import InputError

MAX_TOML_BYTES = 1 << 20


class Table(BaseModel):
    """A table of a TOML file. A misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def validated(cls, keys: Mapping[str, object], where: str) -> Self:
        """A key whose value is None takes its default."""
        try:
            return cls.model_validate({key: v for key, v in keys.items() if v is not None})
        except ValidationError as error:
            raise InputError(f"{where}: {describe(error)}") from None


T = TypeVar("T", bound=BaseModel)


def read_text(path: Path, max_bytes: int) -> str:
    """Stray bytes, as in a Latin-1 comment, become U+FFFD; nothing that we parse needs them."""
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes >> 20} MiB")
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = content.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def listed_path(folder: Path, text: str) -> Path:
    """A path as a file in that folder gives it, perhaps with backslashes."""
    return folder / text.replace("\\", "/")


def parse_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path, MAX_TOML_BYTES))
    except ValueError as error:  # not only TOMLDecodeError: a number may have too many digits
        slash = "\\" in str(error) or "hex value" in str(error)
        hint = ". Write a path with / or in 'single quotes'" if slash else ""
        raise InputError(f"{path}: {error}{hint}") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply") from None


def read_toml(path: Path, model: type[T]) -> T:
    content = parse_toml(path)
    if not content:
        raise InputError(f"{path} is empty")
    if content.get("format", 1) != 1:
        raise InputError(
            f"{path} has format {content['format']!r}, and this cipherbench reads only format = 1"
        )
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}") from None


def describe(error: ValidationError) -> str:
    faults = []
    for fault in error.errors()[:5]:
        text = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"]
        where = ".".join(map(str, fault["loc"]))
        faults.append(f"{where}: " * bool(where) + text.removeprefix("Value error, "))
    return "; ".join(faults)
