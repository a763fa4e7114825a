"""The command `doctor`."""

import os
import shlex
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import typer

from cipherbench.db.errors import StoreError
from cipherbench.db.wording import counted
from cipherbench.flows.errors import MissingToolError, SourceError
from cipherbench.harness.cli.options import open_workspace
from cipherbench.harness.errors import InputError


def doctor() -> None:
    """Check the tools, the designs and the workspace, and say how to fix what is wrong."""
    from importlib import metadata

    from cipherbench.flows.ghdl.tool import GHDL
    from cipherbench.flows.steps.tools import cxx_compiler, user_cache
    from cipherbench.harness.backends.registry import backend_for
    from cipherbench.harness.cli.tables import print_table
    from cipherbench.harness.config import packaged_targets, read_config
    from cipherbench.harness.designs.catalogue import Catalogue
    from cipherbench.harness.designs.model_permission import PACKAGED_CORES

    place = open_workspace()
    optional = {f"target {name}" for name in {*packaged_targets()} - {*read_config(None).targets}}
    optional.add("GHDL")  # until the check of the designs, which comes first, finds VHDL

    def designs() -> str:
        catalogue = Catalogue.from_environment(workspace=place)
        if catalogue.problems:
            raise InputError("; ".join(catalogue.problems))
        for design in catalogue.designs.values():
            if design.sources().has_vhdl:
                optional.discard("GHDL")
        return f"{len(catalogue.designs)} found. Those that ship are in {PACKAGED_CORES}"

    def target(name: str) -> str:
        backend = backend_for(packaged_targets()[name])
        tools = ", ".join(f"{tool} {version}" for tool, version in backend.tool_versions().items())
        return (
            f"{tools}. It gives area{', clock' * backend.has_clock}{', power' * backend.has_power}"
        )

    checks: dict[str, Callable[[], str]] = {
        "Python": lambda: sys.version.split()[0],
        "C++ compiler": lambda: shlex.join(cxx_compiler()),
        "FuseSoC": lambda: metadata.version("fusesoc"),
        "designs": designs,
        "GHDL": lambda: f"{GHDL.version}, {GHDL.command()[0]}",
        "workspace": lambda: (
            f"{_writable(place.root)}, {counted(len(place.store.summaries()), 'result')}"
        ),
        "user cache": lambda: _writable(user_cache()),
    }
    checks |= {f"target {name}": partial(target, name) for name in packaged_targets()}
    rows = []
    for name, check in checks.items():
        try:
            rows.append((name, "ok", check()))
        except (InputError, MissingToolError, SourceError, StoreError) as error:
            rows.append((name, "optional" if name in optional else "PROBLEM", str(error)))
    print_table(["check", "state", "detail"], rows)
    raise typer.Exit(2 if any(state == "PROBLEM" for _, state, _ in rows) else 0)


def _writable(folder: Path) -> str:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"{nearest} is not a folder that can be written to")
    return str(folder)
