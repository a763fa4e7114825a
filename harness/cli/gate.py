"""The command `check`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from cipherbench.harness.cli.options import JobsOption, NativeOption, open_workspace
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

if TYPE_CHECKING:
    from cipherbench.harness.gate.check import Gate
    from cipherbench.harness.gate.scope import Scope

_FORMAT_OF_SUFFIX = {".txt": "text", ".md": "md", ".xml": "junit", ".json": "json"}


def check(
    baseline: Annotated[Path, typer.Option(metavar="FILE", help="The figures to hold to.")],
    config: ConfigArgument = None,
    update: Annotated[bool, typer.Option("--update", help="Write the baseline.")] = False,
    fast: Annotated[
        bool, typer.Option("--fast", help="No routing: verification, cycles and area.")
    ] = False,
    output: Annotated[Literal["text", "md", "junit", "json"], typer.Option("--format")] = "text",
    reports: Annotated[
        list[Path] | None,
        typer.Option(
            "--report", metavar="FILE", help="Also write a .md, .xml, .json or .txt. Repeatable."
        ),
    ] = None,
    designs: DesignsOption = None,
    targets: TargetsOption = None,
    seeds: SeedsOption = None,
    params: ParamsOption = None,
    native: NativeOption = False,
    jobs: JobsOption = None,
    memory: MemoryOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Fail if a design has become wrong, slower or larger than its baseline, and say why."""
    from cipherbench.harness.gate.baseline import read_baseline
    from cipherbench.harness.gate.check import Gate
    from cipherbench.harness.gate.scope import scope_of

    for path in reports or ():
        if path.suffix.lower() not in _FORMAT_OF_SUFFIX:
            raise InputError(f"--report {path} must end in {', '.join(_FORMAT_OF_SUFFIX)}")
        if path.resolve() == baseline.resolve():
            raise InputError(f"--report {path} would overwrite the baseline")
    if update and (reports or output != "text"):
        raise InputError("--update compares nothing, so it takes no --format or --report")
    recorded = {} if update and not baseline.exists() else read_baseline(baseline)
    settings, catalogue, all_own = open_config(config, designs, targets, seeds, params, native)
    if catalogue.problems:
        raise InputError("the gate cannot tell what to check while a description is unreadable")
    scope = scope_of(
        settings, catalogue, recorded, all_own, chooses_points=bool(params), file=config
    )
    with runners(open_workspace(), settings, jobs, memory, scheduler) as new_runner:
        gate = Gate(scope, recorded, new_runner, fast)
        if update:
            status = _update(gate, scope, baseline)
        else:
            status = _check(gate, fast, output, reports or [])
    raise typer.Exit(2 if gate.bad_input else status)


def _update(gate: "Gate", scope: "Scope", baseline: Path) -> int:
    from cipherbench.harness.gate.baseline import write_baseline
    from cipherbench.harness.gate.reports import REPORTS

    entries, verdicts = gate.update()
    if verdicts:
        print(REPORTS["text"](verdicts, False), end="")
        say(f"{baseline} is not updated while a design fails")
        return 1
    if not entries:
        raise InputError(f"no design would be left in {baseline}")
    write_baseline(entries, baseline)
    for design, target in scope.gone:
        say(f"Removed {design} on {target}, which no design matches")
    say(f"Wrote {len(scope.requests)} of {len(entries)} entries in {baseline}")
    return 0


def _check(gate: "Gate", fast: bool, output: str, reports: list[Path]) -> int:
    from cipherbench.harness.gate.findings import exit_status
    from cipherbench.harness.gate.reports import REPORTS

    verdicts = gate.check()
    print(REPORTS[output](verdicts, fast), end="")
    for path in reports:
        path.parent.mkdir(parents=True, exist_ok=True)
        report = REPORTS[_FORMAT_OF_SUFFIX[path.suffix.lower()]](verdicts, fast)
        path.write_text(report, encoding="utf-8")
    return exit_status(verdicts)
