"""Tells whether a stored result still describes today's design, tools and options."""

from cipherbench.db.records import Result
from cipherbench.flows.errors import MissingToolError, SourceError
from cipherbench.harness.catalogue import Catalogue
from cipherbench.harness.config import packaged_targets
from cipherbench.harness.errors import InputError
from cipherbench.harness.request import Request


def staleness(result: Result, catalogue: Catalogue) -> str | None:
    """What has changed, or None. What is not known here, such as another's design, has not."""
    design, provenance = catalogue.find(result.design), result.provenance
    if design is None:
        return None
    try:
        if design.logic_digest(provenance.family) != provenance.logic_digest:
            return "the design's logic has changed"
    except (InputError, SourceError):
        return "the design's sources cannot be read"
    target = packaged_targets().get(result.target)
    if target is None or target.device != result.device or provenance.origin == "imported":
        return None
    request = Request(design, result.target, target, search=provenance.search)
    if request.options_digest != provenance.options_digest:
        return "the options have changed"
    try:
        changed = provenance.origin == "pinned" and target.tool_versions() != provenance.tools
    except MissingToolError:
        return None
    return "the tools have changed" if changed else None
