"""Tells whether all that a stored result rests on still holds."""

import json
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from cipherbench.db.figures.summary import Summary, summary_of
from cipherbench.db.records import Result
from cipherbench.db.storage.notes import (
    SHIPPED,
    Notes,
    Withdrawal,
    described_name,
    netlist_key,
    target_key,
)
from cipherbench.flows.errors import MissingToolError, SourceError
from cipherbench.flows.ghdl.tool import GHDL
from cipherbench.flows.steps.tools import PinnedTool
from cipherbench.harness.backends.registry import backend_for
from cipherbench.harness.config import packaged_targets, read_config
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.designs.design import Design
from cipherbench.harness.designs.inputs import inputs_of
from cipherbench.harness.errors import InputError
from cipherbench.harness.project_files import project_files
from cipherbench.harness.workspace import Workspace

_UNREADABLE = "the design's sources cannot be read"
_OTHER_OPTIONS = "the options have changed"
_IDENTITY = ("algorithm", "cipher", "kind", "key_bits", "nonce_bits", "tag_bits")
_OTHER_INPUT = {
    "description": "its description has changed",
    "vectors": "its vectors have changed",
    "model": "its model has changed",
}


class StalenessCheck:
    """Says why a result no longer holds, or None. It reads each design once.

    The workspace knows where its results came from, and which logic has failed since.
    """

    def __init__(self, catalogue: Catalogue, workspace: Workspace | None) -> None:
        self.catalogue = catalogue
        self._workspace = workspace
        self._notes = self._read_notes()
        self._withdrawals: dict[str, list[Withdrawal]] = {}
        for withdrawal in self._notes.withdrawals:
            self._withdrawals.setdefault(withdrawal.logic, []).append(withdrawal)
        self._files_read: dict[Path, object] = {}
        """Each file's stamp."""
        self._unreadable: dict[str, Design] = {}
        self._find = cache(self._design)
        self._catalogue_at = cache(self._read_catalogue)
        self._logic = cache(self._logic_digest)
        self._inputs = cache(self._input_digests)
        self._options = cache(self._option_change)
        self._installed = cache(_installed)

    def __call__(self, made: Summary) -> str | None:
        if made.removed:
            return "it was removed"
        searched = made.search_budget is not None
        return (
            self.withdrawal(made)
            or self._design_change(made)
            or self._options(made.target, made.device, searched, made.options_digest)
            or self._tool_change(made)
        )

    def is_outdated(self) -> bool:
        """Something that it read has changed, or a file that it could not read is readable."""
        if _stamps(self._files_read) != self._files_read or self._read_notes() != self._notes:
            return True
        for design in list(self._unreadable.values()):
            with suppress(InputError, SourceError):
                # A copy has read nothing yet.
                replace(design, varies=None).sources()
                return True
        return False

    def _read_notes(self) -> Notes:
        return self._workspace.store.notes() if self._workspace else Notes()

    def _watch(self, paths: Iterable[Path]) -> None:
        self._files_read = _stamps(paths) | self._files_read

    def withdrawal(self, made: Summary) -> str | None:
        """The one reason that can hold of a result that has only just been made."""
        if made.status != "ok" or not self._withdrawals:
            return None
        netlist = netlist_key(made.logic_digest, made.target, made.recipe, json.loads(made.tools))
        findings = {
            made.logic_digest: "`verify {}` fails its logic",
            netlist: "the netlist of {} fails verification",
        }
        for key, finding in findings.items():
            for failed in self._withdrawals.get(key, ()):
                applies = failed.under_any_name or failed.design == made.design
                if applies and failed.reason not in made.faults:
                    return f"withdrawn, since {finding.format(failed.design)}: {failed.reason}"
        return None

    def _design_change(self, made: Summary) -> str | None:
        if _ships_as_published(made):
            return None  # Its commit cannot change.
        design = self._find(made.design)
        if design is None:
            return self._absence(made)
        now = self._logic(made.design, made.family)
        if now != made.logic_digest:
            return _UNREADABLE if now is None else "the design's logic has changed"
        facts = design.facts
        if changed := [key for key in _IDENTITY if getattr(facts, key) != getattr(made, key)]:
            return f"its description has another {changed[0]}"
        then, today = json.loads(made.inputs), self._inputs(made.design)
        if not then:
            return "it does not record the vectors and the model that it was verified with"
        # A result that was verified without the model does not rest on it.
        changed = [k for k in today if today[k] != then.get(k) and (k in then or k != "model")]
        return _OTHER_INPUT[changed[0]] if changed else None

    def _absence(self, made: Summary) -> str | None:
        """A bundle may hold a design that was never here. Its mark says that it is on trust."""
        home = self._notes.homes.get(("design", described_name(made.design)))
        if not made.not_reproduced and home and home.path != SHIPPED:
            return f"its core is gone from {Path(home.path).name}, or cannot be read there"
        if self.catalogue.problems:
            return "its description may be one that cannot be read"
        if not made.not_reproduced and (home or not json.loads(made.inputs)):
            return "its core is not here"
        return None

    def _design(self, name: str) -> Design | None:
        """Among today's cores, or else where it was when it was measured."""
        found, root = self.catalogue.find(name), self._home("design", described_name(name))
        return found or (self._catalogue_at(root).find(name) if root else None)

    def _home(self, kind: str, name: str) -> Path | None:
        home = self._notes.homes.get((kind, name))
        if self._workspace is None or home is None or home.path == SHIPPED:
            return None
        return self._workspace.path_from(home.path)

    def _read_catalogue(self, root: Path) -> Catalogue:
        self._watch([root, *project_files(root, "designs.toml")])
        return Catalogue([root])

    def _logic_digest(self, name: str, family: str) -> str | None:
        design = self._find(name)
        assert design is not None
        try:
            self._watch(design.layout_paths)
            self._watch(file.origin for file in design.sources(family).files)
            return design.logic_digest(family)
        except (InputError, SourceError):
            self._unreadable[name] = design
            return None

    def _input_digests(self, name: str) -> dict[str, str]:
        design = self._find(name)
        assert design is not None
        digests, files = inputs_of(design)
        self._watch(files)
        return digests

    def _option_change(self, name: str, device: str, searched: bool, then: str) -> str | None:
        """Against the packaged target of that name, or the config that described the target."""
        packaged, config = (
            packaged_targets().get(name),
            self._home("target", target_key(name, then)),
        )
        known = packaged is not None and packaged.device == device
        if packaged and known and backend_for(packaged).options_digest(searched) == then:
            return None
        if config is None:
            return _OTHER_OPTIONS if known else None
        try:
            self._watch([config])
            target = read_config(config).find_target(name)
            self._watch(filter(None, [target.liberty]))
            return None if backend_for(target).options_digest(searched) == then else _OTHER_OPTIONS
        except (InputError, SourceError):
            return f"its target is gone from {config.name}, or cannot be read there"

    def _tool_change(self, made: Summary) -> str | None:
        if not (made.pinned_tools or _only_router_is_native(made)):
            return None
        # GHDL is not pinned, and most readers of a public core's result could not renew it.
        same = self._installed(made.tools, with_ghdl=not _ships_as_published(made))
        return None if same else "the tools have changed"


