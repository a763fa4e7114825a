"""The commands that let others check a result: `reproduce`, `export` and `import`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cipherbench.harness.cli.lookup import find_result
from cipherbench.harness.cli.options import (
    ConfigOption,
    JobsOption,
    OnlyDesignsOption,
    OnlyTargetsOption,
    ReferenceOption,
    WorkspaceOption,
    finish,
    open_catalogue,
    open_workspace,
)
from cipherbench.harness.errors import InputError, unknown

_DIFFERENCES_SHOWN = 20


def reproduce(
    design: Annotated[str, typer.Argument(metavar="DESIGN")],
    target: Annotated[str, typer.Option(metavar="NAME")] = "ecp5",
    config: ConfigOption = None,
    reference: ReferenceOption = False,
    jobs: JobsOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Build a stored result again with no cache. Exit 0 if every figure is the same."""
    from cipherbench.db.text import printable
    from cipherbench.harness.config import read_config
    from cipherbench.harness.reproduce import differences, rebuild, request_for
    from cipherbench.harness.staleness import staleness

    place, settings = open_workspace(workspace), read_config(config)
    catalogue = open_catalogue(settings.cores)
    stored = find_result(place.archive(reference), design, target, catalogue)
    request = request_for(stored, catalogue, settings)
    if change := staleness(stored, catalogue):
        print(f"warning: the stored result is stale: {change}", file=sys.stderr)
    changed = differences(stored, rebuild(stored, request, place, jobs, settings.time_limit))
    print(
        f"{request}: {f'{len(changed)} figures differ' if changed else 'every figure is the same'}"
    )
    for line in changed[:_DIFFERENCES_SHOWN]:
        print(f"  {printable(line)}")
    raise finish(int(bool(changed)), catalogue)


def export(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A new folder, or a file that ends in .json.")
    ],
    sources: Annotated[
        bool, typer.Option("--sources", help="Add each result's sources, and a script to build it.")
    ] = False,
    designs: OnlyDesignsOption = None,
    targets: OnlyTargetsOption = None,
    config: ConfigOption = None,
    reference: ReferenceOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Write the stored results as a bundle, which `import` merges into another workspace."""
    from fnmatch import fnmatchcase

    from cipherbench.db.bundle import FILE_NAME, write_bundle
    from cipherbench.db.reference import read_reference
    from cipherbench.harness.config import read_config
    from cipherbench.harness.export import write_replicas

    results = read_reference() if reference else open_workspace(workspace).store.history()
    if not results:
        raise InputError("there are no results to export. Measure with `cipherbench run`")
    for what, patterns in (("design", designs), ("target", targets)):
        names = {getattr(result, what) for result in results}
        for pattern in patterns or ():
            if not any(fnmatchcase(name, pattern) for name in names):
                raise unknown(f"{what} with a result", pattern, names)
        wanted = {name for name in names if any(fnmatchcase(name, p) for p in patterns or "*")}
        results = [result for result in results if getattr(result, what) in wanted]

    settings, is_file = read_config(config), path.suffix.lower() == ".json"
    if is_file and sources:
        raise InputError("--sources needs a folder to write to, not a .json file")
    if path.exists() and (is_file or not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} already exists. Remove it, or choose another path")
    bundle = path if is_file else path / FILE_NAME
    bundle.parent.mkdir(parents=True, exist_ok=True)
    write_bundle(results, bundle)
    print(f"Wrote {len(results)} results to {bundle}", file=sys.stderr)
    if sources:
        problems = write_replicas(results, path, open_catalogue(settings.cores), settings)
        print(
            *problems, f"The scripts are {path / 'TARGET/DESIGN/run.sh'}", sep="\n", file=sys.stderr
        )
        raise typer.Exit(int(bool(problems)))


def import_results(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A bundle, or a folder of vendor reports.")
    ],
    design: Annotated[
        str | None, typer.Option(metavar="NAME", help="The design that the reports are of.")
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A name for the reports' target. Default: the part."),
    ] = None,
    show: Annotated[
        bool, typer.Option("--show", help="Print what was read; store nothing.")
    ] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Store the results in a bundle, or the figures in Vivado's or Quartus's reports."""
    from cipherbench.db.bundle import FILE_NAME, read_bundle

    if not path.exists():
        raise InputError(f"{path} does not exist")
    place = open_workspace(workspace)
    bundle = path / FILE_NAME if path.is_dir() else path
    if bundle.is_file() and design is None:
        results = read_bundle(bundle)
        if show:
            from cipherbench.db.criteria import Criteria
            from cipherbench.db.rows import row_of

            rows = [row_of(r, Criteria()).model_dump(mode="json") for r in results if r.area]
            print(json.dumps({"results": rows}, indent=2))
            return
    elif show:
        from cipherbench.harness.vendor.imported import show_reports

        shown = show_reports(path)
        print(json.dumps(shown, indent=2))
        warnings = shown.get("warnings")
        for warning in warnings if isinstance(warnings, list) else ():
            print(f"warning: {warning}", file=sys.stderr)
        return
    elif design is None:
        raise InputError(
            f"{path} holds no bundle. For vendor reports, give --design NAME or --show"
        )
    else:
        import asyncio

        from cipherbench.harness.config import Config
        from cipherbench.harness.progress import Progress
        from cipherbench.harness.runner import Runner
        from cipherbench.harness.vendor.imported import import_reports

        catalogue = open_catalogue()
        chosen = catalogue.find(design)
        if chosen is None:
            raise unknown("design", design, catalogue.designs)
        runner = Runner(place, Progress(), None, Config().time_limit)
        results = [asyncio.run(import_reports(path, chosen, target, runner))]
        if results[0].status != "ok":
            print(f"FAILED {design}: {results[0].reason}", file=sys.stderr)
            raise typer.Exit(1)
    place.create()
    added = place.store.add(*results)
    where = ", ".join(sorted({result.target for result in results}))
    print(f"Stored {added} new results of {len(results)}. Targets: {where or 'none'}")
