"""Chooses the top, and the files that it needs: no testbench, and what a stale list lacks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from cipherbench.flows.hdl.ports import ports_of
from cipherbench.flows.hdl.reader import HdlReader
from cipherbench.flows.hdl.source_order import needed_by
from cipherbench.flows.hdl.sources import SourceFile
from cipherbench.flows.hdl.units import bodies, code, definitions, macros, references, units, words
from cipherbench.harness.designs.layouts.listing import SourceListing
from cipherbench.harness.errors import InputError

STANDARD_TOPS = ("lwc_sca_2pass", "lwc_sca", "lwc_2pass", "aead", "lwc")
_TELLING_PORTS = ({"pdi_data", "do_data"}, {"key_data", "in_data", "out_data"})
_HEADER_SUFFIXES = (".vh", ".svh")


class Hierarchy:
    def __init__(self, listing: SourceListing, where: Path) -> None:
        """`where` is the list or folder, for messages."""
        self._listing = listing
        self._where = where
        self.reader = HdlReader(
            [*listing.include_folders, *(path.parent for path in listing.files)],
            (path.parent for group in listing.spare for path in group),
        )
        self._listed = self._read(listing.files)
        self._spare = cache(lambda index: self._read(listing.spare[index]))

    def find_top(self) -> str:
        for files in (self._listed, *self._spare_groups()):
            tops = _tops(files)
            # A list ends with its top.
            if len(tops) == 1 or (tops and files is self._listed and self._where.is_file()):
                return tops[-1]
            if tops:
                raise InputError(f"{self._where}: the top may be {' or '.join(tops)}. Give --top")
        if self._listing.missing:
            raise InputError(f"{self._listing.missing[-1]} does not exist, and no file has the top")
        raise InputError(
            f"{self._where}: no module or entity is called LWC or AEAD, or has the ports of an "
            "interface, such as pdi_data and do_data. Give --top NAME"
        )

    def files_of(self, top: str) -> list[SourceFile]:
        """The listed files in their order, and then the others."""
        top, known = top.lower(), list(self._listed)
        while True:
            used = self._reached(top, known)
            whole = self.reader.with_includes(used)
            lacking = sorted({top, *_all(references, whole)} - _all(definitions, whole))
            found = [file for unit in lacking for file in self._spare_for(unit)]
            if not (found := [file for file in dict.fromkeys(found) if file not in known]):
                break
            known += found
        self._check_missing(lacking)
        if top in lacking:
            raise InputError(f"{self._where}: no source has an entity or module {top}")
        return used + self._spare_macros(whole)

    def _read(self, paths: Sequence[Path]) -> list[SourceFile]:
        return list(dict.fromkeys(map(self.reader.read, paths)))

    def _reached(self, top: str, files: Sequence[SourceFile]) -> list[SourceFile]:
        spelt = next((name for file in files for name in units(file) if name.lower() == top), None)
        needed = set(needed_by(spelt, self.reader.with_includes(files)) if spelt else ())
        return [file for file in files if file in needed]

    def _check_missing(self, lacking: Sequence[str]) -> None:
        """With no entry missing, a unit that nothing defines may be in an unused branch."""
        missing = self._listing.missing
        if missing and lacking:
            named = [entry for entry in missing if Path(entry.text).stem.lower() in lacking]
            raise InputError(
                f"{(named or missing)[0]} does not exist, and no other file has "
                f"{', '.join(lacking[:5])}. Restore the file, or correct its path"
            )

    def _spare_groups(self) -> Iterator[list[SourceFile]]:
        return map(self._spare, range(len(self._listing.spare)))

    def _spare_for(self, unit: str) -> list[SourceFile]:
        for group in self._spare_groups():
            if maker := self._only(unit, (file for file in group if unit in definitions(file))):
                if self._listed and maker[0].origin.stem.lower().endswith("_template"):
                    raise InputError(
                        f"{self._where} lists no file with {unit}, and {maker[0].origin} is only "
                        "a template for it. List the core's own file"
                    )
                return maker + self._only(unit, (file for file in group if unit in bodies(file)))
        return []

    def _only(self, unit: str, candidates: Iterable[SourceFile]) -> list[SourceFile]:
        """At most one file. Copies of a file are no ambiguity."""
        files = [*{self._whole_text(file): file for file in candidates}.values()]
        if len(files) > 1:
            raise InputError(
                f"{self._where}: {unit} is needed, and both {files[0].origin} and "
                f"{files[1].origin} have it. Name one of them in a source list"
            )
        return files

    def _whole_text(self, file: SourceFile) -> str:
        return "\n".join(map(code, self.reader.with_includes([file]))).lower()

    def _spare_macros(self, used: Sequence[SourceFile]) -> list[SourceFile]:
        """In a plain folder, Verilog files that hold no unit: definitions for the others."""
        if self._listed or all(file.language == "vhdl" for file in used):
            return []
        wanted = _all(words, used) - _all(macros, used)
        return [
            file
            for group in self._spare_groups()
            for file in group
            if not definitions(file) and _all(macros, self.reader.with_includes([file])) & wanted
        ]


def _all(names_in: Callable[[SourceFile], Iterable[str]], files: Iterable[SourceFile]) -> set[str]:
    return {name for file in files for name in names_in(file)}


def _tops(files: Sequence[SourceFile]) -> list[str]:
    """In the files' order."""
    homes = {
        name.lower(): (name, file)
        for file in files
        for name in units(file)
        if file.origin.suffix.lower() not in _HEADER_SUFFIXES
    }
    if standard := {key: home for key, home in homes.items() if key in STANDARD_TOPS}:
        # GMU wraps a two-pass core and its FIFO as LWC for simulation. The FIFO is not its area.
        return [name for name, file in standard.values() if not references(file) & {*standard}]
    fitting = {
        name: file
        for name, file in homes.values()
        if any(ports <= ports_of(file, name).keys() for ports in _TELLING_PORTS)
    }
    return [name for name in fitting if name.lower() not in _all(references, fitting.values())]
