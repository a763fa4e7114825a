"""Asks FuseSoC for a core's files and parameters.

Only its dependency resolver is used: no generator, hook or download runs.
"""

import json
import logging
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from cipherbench.flows.digest import digest
from cipherbench.flows.errors import SourceError
from cipherbench.flows.hdl.core_sources import core_sources, is_hdl
from cipherbench.flows.hdl.sources import Sources

DEFAULT_TARGET = "default"


class CoreLibrary:
    """The .core files under some folders. FuseSoC is slow to load, so its answers are kept."""

    def __init__(self, roots: Sequence[Path], cache: Path) -> None:
        self.roots = roots
        self._cache = cache
        self._files_by_name: defaultdict[str, set[str]] = defaultdict(set)

    def sources(self, core: str, target: str | None = None, top: str | None = None) -> Sources:
        """What `fusesoc run --target TARGET` would build. `top` replaces the target's toplevel."""
        target = target or DEFAULT_TARGET
        build = self._kept(self._resolve, core, target)
        try:
            if not (top := top or self.tops(core)[target]):
                raise SourceError(f"the target {target} has no toplevel. Name a top")
            return core_sources(top, build["files"], build["parameters"])
        except SourceError as error:
            raise SourceError(f"{build['file']}: {error}") from None

    def tops(self, core: str) -> dict[str, str]:
        """The toplevel of each of the core's targets, which is empty if it has none."""
        return dict(self._kept(self._tops, core))

    def files(self, core: str, target: str) -> list[Path]:
        """The target's HDL files."""
        entries = filter(is_hdl, self._kept(self._resolve, core, target)["files"])
        return [Path(entry["path"]) for entry in entries]

    @cached_property
    def _core_files(self) -> dict[str, bytes]:
        paths = sorted(path for root in self.roots for path in root.rglob("*.core"))
        # Eclipse, and so the vendors' tools, leave folders such as org.eclipse.cdt.core.
        return {str(path): path.read_bytes() for path in paths if path.is_file()}

    @cached_property
    def _state(self) -> str:
        return digest(self._core_files, metadata.version("fusesoc"), Path(__file__).read_bytes())

    def _kept(self, ask: Callable[..., Any], *question: str) -> Any:
        kept = self._cache / f"{digest(question, self._state)}.json"
        try:
            return json.loads(kept.read_bytes())
        except (OSError, ValueError):
            answer = ask(*question)
        kept.write_text(json.dumps(answer))  # if it is cut short, it is made again
        return answer

    @cached_property
    def _manager(self) -> tuple[Any, list[str]]:
        """FuseSoC's core manager, and what is wrong with the files that it could not read."""
        from fusesoc.config import Config
        from fusesoc.coremanager import CoreManager
        from fusesoc.librarymanager import Library, LibraryManager

        logging.getLogger("fusesoc").setLevel(logging.CRITICAL)
        self._cache.mkdir(parents=True, exist_ok=True)
        # A config of our own keeps the user's FuseSoC libraries out of the results.
        settings = self._cache / "fusesoc.conf"
        settings.write_text("[main]\ncache_root = .\nlibrary_root = .\n")
        manager = CoreManager(Config(str(settings)), library_manager=LibraryManager())
        for root in self.roots:
            library = Library(str(root), str(root))
            for core in manager.find_cores(library, []):
                manager.db.add(core, library)
                self._files_by_name[_without_version(str(core.name))].add(str(core.core_file))
        read = set[str]().union(*self._files_by_name.values())
        reasons = {str(path): " ".join(why.split()) for path, why in manager.parse_errors}
        fallback = (
            "FuseSoC ignores it. It must be UTF-8 with no byte-order mark, start with 'CAPI=2:', "
            "and list plain file names"
        )
        unread = [path for path in self._core_files if path not in read]
        return manager, [f"{path}: {reasons.get(path, fallback)}" for path in unread]

    @contextmanager
    def _core(self, name: str) -> Iterator[Any]:
        """FuseSoC's core. An error in the block is reported with the core's file."""
        from fusesoc.coremanager import DependencyError
        from fusesoc.vlnv import Vlnv

        manager, unread = self._manager
        where = name
        try:
            core = manager.get_core(Vlnv(name))
            where = str(core.core_file)
            yield core
        except DependencyError as error:
            # The error's value is the main core's name, even if a dependency is at fault.
            missing = f"{where}: FuseSoC finds no core of that name"
            if error.msg:
                missing = f"{where}: FuseSoC cannot meet a dependency. {error.msg.strip()}"
            raise SourceError("\n".join([missing, *unread])) from None
        except (RuntimeError, SyntaxError, ValueError, KeyError) as error:
            raise SourceError(f"{where}: {error}") from None

    def _tops(self, name: str) -> dict[str, str]:
        with self._core(name) as core:
            flags = {target: _flags(core, core, target) for target in core.get_data({}).targets}
            tops = {target: core.get_target(own).toplevel for target, own in flags.items()}
        return {target: " ".join(names) for target, names in tops.items()}

    def _resolve(self, name: str, target: str) -> dict[str, Any]:
        files, parameters = list[dict[str, Any]](), dict[str, Any]()
        with self._core(name) as main:
            for core in self._manager[0].get_depends(main.name, _flags(None, main, target)):
                # FuseSoC would take either one silently, which may be the wrong RTL.
                used = _without_version(str(core.name))
                if len(homes := sorted(self._files_by_name[used])) > 1:
                    raise SourceError(f"{' and '.join(homes)} both define {used}: rename one")
                flags = _flags(core, main, target)
                for key, parameter in core.get_parameters(flags, parameters).items():
                    parameters[key] = parameters.get(key, {}) | parameter
                files += (_file_entry(core, entry) for entry in core.get_files(flags))
            if "autotype" in main.get_filters(_flags(main, main, target)):
                from fusesoc.filters.autotype import Autotype

                Autotype().run({"files": files}, "")
        return {"file": str(main.core_file), "parameters": parameters, "files": files}


def _flags(core: Any, main: Any, target: str) -> dict[str, object]:
    """The flags with which FuseSoC reads a core when it builds that target of the main core."""
    own = {} if core is None else {"is_toplevel": core.name == main.name}
    return {**main.get_flags(target), "target": target, **own}


def _file_entry(core: Any, entry: dict[str, Any]) -> dict[str, Any]:
    def whole(key: str) -> str:
        return os.path.normpath(Path(core.files_root, entry[key]).absolute())

    if "include_path" in entry:
        entry["include_path"] = whole("include_path")
    return entry | {"path": whole("name"), "core": str(core.name), "folder": str(core.core_root)}


def _without_version(name: str) -> str:
    return name.rpartition(":")[0]
