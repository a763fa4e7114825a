"""The commands `export` and `import`."""

import json
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cipherbench.db.wording import counted
from cipherbench.harness.cli.options import (
    ConfigOption,
    OnlyDesignsOption,
    OnlyTargetsOption,
    ReferenceOption,
    finish,
    open_catalogue,
    open_workspace,
)
from cipherbench.harness.errors import InputError, unknown
from cipherbench.harness.messages import plain, say

if TYPE_CHECKING:
    from cipherbench.db.records import Result


def export(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A new folder, or a file that ends in .json.")
    ],
    sources: Annotated[
        bool, typer.Option("--sources", help="Add each current result's sources and build script.")
    ] = False,
    designs: OnlyDesignsOption = None,
    targets: OnlyTargetsOption = None,
    config: ConfigOption = None,
    reference: ReferenceOption = False,
) -> None:
    """Write the stored results as a bundle, which `import` merges into another workspace."""
    from cipherbench.db.storage.bundle import FILE_NAME, write_bundle
    from cipherbench.db.storage.reference import read_reference
    from cipherbench.harness.config import read_config
    from cipherbench.harness.results.export import write_replicas

    results: Sequence[Result]
    results = read_reference() if reference else open_workspace().store.history()
    results = [result for result in results if not result.custody.removed]
    if not results:
        raise InputError("there are no results to export. Measure with `cipherbench run`")
    results = _matching(_matching(results, "design", designs), "target", targets)
    settings, is_file = read_config(config), path.suffix.lower() == ".json"
    if is_file and sources:
        raise InputError("--sources needs a folder to write to, not a .json file")
    if path.exists() and (is_file or not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} already exists. Remove it, or choose another path")
    bundle = path if is_file else path / FILE_NAME
    write_bundle(results, bundle)
    say(f"Wrote {counted(len(results), 'result')} to {bundle}")
    if sources:
        catalogue = open_catalogue(settings.cores)
        problems = write_replicas(results, path, catalogue, settings)
        say("\n".join([*problems, f"The scripts are {path / 'TARGET/DESIGN/run.sh'}"]))
        raise finish(int(bool(problems)), catalogue)


def _matching(
    results: "Sequence[Result]", field: str, patterns: list[str] | None
) -> "Sequence[Result]":
    """Each pattern must match some result."""
    if not patterns:
        return results
    names, wanted = {getattr(result, field) for result in results}, set()
    for pattern in patterns:
        matches = {name for name in names if fnmatchcase(name, pattern)}
        if not matches:
            raise unknown(f"{field} with a result", pattern, names)
        wanted |= matches
    return [result for result in results if getattr(result, field) in wanted]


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
    top: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The reports' top, if it is a wrapper of the design's."),
    ] = None,
    show: Annotated[
        bool, typer.Option("--show", help="Print what was read; store nothing.")
    ] = False,
) -> None:
    """Store the results in a bundle, or the figures in Vivado's or Quartus's reports."""
    from cipherbench.db.storage.bundle import bundle_at, read_bundle
    from cipherbench.harness.measuring.imported import show_reports
    from cipherbench.harness.results.removal import source_of

    if not path.exists():
        raise InputError(f"{path} does not exist")
    place, bundle = open_workspace(), bundle_at(path)
    if path.is_file() or (bundle.is_file() and design is None):
        if (design, target, top) != (None, None, None):
            raise InputError(
                f"--design, --target and --top are for a folder of vendor reports, not {bundle}"
            )
        results = read_bundle(bundle)
        if show:
            _show_bundle(results)
        else:
            place.create()
            added = place.store.add(*results, source=source_of(bundle, place))
            _report(added, results)
            if added:
                say("Each is marked as not reproduced until `cipherbench reproduce` builds it here")
    elif show:
        shown = show_reports(path)
        print(json.dumps(shown, indent=2))
        for warning in shown["warnings"]:
            say(f"warning: {warning}")
    elif design is None:
        raise InputError(
            f"{path} holds no bundle. For vendor reports, give --design NAME or --show"
        )
    else:
        raise _store_reports(path, design, target, top)


def _show_bundle(results: "Sequence[Result]") -> None:
    from cipherbench.db.figures.criteria import Criteria
    from cipherbench.db.figures.rows import row_of
    from cipherbench.db.storage.archive import with_security

    security = open_catalogue().security
    built = (with_security(result, security) for result in results if result.status == "ok")
    rows = [row_of(result, Criteria())._asdict() for result in built]
    print(json.dumps({"results": rows}, indent=2))


def _store_reports(folder: Path, name: str, target: str | None, top: str | None) -> typer.Exit:
    import asyncio

    from cipherbench.db.storage.notes import ImportSource
    from cipherbench.harness.config import Config
    from cipherbench.harness.measuring.acceptance import objection
    from cipherbench.harness.measuring.imported import import_reports
    from cipherbench.harness.measuring.withdrawals import note_result
    from cipherbench.harness.results.keeping import Keeper
    from cipherbench.harness.running.runner import Runner

    catalogue, place = open_catalogue(), open_workspace()
    if (design := catalogue.find(name)) is None:
        raise unknown("design", name, catalogue.designs)
    runner = Runner(place, None, Config().time_limit)
    result = asyncio.run(import_reports(folder, design, target, runner, top))
    note_result(place.store, design, result)
    if result.status != "ok":
        say(f"FAILED {design.name}: {result.reason}")
        return finish(1, catalogue)
    _report(Keeper(place, catalogue).keep(result, ImportSource(place.path_to(folder))), [result])
    if text := objection(design, result):
        say(f"FAILED {design.name}: {text}")
    return finish(int(bool(text)), catalogue)


def _report(added: int, results: "Sequence[Result]") -> None:
    targets = ", ".join(sorted({result.target for result in results})) or "none"
    print(plain(f"Stored {counted(added, 'new result')} of {len(results)}. Targets: {targets}"))
