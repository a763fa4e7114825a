"""The results that a command or the site reads: a database's, those that ship, or both."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from cipherbench.db.figures.summary import Summary, summary_of
from cipherbench.db.records import Kind, Result, Security
from cipherbench.db.storage.listing import ResultListing
from cipherbench.db.storage.selection import Staleness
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
                self._listing = ResultListing(self._given_summaries + self._stored)
            elif more := found[len(known) :]:
                self._stored += more
                self._listing = ResultListing(more, self._listing)
            self._revision = revision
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
