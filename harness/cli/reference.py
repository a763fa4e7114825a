"""The command `reference`, for maintainers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cipherbench.harness.cli.options import (
    CloneOption,
    CloneVectorsOption,
    JobsOption,
    OnlyDesignsOption,
    OnlyTargetsOption,
    finish,
    open_workspace,
)
from cipherbench.harness.cli.running import SchedulerOption, runners
from cipherbench.harness.cli.selection import SeedsOption
from cipherbench.harness.errors import InputError, unknown
from cipherbench.harness.messages import say

if TYPE_CHECKING:
    from cipherbench.db.records import Result
    from cipherbench.harness.backends.request import Request


@dataclass(frozen=True)
class _Renewal:
    designs: Sequence[str]
    targets: Sequence[str]
    seeds: int | None
    jobs: int | None
    scheduler: str | None

    def covers(self, design: str, target: str) -> bool:
        named = any(fnmatchcase(design, glob) for glob in self.designs or ["*"])
        return named and (not self.targets or target in self.targets)

    def build(
        self,
        requests: "Sequence[Request]",
        as_shipped: "Callable[[Result], Result]" = lambda result: result,
    ) -> int:
        """Returns the exit status."""
        from cipherbench.harness.results.reference import config_for, renew

        place, status = open_workspace(), 0
        for target in dict.fromkeys(request.target_name for request in requests):
            own = [request for request in requests if request.target_name == target]
            with runners(place, config_for(target), self.jobs, None, self.scheduler) as new_runner:
                status = max(status, renew(own, new_runner(), None, as_shipped).exit_status)
        return status


def reference(
    check: Annotated[bool, typer.Option("--check", help="List them; exit 1 if any.")] = False,
    clone: CloneOption = None,
    vectors: CloneVectorsOption = None,
    designs: OnlyDesignsOption = None,
    targets: OnlyTargetsOption = None,
    seeds: SeedsOption = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """Renew the reference results that are stale or missing, or those of a public core."""
    from cipherbench.harness.designs.catalogue import Catalogue

    if check and clone:
        raise InputError("--check needs no clone. Leave out --from")
    if vectors and not clone:
        raise InputError("--vectors goes only with --from")
    renewal = _Renewal(designs or [], targets or [], seeds, jobs, scheduler)
    status = _from_clone(clone, vectors or [], renewal) if clone else _from_package(check, renewal)
    raise finish(status, Catalogue())


def _from_package(check: bool, renewal: _Renewal) -> int:
    from cipherbench.harness.designs.catalogue import Catalogue
    from cipherbench.harness.public.shipped import outdated_public, public_results
    from cipherbench.harness.results.reference import buildable, outdated, reference_requests

    catalogue, seeds, shipped = Catalogue(), renewal.seeds, public_results()
    names = {*catalogue.designs, *(result.design for result in shipped)}
    for glob in renewal.designs:
        if not any(fnmatchcase(name, glob) for name in names):
            raise unknown("design", glob, names)
    requests = [
        replace(request, seed_count=seeds, tries_wide_luts=False)
        if seeds and seeds < request.seed_count
        else replace(request, seed_count=seeds or request.seed_count)
        for request in reference_requests(catalogue)
        if renewal.covers(request.design.name, request.target_name)
    ]
    public = [result for result in shipped if renewal.covers(result.design, result.target)]
    if not requests and not public:
        raise InputError("no reference result is of those designs and targets")
    due = outdated(buildable(requests, say), catalogue)
    for request, reason in due:
        print(f"{request}: {reason}", flush=True)
    need_clones = outdated_public(public, seeds)
    for result, reason in need_clones:
        made = result.provenance
        assert made.published is not None
        print(
            f"{result.design} on {result.target}: {reason}. It needs --from, with a clone of "
            f"{made.published.repository} at {made.commit}",
            flush=True,
        )
    if not due and not need_clones:
        print("No reference result is stale.")
    status = int(bool(due)) if check else renewal.build([request for request, _ in due])
    return max(status, bool(need_clones))


def _from_clone(folder: Path, vectors: Sequence[Path], renewal: _Renewal) -> int:
    from cipherbench.harness.config import Config
    from cipherbench.harness.designs.clone import Clone
    from cipherbench.harness.public.project import PublicClone, refuse_other_source
    from cipherbench.harness.public.shipped import public_requests, public_results
    from cipherbench.harness.running.runner import Runner

    place, clone = open_workspace(), Clone.at(folder)
    before = [] if renewal.designs else public_results(clone)
    if before and not any(result.provenance.commit == clone.commit for result in before):
        refuse_other_source(before[0], clone)
    sources = (r.provenance.published for r in before if r.provenance.commit == clone.commit)
    project = PublicClone(
        clone, lambda: Runner(place, renewal.jobs, Config().time_limit), say, vectors
    )
    # Those that ship or are named must be measured. A whole repository may hold some that cannot.
    labels = sorted({s.variant for s in sources if s}) or project.labels(renewal.designs)
    with project.described(labels or project.labels(["*"])) as designs:
        by_name = {public.design.name: public for public in designs}
        requests = public_requests(designs, renewal.targets, renewal.seeds, say)
        written = set()

        def as_shipped(result: "Result") -> "Result":
            written.add((result.design, result.target))
            facts, grade = result.facts, result.conformance or result.status
            print(f"{result.design} on {result.target}: {facts.algorithm}, {grade}", flush=True)
            return by_name[result.design].shipped(result)

        status = renewal.build(requests, as_shipped)
    failed = {(request.design.name, request.target_name) for request in requests} - written
    for old in public_results(clone):
        if (old.design, old.target) in failed:
            say(f"warning: the earlier result of {old.design} on {old.target} still ships")
    return max(status, len(designs) < len(labels))
