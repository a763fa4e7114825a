"""The settings that can give rows for a target and a kind, which are all that a form offers."""

from collections.abc import Collection, Sequence
from typing import get_args

from cipherbench.db.figures.criteria import METRICS, Criteria
from cipherbench.db.figures.reading import Reading
from cipherbench.db.ranking import passes_labels
from cipherbench.db.storage.archive import Candidate


def offers(candidates: Sequence[Candidate], criteria: Criteria) -> dict[str, Collection[object]]:
    """For each setting, the values that some result supports. The candidates are the target's."""
    usable = [candidate.result for candidate in candidates if not candidate.left_out]
    results = [result for result in usable if result.facts.kind == criteria.kind]
    timed = {(t.size, t.operation, t.content, t.new_key) for r in results for t in r.timings}
    long, short = Criteria(), Criteria(size="64")
    readings = [Reading(result, long if result.rates else short) for result in results]
    second = any(result.area and result.area.second_unit for result in results)
    found: dict[str, Collection[object]] = {
        "kind": {result.facts.kind for result in usable},
        "by": [
            by
            for by, entry in METRICS.items()
            if any(entry.compute(reading) is not None for reading in readings)
        ],
        "size": {str(size) for size, *_ in timed} | {"long" for r in results if r.rates},
        "operation": {operation for _, operation, _, _ in timed},
        "content": {content for _, _, content, _ in timed},
        "new_key": {new_key for *_, new_key in timed},
        "unit": ["first", "second"] if second else ["first"],
        "cipher": sorted({result.facts.cipher for result in results}, key=str.casefold),
    }
    for name in ("ports", "security", "conformance", "origin", "cores"):
        alone = {
            value: long.model_copy(update={name: value})
            for value in get_args(Criteria.model_fields[name].annotation)
        }
        found[name] = [v for v in alone if any(passes_labels(r, alone[v]) for r in results)]
    return found
