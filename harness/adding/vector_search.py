"""Finds a variant's vectors among those of a whole repository."""

import os
import re
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from cipherbench.harness.adding.answers import Answers, agrees, read_answers
from cipherbench.harness.designs.algorithm import Algorithm
from cipherbench.harness.designs.layouts.folders import children_of, files_under, folders_above
from cipherbench.harness.errors import InputError
from cipherbench.harness.text_files import read_start

_KAT_SUFFIXES = (".txt", ".rsp", ".kat")
_KAT_NAME = re.compile(r"(?i)LWC_(AEAD|HASH)_KAT")
_KAT_START = re.compile(r"(?m)^\W*((?i:count *=.*\s+(key|msg) *=)|(Key|Msg) =)")
_FOR_VERIFICATION = "kats_for_verification"
_FOR_TIMING = re.compile(r"timing_tests|pow_.*|generic_aead_sizes.*|b(asic|lanket)_hash_.*")
_SUPPLEMENTS = ("blanket_hash_test", "basic_hash_sizes", "generic_aead_sizes_reuse_key")
_VARIANT = re.compile(r"(?i)v[0-9]+(?![a-z0-9])")


class UnsettledVectorsError(InputError):
    """The names of the folders do not show which vectors are a variant's."""

    def __init__(self, message: str, candidates: Sequence[list[Answers]]) -> None:
        super().__init__(message)
        self.candidates = candidates


class VectorSearch:
    def __init__(self, root: Path, algorithm: Algorithm | None, levels_above: int = 3) -> None:
        """Looks under the folder, and if there is nothing, in the KAT folders above it."""
        self._root = root
        self._above = folders_above(root, levels_above)[1:]
        self._algorithm = algorithm

    def find(
        self, near: Path, label: str, width: int | None, key_width: int | None
    ) -> list[Answers]:
        """The variant's sets of vectors, if it has any, with the main set first."""
        candidates = self.candidates(near, label, width, key_width)
        if len(candidates) > 1:
            places = ", ".join(str(sets[0].path) for sets in candidates)
            message = f"there are vectors for several cores: {places}. Give --vectors PATH"
            raise UnsettledVectorsError(message, candidates)
        return candidates[0] if candidates else []

    def candidates(
        self, near: Path, label: str, width: int | None, key_width: int | None
    ) -> list[list[Answers]]:
        """The sets of each core that the variant may be. An empty label takes any variant's."""
        paths = _of_variant(self._found, label)
        paths = _best(paths, [(len(Path(os.path.commonpath([p, near])).parts),) for p in paths])
        rank = [(p.name == _FOR_VERIFICATION, not _FOR_TIMING.fullmatch(p.name)) for p in paths]
        sets = _of_width(_best(paths, rank), width, key_width)
        if self._algorithm:
            sets = [answers for answers in sets if agrees(self._algorithm, answers)] or sets
        keyed = [answers for answers in sets if answers.kind != "hash"]
        # A hash's NIST file says that the algorithm hashes, and not that this core does.
        hashes = [a for a in sets if keyed and a.kind == "hash" and a.path.is_dir()]
        by_subject: dict[object, list[Answers]] = {}
        for answers in keyed or sets:
            by_subject.setdefault(answers.subject, []).append(answers)
        for chosen in by_subject.values():
            homes = {answers.path.parent for answers in chosen}
            own = [path for path in paths if len(by_subject) == 1 or path.parent in homes]
            chosen += [answers for answers in hashes if answers.path in own]
            for name in _SUPPLEMENTS:
                for path in (p for p in own if p.name == name and _lacks(chosen, name)):
                    chosen += [read_answers(path, width, key_width)]
        return list(by_subject.values())

    @cached_property
    def _found(self) -> list[Path]:
        found = _vectors_among(files_under(self._root))
        for above in self._above:
            folders = [c for c in children_of(above) if c.name.upper().startswith("KAT")]
            found = found or _vectors_among([f for c in folders for f in files_under(c)])
        return found


def _vectors_among(files: Sequence[Path]) -> list[Path]:
    folders = [file.parent for file in files if file.name.lower() == "pdi.txt"]
    return folders or list(filter(_is_kat_file, files))


def _is_kat_file(path: Path) -> bool:
    if path.suffix.lower() not in _KAT_SUFFIXES:
        return False
    return bool(_KAT_NAME.match(path.name) or _KAT_START.search(read_start(path)))


def _of_variant(paths: Sequence[Path], label: str) -> Sequence[Path]:
    """Those in a folder with the variant's name, or else all that are not another's."""
    shared = len(Path(os.path.commonpath([path.parent for path in paths])).parts) if paths else 0
    names = {path: [part.lower() for part in path.parts[shared - 1 :]] for path in paths}
    own = _VARIANT.match(label.lower())
    for wanted in (label.lower(), own[0] if own else None):
        if exact := [path for path in paths if wanted in names[path]]:
            return exact
    return [path for path in paths if not (own and _numbers(names[path]) - {own[0]})]


def _numbers(names: Collection[str]) -> set[str]:
    return {found[0] for name in names if (found := _VARIANT.match(name))}


def _best(paths: Sequence[Path], scores: Sequence[tuple[int, ...]]) -> list[Path]:
    best = max(scores, default=None)
    return [path for path, score in zip(paths, scores, strict=True) if score == best]


def _of_width(paths: Sequence[Path], width: int | None, key_width: int | None) -> list[Answers]:
    """If none is of the core's width, reading one against that width gives the error."""
    sets = [read_answers(path) for path in paths]
    fitting = [
        answers
        for answers in sets
        if len({answers.width, width} - {None}) < 2
        and len({answers.key_width, key_width} - {None}) < 2
    ]
    return fitting or [read_answers(path, width, key_width) for path in paths[:1]]


def _lacks(sets: Sequence[Answers], supplement: str) -> bool:
    return not any(a.digest if "hash" in supplement else a.reuses_key for a in sets)
