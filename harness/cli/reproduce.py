"""The command `reproduce`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cipherbench.harness.cli.options import (
    CloneOption,
    CloneVectorsOption,
    ConfigOption,
    JobsOption,
    ReferenceOption,
    finish,
    open_workspace,
)
from cipherbench.harness.errors import InputError
from cipherbench.harness.messages import say

if TYPE_CHECKING:
    from cipherbench.db.records import Result
    from cipherbench.harness.public.project import PublicDesign

_DIFFERENCES_SHOWN = 20


def reproduce(
    design: Annotated[str, typer.Argument(metavar="DESIGN")],
    target: Annotated[str, typer.Option(metavar="NAME")] = "ecp5",
    config: ConfigOption = None,
    reference: ReferenceOption = False,
    clone: CloneOption = None,
    vectors: CloneVectorsOption = None,
    jobs: JobsOption = None,
) -> None:
    """Build a stored result again with no cache. Exit 0 if every figure is the same."""
    from cipherbench.db.views.text import printable
    from cipherbench.harness.cli.lookup import Lookup
    from cipherbench.harness.config import read_config
    from cipherbench.harness.results.keeping import Keeper
    from cipherbench.harness.results.reproduce import differences, rebuild, request_for
    from cipherbench.harness.results.staleness import staleness

    settings = read_config(config)
    lookup = Lookup(reference, False, settings.cores)
    stored, catalogue, place = lookup.result(design, target), lookup.catalogue, lookup.place
    with _public_design(stored, clone, vectors or [], jobs, settings.time_limit) as public:
        request = request_for(stored, catalogue, settings, public.design if public else None)
        request = replace(request, config_file=config)
        if change := staleness(stored, catalogue, place):
            say(f"warning: the stored result is stale: {change}")
        rebuilt = rebuild(stored, request, place, jobs, settings.time_limit)
    if public:
        rebuilt = public.shipped(rebuilt)
        for key in ("tools", "logic_digest", "inputs"):
            then, now = getattr(stored.provenance, key), getattr(rebuilt.provenance, key)
            if then != now:
                say(printable(f"warning: {key.replace('_', ' ')}: stored {then}, now {now}"))
    changed = differences(stored, rebuilt)
    outcome = f"{len(changed)} figures differ" if changed else "every figure is the same"
    print(f"{request}: {outcome}")
    for line in changed[:_DIFFERENCES_SHOWN]:
        print(f"  {printable(line)}")
    if stored.custody.from_bundle and rebuilt.cause != "stopped":
        # Only the new result is stored as measured, so no claim of the bundle's is taken over.
        Keeper(place, catalogue, settings, config).keep(rebuilt)
        say("What was measured here now stands in place of the imported result")
    raise finish(int(bool(changed)), catalogue)


@contextmanager
def _public_design(
    stored: "Result", folder: Path | None, vectors: list[Path], jobs: int | None, time_limit: float
) -> "Iterator[PublicDesign | None]":
    """The design of a public core's result, from the clone. None for any other result."""
    from cipherbench.harness.designs.clone import Clone
    from cipherbench.harness.public.project import PublicClone, refuse_other_source
    from cipherbench.harness.running.runner import Runner

    source = stored.provenance.published
    if source is None:
        if folder or vectors:
            raise InputError(
                f"--from and --vectors are for public cores, and {stored.design} is none"
            )
        yield None
        return
    clone = Clone.at(folder) if folder else None
    refuse_other_source(stored, clone)
    assert clone is not None
    project = PublicClone(clone, lambda: Runner(open_workspace(), jobs, time_limit), say, vectors)
    with project.described([source.variant]) as (public,):
        yield public
