"""The results that a command or the site reads: a database's, those that ship, or both."""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from operator import attrgetter
from typing import NamedTuple

from cipherbench.db.figures.summary import Summary, summary_of
from cipherbench.db.records import Kind, Result, Security
from cipherbench.db.storage.selection import Staleness, latest, measured_first
from cipherbench.db.storage.store import Store, fingerprint

REFERENCE_PREFIX = "ref-"
_RESULTS_KEPT = 4096

SecurityLookup = Callable[[str, str], Security]
"""From a design's name and its algorithm's."""


def nothing_known(design: str, algorithm: str) -> Security:
    return Security()


def with_security(result: Result, security: SecurityLookup) -> Result:
    return result.model_copy(update={"security": security(result.design, result.facts.algorithm)})


class Candidate(NamedTuple):
    """The result that stands for a design on a target."""

    id: str
    result: Result
    left_out: str | None
    """Why no ranking can use it."""
    stale: bool
    hides_import: bool = False
    """It was measured, and stands in front of an import of its design that is no older."""


class ResultListing:
    """The summaries at one moment, oldest first."""

    def __init__(self, summaries: Iterable[Summary]) -> None:
        self.summaries = sorted(summaries, key=attrgetter("created"))
        self._chosen: dict[str, tuple[Staleness, list[tuple[Summary, str | None]]]] = {}

    @cached_property
    def by_id(self) -> Mapping[str, Summary]:
        return {summary.id: summary for summary in self.summaries}

    @cached_property
    def by_target(self) -> Mapping[str, Sequence[Summary]]:
        groups: dict[str, list[Summary]] = {}
        for summary in self.summaries:
            groups.setdefault(summary.target, []).append(summary)
        return dict(sorted(groups.items()))

    @cached_property
    def designs(self) -> Collection[str]:
        return {summary.design for summary in self.summaries}

    @cached_property
    def routed(self) -> Mapping[str, bool]:
        """Whether it has clocks, for each target that has figures. Imports have the last say."""
        built = {
            target: [summary for summary in group if summary.status == "ok" and not summary.removed]
            for target, group in self.by_target.items()
        }
        return {
            target: any(summary.fmax_mhz for summary in measured_first(group))
            for target, group in built.items()
            if group
        }

    def has_import_behind(self, standing: Summary) -> bool:
        imported = self._newest_imports.get((standing.design, standing.target), "")
        return not standing.not_reproduced and imported >= standing.created

    @cached_property
    def _newest_imports(self) -> Mapping[tuple[str, str], str]:
        kept = (s for s in self.summaries if s.not_reproduced and not s.removed)
        return {(summary.design, summary.target): summary.created for summary in kept}

    def current(
        self, stale: Staleness, target: str | None = None
    ) -> list[tuple[Summary, str | None]]:
        """The result that stands for each design on each target, and why it cannot be ranked."""
        names = (name for name in self.by_target if target in (None, name))
        return [entry for name in names for entry in self._latest(name, stale)]

    def _latest(self, target: str, stale: Staleness) -> list[tuple[Summary, str | None]]:
        # One check always gives the same answers: a change to the files brings a new one.
        chosen = self._chosen.get(target)
        if chosen is None or chosen[0] is not stale:
            chosen = self._chosen[target] = stale, latest(self.by_target[target], stale)
        return chosen[1]


class Archive:
    """Each look at the database reads only what is new, unless results were removed."""

    def __init__(
        self,
        store: Store | None = None,
        given: Iterable[Result] = (),
        security: SecurityLookup = nothing_known,
    ) -> None:
        self._store, self._security = store, cache(security)
        self._given = {
            REFERENCE_PREFIX + fingerprint(result)[:12]: with_security(result, self._security)
            for result in given
        }
        self._given_summaries = [summary_of(result, key) for key, result in self._given.items()]
        self._stored: list[Summary] = []
        self._listing = ResultListing(self._given_summaries)
        self._read: dict[str, Result] = {}
        self._revision = 0
        self._frozen = False
        self._lock = threading.Lock()

    def freeze(self) -> None:
        """Results that are stored from now on are not seen."""
        self.listing()
        self._frozen = True

    def listing(self) -> ResultListing:
        if self._store is None or self._frozen:
            return self._listing
        with self._lock:
            known, revision = self._stored[-1:], self._store.revision()
            found = self._summaries(self._store, int(known[0].id) if known else 0)
            # Results were removed, or another database has taken its place.
            if known and (revision != self._revision or found[:1] != known):
                self._stored, self._read = self._summaries(self._store, 0), {}
            elif len(found) > len(known):
                self._stored += found[len(known) :]
            else:
                return self._listing
            self._revision = revision
            self._listing = ResultListing(self._given_summaries + self._stored)
            return self._listing

    def _summaries(self, store: Store, first: int) -> list[Summary]:
        return [
            s.with_security(self._security(s.design, s.algorithm)) for s in store.summaries(first)
        ]

    def results(self, ids: Sequence[str]) -> list[Result]:
        """Reads the results with those ids, which come from a listing."""
        with self._lock:
            missing = [key for key in ids if key not in self._given and key not in self._read]
            if missing and self._store:
                for key, read in zip(missing, self._store.results(map(int, missing)), strict=True):
                    self._read[key] = with_security(read, self._security)
            found = [self._given.get(key) or self._read[key] for key in ids]
            for key in list(self._read)[:-_RESULTS_KEPT]:
                del self._read[key]
        return found

    def candidates(
        self, stale: Staleness, target: str | None = None, kind: Kind | None = None
    ) -> list[Candidate]:
        listing = self.listing()
        chosen = [c for c in listing.current(stale, target) if kind in (None, c[0].kind)]
        found = zip(chosen, self.results([summary.id for summary, _ in chosen]), strict=True)
        return [
            Candidate(s.id, result, why, bool(stale(s)), listing.has_import_behind(s))
            for (s, why), result in found
        ]
