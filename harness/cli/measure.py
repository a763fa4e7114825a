"""The command `run`."""

import shlex
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cipherbench.harness.cli.options import (
    JobsOption,
    NativeOption,
    WorkspaceOption,
    finish,
    open_catalogue,
    open_workspace,
)
from cipherbench.harness.cli.running import MemoryOption, SchedulerOption, runners
from cipherbench.harness.errors import InputError

if TYPE_CHECKING:
    from cipherbench.harness.catalogue import Catalogue
    from cipherbench.harness.config import Config

DesignsOption = Annotated[
    list[str] | None,
    typer.Option("--design", metavar="GLOB", help="Replaces the config's designs. Repeatable."),
]
TargetsOption = Annotated[
    list[str] | None,
    typer.Option("--target", metavar="NAME", help="Replaces the config's targets. Repeatable."),
]
SeedsOption = Annotated[int | None, typer.Option(min=1, max=100, metavar="N", help="Placer seeds.")]
ParamsOption = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME=1,2,4", help="A design for each value. Repeatable."),
]
ConfigArgument = Annotated[
    Path | None, typer.Argument(metavar="[CONFIG]", help="Default: the packaged quick.toml.")
]


def open_config(
    config: Path | None,
    designs: list[str] | None,
    targets: list[str] | None,
    seeds: int | None,
    params: list[str] | None,
    native: bool,
) -> "tuple[Config, Catalogue, bool]":
    """The last value is true if the config lists cores and no designs, and so means all theirs."""
    from cipherbench.harness.config import read_config
    from cipherbench.harness.sweep import parse_sweep

    settings = read_config(config)
    catalogue = open_catalogue(settings.cores)
    all_own = bool(settings.cores) and not designs and "designs" not in settings.model_fields_set
    if all_own:
        designs = [name for root in settings.cores for name in catalogue.designs_of(root)]
        if not designs:
            raise InputError(f"{config}: its cores describe no design")
    sweep = parse_sweep(params or [])
    chosen = settings.replacing(
        designs=designs, targets=targets, seeds=seeds, params=sweep, native=native or None
    )
    return chosen, catalogue, all_own


def run(
    config: ConfigArgument = None,
    designs: DesignsOption = None,
    targets: TargetsOption = None,
    seeds: SeedsOption = None,
    params: ParamsOption = None,
    native: NativeOption = False,
    like_reference: Annotated[
        bool,
        typer.Option("--like-reference", help="The targets and effort of the results that ship."),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what is cached and what would be built.")
    ] = False,
    jobs: JobsOption = None,
    memory: MemoryOption = None,
    scheduler: SchedulerOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Verify, time, synthesise, place and route, store, and print the ranking."""
    from cipherbench.harness.campaign import requests_of, run_campaign
    from cipherbench.harness.cli.tables import print_run

    settings, catalogue, _ = open_config(config, designs, targets, seeds, params, native)
    place = open_workspace(workspace)
    if like_reference:
        from cipherbench.harness.reference import requests_like_reference

        if targets or seeds or native:
            raise InputError("--like-reference sets the targets, the seeds and the tools itself")
        if not (config or designs):
            raise InputError("--like-reference needs the designs: give --design NAME, or a config")
        requests = requests_like_reference(settings, catalogue, partial(print, file=sys.stderr))
    else:
        requests = requests_of(settings, catalogue)
    if dry_run:
        from cipherbench.harness.cli.outlook import print_outlook

        raise finish(print_outlook(requests, place), catalogue)
    place.create()
    place.store.prepare()
    with runners(place, settings, jobs, memory, scheduler) as new_runner:
        outcome = run_campaign(requests, new_runner(), place.store.add)
    print_run(outcome.results)
    if any(result.status == "ok" for result in outcome.results):
        print(f"\nTo browse the results: {_serve_command(place.root)}", file=sys.stderr)
    raise finish(outcome.exit_status, catalogue)


def _serve_command(workspace: Path) -> str:
    from cipherbench.harness.workspace import DEFAULT_ROOT

    program, found = Path(sys.argv[0]), shutil.which("cipherbench")
    on_path = found is not None and program.exists() and program.samefile(found)
    if program.is_relative_to(Path.cwd()):
        program = program.relative_to(Path.cwd())
    words = ["cipherbench" if on_path else str(program), "serve"]
    if workspace != DEFAULT_ROOT:
        words += ["--workspace", str(workspace)]
    return shlex.join(words)
