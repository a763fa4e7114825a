"""A design's results on a target over time, and what changed between them."""

from collections.abc import Iterable
from typing import NamedTuple

from cipherbench.db.figures.formats import tools_text
from cipherbench.db.figures.summary import Summary
from cipherbench.db.storage.selection import Staleness

FIELDS = (
    *("id", "design", "algorithm", "key_bits", "nonce_bits", "tag_bits", "author", "target"),
    *("created", "commit", "modified", "status", "area", "area_unit", "ffs", "seeds", "fmax_mhz"),
    *("fmax_min_mhz", "fmax_max_mhz", "cycles", "bits_per_cycle", "tools"),
    *("logic", "security_status", "origin", "not_reproduced", "clock_basis", "conformance"),
    *("as_published", "repository"),
)


class HistoryEntry(NamedTuple):
    summary: Summary
    logic_changed: bool
    flow_change: str | None
    """Why it cannot be compared with the entry before."""
    stale: str | None


def history(summaries: Iterable[Summary], design: str, stale: Staleness) -> list[HistoryEntry]:
    """Picks a design's entries from one target's results, oldest first."""
    own = [summary for summary in summaries if summary.design == design]
    return [
        HistoryEntry(
            now, now.logic_digest != before.logic_digest, _flow_change(before, now), stale(now)
        )
        for before, now in zip(own[:1] + own, own, strict=False)
    ]


def _flow_change(before: Summary, now: Summary) -> str | None:
    if now.tools != before.tools:
        return f"tools changed to {tools_text(now.tools)}"
    return "options or search budget changed" if now.effort != before.effort else None
