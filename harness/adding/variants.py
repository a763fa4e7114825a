"""Finds the variants of a core: one for each Xeda description, source list or .core file."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from cipherbench.harness.designs.layouts import source_list, xeda_files
from cipherbench.harness.designs.layouts.folders import files_under, in_testbench_folder, is_hdl
from cipherbench.harness.errors import InputError, unknown

_FIRST_WORD = re.compile(r"([^_-]*)[_-](.+)")
_NUMBERED = re.compile(r"(?i)v[0-9]+")
_NOT_A_LABEL = ("src_rtl", "rtl", "src", "hdl", "hardware")


@dataclass(frozen=True)
class Variant:
    layout: Literal["xeda", "source_list", "core", "files"]
    """The key that names it in a description."""
    path: Path
    label: str = ""
    design: str | None = None
    """Its name in an Xeda project."""

    @property
    def folder(self) -> Path:
        return self.path if self.path.is_dir() else self.path.parent

    @property
    def name(self) -> str:
        if self.layout == "source_list":
            return self.folder.name
        return self.design or self.path.stem.removesuffix(".xeda")


def find_variants(path: Path, wanted: Sequence[str] = ()) -> list[Variant]:
    variants = _labelled(_in_folder(path) if path.is_dir() else _of_file(path))
    for label in wanted:
        if not any(_is_called(variant, label) for variant in variants):
            raise unknown("variant", label, [variant.label for variant in variants])
    return [v for v in variants if not wanted or any(_is_called(v, label) for label in wanted)]


def as_name(text: str) -> str:
    """The nearest name that a description allows; empty if there is none."""
    return re.sub(r"[^A-Za-z0-9_.-]+", "-", text).strip("_.-")[:100]


def _is_called(variant: Variant, label: str) -> bool:
    return label.lower() in (variant.label.lower(), variant.name.lower(), variant.path.stem.lower())


def _of_file(path: Path) -> list[Variant]:
    suffix = path.suffix.lower()
    if suffix in xeda_files.SUFFIXES:
        return _of_xeda(path)
    if suffix == ".core":
        return [Variant("core", path)]
    if suffix in (".txt", ".f"):
        return [Variant("source_list", path)]
    if is_hdl(path):
        return [Variant("files", path)]
    raise InputError(f"{path} is no folder, source list, Xeda file, FuseSoC .core or HDL file")


def _of_xeda(file: Path) -> list[Variant]:
    """A file that cannot be read is one variant, whose survey gives the error."""
    try:
        return [Variant("xeda", file, design=name) for name in xeda_files.designs_in(file)]
    except InputError:
        return [Variant("xeda", file)]


def _in_folder(root: Path) -> list[Variant]:
    """An Xeda description stands for the source lists below it, which are often stale."""
    every = files_under(root)
    files = [file for file in every if not in_testbench_folder(file, root)]
    described = [v for file in filter(xeda_files.looks_like_xeda, files) for v in _of_xeda(file)]
    listed = [
        Variant("source_list", file)
        for file in files
        if source_list.FILE_NAME.fullmatch(file.name)
        and not any(file.is_relative_to(variant.folder) for variant in described)
    ]
    cores = [Variant("core", file) for file in files if file.suffix == ".core"]
    if found := described + listed + _unlisted(described + listed, files) or cores:
        return found
    if any(map(is_hdl, every)):
        return [Variant("files", root)]
    raise InputError(f"{root} holds no source list, Xeda file, FuseSoC .core, Verilog or VHDL")


def _unlisted(variants: Sequence[Variant], files: Sequence[Path]) -> list[Variant]:
    """A folder such as v2, with HDL and no list, that lies beside a variant such as v1."""
    parents = {v.folder.parent for v in variants if _NUMBERED.fullmatch(v.folder.name)}
    return [
        Variant("files", folder)
        for folder in dict.fromkeys(file.parent for file in files if is_hdl(file))
        if folder.parent in parents and _NUMBERED.fullmatch(folder.name)
        if not any(variant.path.is_relative_to(folder) for variant in variants)
    ]


def _labelled(variants: Sequence[Variant]) -> list[Variant]:
    """A label is what sets a variant's path apart from the others'."""
    names = [variant.name for variant in variants]
    while len(names) > 1 and len({_FIRST_WORD.sub(r"\1", name) for name in names}) == 1:
        if not all(map(_FIRST_WORD.fullmatch, names)):
            break
        names = [_FIRST_WORD.sub(r"\2", name) for name in names]
    labels = list(map(as_name, names))
    if len({*labels} - {""}) < len(variants) > 1:
        root = os.path.commonpath([variant.folder for variant in variants])
        paths = (v.folder.relative_to(root) / (v.design or v.path.stem) for v in variants)
        parts = (
            [p for p in path.parts if p not in (*_NOT_A_LABEL, "source_list")] for path in paths
        )
        labels = [as_name("-".join(kept)) for kept in parts]
    if len({*labels} - {""}) < len(variants) > 1:
        labels = [f"v{number}" for number, _ in enumerate(variants, 1)]
    return [replace(v, label=label) for v, label in zip(variants, labels, strict=True)]
