"""The command `run`."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from cipherbench.harness.cli.options import JobsOption, NativeOption, finish, open_workspace
from cipherbench.harness.cli.running import MemoryOption, SchedulerOption, runners
from cipherbench.harness.cli.selection import (
    ConfigArgument,
    DesignsOption,
    ParamsOption,
    SeedsOption,
    TargetsOption,
    open_config,
)
from cipherbench.harness.errors import InputError
from cipherbench.harness.messages import say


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
) -> None:
    """Verify, time, synthesise, place and route, store, and print the ranking."""
    from cipherbench.harness.cli.tables import print_run
    from cipherbench.harness.measuring.campaign import requests_of, run_campaign
    from cipherbench.harness.results.keeping import Keeper
    from cipherbench.harness.results.staleness import StalenessCheck

    settings, catalogue, _ = open_config(config, designs, targets, seeds, params, native)
    place = open_workspace()
    if like_reference:
        from cipherbench.harness.results.reference import requests_like_reference

        if targets or seeds or native:
            raise InputError("--like-reference sets the targets, the seeds and the tools itself")
        if not (config or designs):
            raise InputError("--like-reference needs the designs: give --design NAME, or a config")
        requests = requests_like_reference(settings, catalogue, say)
    else:
        requests = requests_of(settings, catalogue, config)
    if dry_run:
        from cipherbench.harness.cli.dry_run import print_dry_run

        raise finish(print_dry_run(requests, place), catalogue)
    place.create()
    place.store.prepare()
    keeper = Keeper(place, catalogue, settings, config)
    with runners(place, settings, jobs, memory, scheduler) as new_runner:
        outcome = run_campaign(requests, new_runner(), keeper.keep, place.store.recently_routed)
    print_run(outcome.results, catalogue.security, StalenessCheck(catalogue, place).withdrawal)
    if any(result.status == "ok" for result in outcome.results):
        say(f"\nTo browse the results: {_serve_command(place.root)}")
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
