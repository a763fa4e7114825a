"""Which designs a gate's config asks for, among those that exist and those of the baseline."""

from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from cipherbench.harness.backends.request import Request
from cipherbench.harness.config import Config, GateRule
from cipherbench.harness.designs.catalogue import Catalogue
from cipherbench.harness.errors import InputError, unknown
from cipherbench.harness.gate.baseline import Key
from cipherbench.harness.measuring.campaign import requests_of


@dataclass(frozen=True)
class Scope:
    config: Config
    requests: dict[Key, Request]
    gone: list[Key]
    """Selected and in the baseline, but described no more, or no longer a point of the sweep."""

    def rule(self, key: Key) -> GateRule:
        """Merges the rules for a design. Later ones add to earlier ones, and override them."""
        settings: dict[str, object] = {}
        for rule in self.config.gate:
            if _names(rule.design, key[0]) and rule.target in (None, key[1]):
                settings |= rule.model_dump(exclude_unset=True)
        return GateRule.model_validate(settings)


def _names(pattern: str, design: str) -> bool:
    """A design's name stands for the points of its sweep too."""
    return fnmatchcase(design, pattern) or fnmatchcase(design.partition("+")[0], pattern)


def scope_of(
    config: Config,
    catalogue: Catalogue,
    recorded: Collection[Key],
    all_own: bool,
    chooses_points: bool = False,
    file: Path | None = None,
) -> Scope:
    """Matches the config's designs with the baseline's entries.

    With `all_own`, the config's designs are whatever its cores describe, so any may have gone.
    With `chooses_points`, the command line picks points of a sweep, and the others are not missed.
    """
    if config.search:
        raise InputError("the gate does not search for a recipe: remove [search] from its config")
    absent = [k for k in recorded if k[1] in config.targets and catalogue.find(k[0]) is None]
    gone = [key for key in absent if all_own or any(_names(p, key[0]) for p in config.designs)]
    patterns = [
        pattern
        for pattern in config.designs
        if catalogue.matching(pattern) or not any(_names(pattern, design) for design, _ in gone)
    ]
    requests = requests_of(config.replacing(designs=patterns), catalogue, file) if patterns else []
    wanted = {(request.design.name, request.target_name): request for request in requests}
    if not chooses_points:
        gone += [
            key
            for key in recorded
            if key[1] in config.targets and key not in wanted and key not in gone
            if any(_names(pattern, key[0]) for pattern in patterns)
        ]
    scope = Scope(config, wanted, gone)

    # A budget that applies to nothing would be a check that cannot fail.
    known = {*catalogue.designs, *(design for design, _ in (*recorded, *scope.requests))}
    for rule in config.gate:
        if not any(_names(rule.design, design) for design in known):
            raise unknown("design of a [[gate]] rule", rule.design, known)
        if rule.target is not None:
            config.find_target(rule.target)
    for key, request in scope.requests.items():
        rule = scope.rule(key)
        if (rule.min_mhz or rule.min_throughput_mbps) and not request.backend.has_clock:
            raise InputError(
                f"{request} has no clock to hold to a budget: give its [[gate]] rule a target"
            )
    return scope
