"""Tells whether a stored result still describes today's design, tools and options."""

from collections.abc import Iterable
from functools import partial

from cipherbench.db.ranking import latest
from cipherbench.db.records import Result
from cipherbench.flows.errors import MissingToolError, SourceError
from cipherbench.flows.tools import PinnedTool
from cipherbench.harness.catalogue import Catalogue
from cipherbench.harness.config import packaged_targets
from cipherbench.harness.errors import InputError
from cipherbench.harness.request import options_digest


def staleness(result: Result, catalogue: Catalogue) -> str | None:
    """What has changed, or None. What is not known here, such as another's design, has not."""
    return _design_change(result, catalogue) or _option_change(result) or _tool_change(result)


def current_results(results: Iterable[Result], catalogue: Catalogue) -> list[Result]:
    """For each design and target, the result that a ranking would use or list as left out."""
    return [result for result, _ in latest(results, partial(staleness, catalogue=catalogue))]


def _design_change(result: Result, catalogue: Catalogue) -> str | None:
    design, provenance = catalogue.find(result.design), result.provenance
    if design is None:
        return "its description may be one that cannot be read" if catalogue.problems else None
    try:
        same = design.logic_digest(provenance.family) == provenance.logic_digest
    except (InputError, SourceError):
        return "the design's sources cannot be read"
    return None if same else "the design's logic has changed"


def _option_change(result: Result) -> str | None:
    target, provenance = packaged_targets().get(result.target), result.provenance
    if target is None or target.device != result.device:
        return None
    same = options_digest(target, provenance.search) == provenance.options_digest
    return None if same else "the options have changed"


def _tool_change(result: Result) -> str | None:
    if result.provenance.origin != "pinned":
        return None
    try:
        tools = result.provenance.tools.items()
        same = all(PinnedTool(name).version == version for name, version in tools)
    except MissingToolError:
        return None
    return None if same else "the tools have changed"
