"""The command `remove`."""

from pathlib import Path
from typing import Annotated

import typer

from cipherbench.db.wording import counted
from cipherbench.harness.cli.options import open_workspace
from cipherbench.harness.errors import InputError
from cipherbench.harness.messages import plain


def remove(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="An added core, or a design.")
    ] = None,
    imported: Annotated[
        Path | None,
        typer.Option("--import", metavar="FILE", help="What this bundle or folder brought."),
    ] = None,
    purge: Annotated[
        bool, typer.Option("--purge", help="Delete it from the workspace for good.")
    ] = False,
) -> None:
    """Take a core and its results, or an import, out of the rankings."""
    from cipherbench.harness.designs.catalogue import Catalogue
    from cipherbench.harness.results.removal import remove_core, remove_import

    place = open_workspace()
    if name is not None and imported is None:
        # A description that cannot be read is no obstacle: it may be the one to remove.
        removal = remove_core(name, place, Catalogue.from_environment(workspace=place), purge)
    elif imported is not None and name is None:
        removal = remove_import(imported, place, purge)
    else:
        raise InputError("give either the NAME of a core or design, or --import FILE")
    results = counted(removal.results, "result")
    if purge:
        lines = [f"Deleted {results}", *(f"Deleted {file}" for file in removal.files)]
    else:
        lines = [f"Took {results} out of the rankings. Nothing is deleted without --purge"]
        lines += (f"The core is no longer added. Its entry is kept as {f}" for f in removal.files)
    print(plain("\n".join(lines)))
