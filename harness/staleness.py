"""Tells whether a stored result still describes today's design, tools and options."""

from cipherbench.db.records import Result
from cipherbench.flows.errors import MissingToolError, SourceError
from cipherbench.harness.catalogue import Catalogue
from cipherbench.harness.config import packaged_targets
from cipherbench.harness.errors import InputError
from cipherbench.harness.request import Request, options_digest


def staleness(result: Result, catalogue: Catalogue) -> str | None:
    """What has changed, or None. What is not known here, such as another's design, has not."""
    design = catalogue.find(result.design)
    target = packaged_targets().get(result.target)
    if design is None or target is None:
        return None
    request, provenance = Request(design, result.target, target, 1), result.provenance
    try:
        if request.logic_digest != provenance.logic_digest:
            return "the design's logic has changed"
    except (InputError, SourceError):
        return "the design's sources cannot be read"
    if options_digest(target, request.recipe) != provenance.options_digest:
        return "the options have changed"
    try:
        return "the tools have changed" if target.tool_versions() != provenance.tools else None
    except MissingToolError:
        return None
