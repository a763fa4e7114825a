"""Keeps the reference results of other people's cores, which are renewed from a clone."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cipherbench.db.figures.summary import summary_of
from cipherbench.db.records import Result
from cipherbench.db.storage.reference import read_reference
from cipherbench.harness.backends.registry import backend_for
from cipherbench.harness.backends.request import Request
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.designs.clone import Clone
from cipherbench.harness.designs.public_projects import PublicProjects, read_public_projects
from cipherbench.harness.errors import unknown
from cipherbench.harness.public.identity import refuse_namesake
from cipherbench.harness.public.project import PublicDesign, refuse_other_source
from cipherbench.harness.results.reference import (
    buildable,
    config_for,
    optional_configs,
    reference_configs,
    shortfall,
)
from cipherbench.harness.results.staleness import StalenessCheck


def public_results(clone: Clone | None = None) -> list[Result]:
    """Those that ship, of every repository or of the clone's."""
    sources = ((result, result.provenance.published) for result in read_reference())
    return [r for r, source in sources if source and (not clone or clone.is_of(source.repository))]


def outdated_public(
    results: Sequence[Result], seeds: int | None = None
) -> list[tuple[Result, str]]:
    """Each that needs renewal, with the reason. No clone is needed to tell."""
    stale, listed, due = StalenessCheck(Catalogue(), None), read_public_projects(), []
    present = {(result.design, result.target) for result in public_results()}
    for result in results:
        config = config_for(result.target)
        wanted = backend_for(config.find_target(result.target)).seeds(seeds or config.seeds)
        absent = [t for t in reference_configs()[0].targets if (result.design, t) not in present]
        reason = (
            stale(summary_of(result))
            or shortfall(result, len(wanted), tries_recipes=False)
            or _label_change(result, listed)
            or (absent and f"it has no result on {absent[0]}")
        )
        if reason:
            due.append((result, reason))
    return due


def _label_change(result: Result, listed: PublicProjects) -> str | None:
    source, facts = result.provenance.published, result.facts
    assert source is not None
    if (entry := listed.at(source.repository)) is None:
        return "cores/public.toml gives no credit for it"
    project = entry[1]
    if facts.author != project.authors:
        return "its credit has changed"
    name = None if result.provenance.our_model else project.algorithm_of(source.variant)
    if name and (facts.algorithm, facts.cipher) != (name, listed.algorithms[name].cipher):
        return "its algorithm has another name"
    return None


def public_requests(
    designs: Sequence[PublicDesign],
    targets: Sequence[str],
    seeds: int | None,
    notify: Callable[[str], None],
) -> list[Request]:
    """With no targets named, a design gets the usual ones, and those on which it ships."""
    configs = *reference_configs(), *optional_configs()
    known, everything = [name for c in configs for name in c.targets], public_results()
    for target in targets:
        if target not in known:
            raise unknown("target of the reference results", target, known)
    renewed = {public.design.name for public in designs}
    sources = ((r.facts, r.provenance.published) for r in everything if r.design not in renewed)
    others = [(facts, source.answer_digest) for facts, source in sources if source]
    others += [(public.design.facts, public.answer_digest) for public in designs]
    requests = []
    for public in designs:
        design = public.design
        shipped = {result.target: result for result in everything if result.design == design.name}
        for result in shipped.values():
            refuse_other_source(result, public.clone)
        refuse_namesake(design.facts, public.answer_digest, others)
        for target in dict.fromkeys(targets or [*configs[0].targets, *shipped]):
            config, before = config_for(target), shipped.get(target)
            backend = backend_for(config.find_target(target))
            request = Request(design, target, backend, seeds or config.seeds, tries_wide_luts=True)
            if before:
                # A quick renewal must not cost a result its seeds.
                request = replace(request, seed_count=max(request.seed_count, len(before.routes)))
            requests.append(request)
    return requests if targets else buildable(requests, notify)
