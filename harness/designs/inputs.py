"""All that a build reads of a design besides its logic: its description, vectors and model."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cipherbench.flows.digest import digest
from cipherbench.harness.designs.description import SourcesTable
from cipherbench.harness.designs.design import Design
from cipherbench.harness.errors import InputError
from cipherbench.harness.text_files import read_text
from cipherbench.harness.vectors.lines import MAX_BYTES
from cipherbench.harness.vectors.reader import find_vector_files, vector_folder

_PROSE = {"about", "description", "author", "survives_nonce_reuse"}
_IN_THE_LOGIC = {*SourcesTable.model_fields, "parameters", "family_parameters"}
_PATHS = {"vectors", "model"}
# A comment such as "# add_partial - True" sets how the words are framed.
_NOT_READ = re.compile(r"(#.*-[ \t]+True)(?=[ \t]*$)|#.*|[ \t\ufeff\u200b\x1a]+", re.MULTILINE)


class Inputs(NamedTuple):
    digests: dict[str, str]
    """Of the description, the vectors, and the model if one is named."""
    files: list[Path]


def inputs_of(design: Design) -> Inputs:
    """Runs no model, and raises nothing: a file that cannot be read is for its reader to report."""
    algorithm, files = design.algorithm, _vector_files(design)
    entry = algorithm.table.model and algorithm.table.model.partition(":")[1:]
    tables = [
        _deciding(t.model_dump(exclude_defaults=True)) for t in (design.table, algorithm.table)
    ]
    digests = {
        "description": digest(tables, entry),
        "vectors": digest([_vector_digest(file) for file in files]),
    }
    if algorithm.model_file:
        parts = design.model_parts
        digests["model"] = digest(list(parts.values()))
        files += parts
    return Inputs(digests, files)


def _deciding(keys: dict[str, object]) -> dict[str, object]:
    """Every key counts unless it is known not to, so a new key needs no entry here."""
    ignored = _PROSE | _IN_THE_LOGIC | _PATHS
    return {k: v for k, v in keys.items() if k not in ignored and not k.startswith("security")}


def _vector_files(design: Design) -> list[Path]:
    files: list[Path] = []
    for path in filter(None, [*design.vector_files, design.algorithm.vectors]):
        folder = vector_folder(path)
        files += find_vector_files(folder) if folder else [path]
    return files


def _vector_digest(path: Path) -> str | None:
    try:
        return _digest_of_words(read_text(path, MAX_BYTES)) if path.is_file() else None
    except (InputError, OSError):
        return None


@lru_cache(maxsize=8)
def _digest_of_words(text: str) -> str:
    """Blind to comments, spacing, line endings and letter case."""
    return digest(" ".join(_NOT_READ.sub(r"\1", text).upper().split()))
