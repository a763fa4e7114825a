"""Lints every design with Verilator, under each set of parameters that it is built with."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from os.path import relpath
from pathlib import Path

from cipherbench.flows.sources import Sources
from cipherbench.harness.catalogue import Catalogue
from cipherbench.harness.scheduling.machines import available_cores

ROOT = Path(__file__).parents[1]


def command(sources: Sources) -> tuple[str, ...]:
    return (
        *("verilator", "--lint-only", "-Wall", "--top-module", sources.top),
        # Unsized, as a value would be in an instantiation.
        *(f"-G{name}='d{value}" for name, value in sources.parameters.items()),
        *(f"-D{name}={value}" for name, value in sources.defines.items()),
        *(f"-I{relpath(file.origin.parent)}" for file in sources.files if file.is_include),
        # Relative, since Verilator cuts a file's name at the first space.
        *(relpath(file.origin) for file in sources.files if not file.is_include),
    )


def main() -> int:
    catalogue = Catalogue([ROOT / "tests" / "toy_cores"])
    commands = {
        command(design.sources(family)): name
        for name, design in catalogue.designs.items()
        for family in (None, *design.table.family_parameters)
    }
    # This test core is no design of its own.
    library = catalogue.designs["toy-32"].library
    commands[command(library.sources("cipherbench:test:expander"))] = "expander"
    with ThreadPoolExecutor(available_cores()) as pool:
        statuses = list(pool.map(subprocess.call, commands))
    failed = [name for name, status in zip(commands.values(), statuses, strict=True) if status]
    print(
        *catalogue.problems, f"Linted {len(commands)} builds. Failed: {failed or 'none'}", sep="\n"
    )
    return int(bool(failed or catalogue.problems))


if __name__ == "__main__":
    sys.exit(main())
