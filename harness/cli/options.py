"""Options that several commands share, and what they open."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cipherbench.harness.messages import say

if TYPE_CHECKING:
    from cipherbench.harness.designs.catalogue import Catalogue
    from cipherbench.harness.workspace import Workspace

Command = Callable[..., None]

CHOSEN_WORKSPACE: ContextVar[Path | None] = ContextVar("workspace", default=None)
"""From --workspace, before or after the command's name."""


WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        metavar="DIR",
        help="Holds the results, cache, logs and added cores. "
        "Default: $CIPHERBENCH_WORKSPACE, or .cipherbench.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
JobsOption = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Steps to run at once. Default: all cores.")
]
ConfigOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The config with your own targets or cores.")
]
OnlyDesignsOption = Annotated[
    list[str] | None, typer.Option("--design", metavar="GLOB", help="Only these. Repeatable.")
]
OnlyTargetsOption = Annotated[
    list[str] | None, typer.Option("--target", metavar="NAME", help="Only these. Repeatable.")
]
CloneOption = Annotated[
    Path | None,
    typer.Option(
        "--from",
        metavar="CLONE",
        exists=True,
        file_okay=False,
        help="Your git clone of a public core.",
    ),
]
CloneVectorsOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="PATH", exists=True, help="For a clone that has no vectors. Repeatable."),
]
NativeOption = Annotated[bool, typer.Option("--native", help="Use the Yosys and nextpnr on PATH.")]
ReferenceOption = Annotated[
    bool, typer.Option("--reference", help="Read the results that ship with the package.")
]
WithReferenceOption = Annotated[
    bool, typer.Option("--with-reference", help="Put your results among those that ship.")
]


def declaring(parameters: Iterable[Parameter], wrapper: Command) -> Command:
    """Gives a command's wrapper the parameters that Typer is to see."""
    keywords = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in parameters]
    vars(wrapper)["__signature__"] = Signature(keywords)
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in keywords}
    return wrapper


def with_workspace(command: Command) -> Command:
    @wraps(command)
    def in_workspace(workspace: Path | None, **arguments: object) -> None:
        CHOSEN_WORKSPACE.set(workspace or CHOSEN_WORKSPACE.get())
        command(**arguments)

    added = Parameter("workspace", Parameter.KEYWORD_ONLY, default=None, annotation=WorkspaceOption)
    return declaring([*signature(command).parameters.values(), added], in_workspace)


def open_workspace() -> "Workspace":
    from cipherbench.harness.workspace import Workspace

    return Workspace.at(CHOSEN_WORKSPACE.get())


def open_catalogue(more_roots: Sequence[Path] = ()) -> "Catalogue":
    from cipherbench.harness.designs.catalogue import Catalogue

    catalogue = Catalogue.from_environment(more_roots, open_workspace())
    for warning in catalogue.warnings:
        say(f"warning: {warning}")
    for problem in catalogue.problems:
        say(f"error: {problem}")
    return catalogue


def finish(status: int, catalogue: "Catalogue") -> typer.Exit:
    return typer.Exit(2 if catalogue.problems else status)


def prepare_plots() -> None:
    """Keeps Matplotlib's font cache with ours. It must come before Matplotlib is imported."""
    from cipherbench.flows.steps.tools import user_cache

    os.environ.setdefault("MPLCONFIGDIR", str(user_cache() / "matplotlib"))
