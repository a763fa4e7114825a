"""The commands `list` and `verify`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cipherbench.harness.cli.options import (
    ConfigOption,
    JobsOption,
    JsonOption,
    NativeOption,
    finish,
    open_catalogue,
    open_workspace,
)
from cipherbench.harness.errors import InputError
from cipherbench.harness.messages import plain, say


def list_designs(as_json: JsonOption = False) -> None:
    """List the designs."""
    from cipherbench.harness.cli.tables import print_table

    catalogue = open_catalogue()
    rows = [
        {
            "design": name,
            "algorithm": design.algorithm.name,
            "cipher": design.algorithm.table.cipher,
            "kind": design.algorithm.table.kind,
            "interface": design.table.interface,
            "width": design.table.width,
            "description": design.table.description,
        }
        for name, design in sorted(catalogue.designs.items())
    ]
    if as_json:
        print(json.dumps(rows, indent=2))
    elif rows:
        print_table(list(rows[0]), [list(row.values()) for row in rows], right={"width"})
    raise finish(0, catalogue)


def verify(
    designs: Annotated[list[str], typer.Argument(metavar="DESIGN...", help="Names or globs.")],
    kat: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="Verify only these: a file of known answers, or a folder with pdi.txt.",
        ),
    ] = None,
    target: Annotated[
        str | None, typer.Option(metavar="NAME", help="Verify the netlist for this target.")
    ] = None,
    recipe: Annotated[
        str | None, typer.Option(metavar="NAME", help="For --target. Default: the design's own.")
    ] = None,
    config: ConfigOption = None,
    native: NativeOption = False,
    case: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The case for --wave. Default: the shortest that fails."),
    ] = None,
    wave: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a case's waveform, as VCD.")
    ] = None,
    as_json: JsonOption = False,
    jobs: JobsOption = None,
) -> None:
    """Verify the RTL: known answers, random cases, forgeries and stalls."""
    from cipherbench.harness.config import read_config
    from cipherbench.harness.measuring.verify import NetlistChoice, WaveRequest, verify_designs
    from cipherbench.harness.measuring.withdrawals import note_verification
    from cipherbench.harness.running.runner import Runner

    settings = read_config(config).replacing(native=native or None)
    catalogue = open_catalogue(settings.cores)
    chosen = catalogue.select(designs)
    if case and not wave:
        raise InputError("--case chooses what --wave FILE shows: give both")
    if wave and len(chosen) > 1:
        raise InputError("--wave shows one design at a time")
    runner = Runner(open_workspace(), jobs, settings.time_limit)
    netlist = NetlistChoice(target, settings.find_target(target), recipe) if target else None
    verdicts = verify_designs(
        chosen, runner, kat, netlist, WaveRequest(case, wave) if wave else None
    )
    if kat is None:
        note_verification(chosen, verdicts, runner, netlist)
    if as_json:
        print(json.dumps([verdict.to_json() for verdict in verdicts], indent=2))
    for verdict in verdicts:
        if verdict.error or (as_json and verdict.exit_status):
            say(verdict)
        elif not as_json:
            print(plain(verdict))
    raise finish(max(verdict.exit_status for verdict in verdicts), catalogue)