def staleness(
    result: Result, catalogue: Catalogue, workspace: Workspace | None = None
) -> str | None:
    return StalenessCheck(catalogue, workspace)(summary_of(result))


class WatchedStaleness:
    """For a process that outlives edits: gives a check that knows the files as they are now."""

    def __init__(self, workspace: Workspace | None = None) -> None:
        self._lock = threading.Lock()
        self._workspace = workspace or Workspace.at(None)
        self._check = self._fresh()
        self._seen: dict[Path, object] = {}

    def __call__(self) -> StalenessCheck:
        with self._lock:
            watched = [*self._check.catalogue.roots, self._workspace.cores]
            now = _stamps(path for root in watched for path in (root, *project_files(root, "*")))
            # A core may list files outside its root.
            if now != self._seen or self._check.is_outdated():
                self._check, self._seen = self._fresh(), now
            return self._check

    def _fresh(self) -> StalenessCheck:
        catalogue = Catalogue.from_environment(workspace=self._workspace)
        return StalenessCheck(catalogue, self._workspace)


def _stamps(paths: Iterable[Path]) -> dict[Path, object]:
    """None for a file that is missing, so that its return is noticed."""
    stamps: dict[Path, object] = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps


def _only_router_is_native(made: Summary) -> bool:
    """The pinned Yosys has a bare version number, and a native one gives its name first."""
    yosys: str = json.loads(made.tools).get("yosys", "")
    return made.origin == "native" and yosys[:1].isdigit()


def _ships_as_published(made: Summary) -> bool:
    """A bundle's word on that does not count."""
    return bool(made.as_published and not made.not_reproduced)


def _installed(tools: str, with_ghdl: bool) -> bool:
    used = {k: v for k, v in json.loads(tools).items() if with_ghdl or k != GHDL.name}
    return all(_version(name) in (None, version) for name, version in used.items())


def _version(tool: str) -> str | None:
    try:
        return (GHDL if tool == "ghdl" else PinnedTool(tool)).version
    except MissingToolError:
        return None
