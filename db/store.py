"""The SQLite database of results. Results are only ever added, each in one transaction."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import ValidationError

from cipherbench.db.errors import StoreError
from cipherbench.db.records import Result
from cipherbench.db.schema import MIGRATIONS, migrate, version_of

_BUSY_SECONDS = 30


def fingerprint(result: Result) -> str:
    """Equal for two results that differ only in when, and at which commit, they were made."""
    content = result.model_dump(
        mode="json",
        exclude={"created": True, "logs": True, "provenance": {"commit", "modified", "version"}},
        exclude_defaults=True,
    )
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:32]


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path

    def prepare(self) -> None:
        """Creates or migrates the database, so that a fault shows before any work is done."""
        with self._connect("rwc") as connection:
            migrate(connection, self.path)

    def add(self, *results: Result) -> int:
        """Stores all or none. Returns how many were new."""
        with self._connect("rwc") as connection:
            migrate(connection, self.path)
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                return sum(_insert(connection, r) for r in sorted(results, key=lambda r: r.created))

    def current(self) -> list[Result]:
        """The latest result for each design, target, effort and logic, oldest first."""
        return self._select(
            "WHERE id IN (SELECT id FROM (SELECT id, row_number() OVER (PARTITION BY design, "
            "target, effort, logic ORDER BY created DESC, id DESC) AS age FROM results) "
            "WHERE age = 1)"
        )

    def history(self) -> list[Result]:
        """Every result, oldest first."""
        return self._select("")

    def _select(self, condition: str) -> list[Result]:
        if not self.path.exists():
            return []
        with self._connect("ro") as connection:
            version = version_of(connection, self.path, len(MIGRATIONS))
            if version == 0:
                return []
            if version < len(MIGRATIONS):
                self.prepare()
            rows = connection.execute(
                f"SELECT id, record FROM results {condition} ORDER BY created, id"
            )
            return [self._parse(*row) for row in rows]

    def _parse(self, number: int, record: str) -> Result:
        try:
            return Result.model_validate_json(record)
        except ValidationError as error:
            fault = error.errors()[0]["msg"]
            raise StoreError(f"{self.path}: result {number} is damaged: {fault}") from None

    @contextmanager
    def _connect(self, mode: str) -> Iterator[sqlite3.Connection]:
        address = f"{self.path.absolute().as_uri()}?mode={mode}"
        try:
            with closing(
                sqlite3.connect(address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)
            ) as connection:
                yield connection
        except sqlite3.Error as error:
            raise StoreError(f"{self.path}: {error}") from None


def _insert(connection: sqlite3.Connection, result: Result) -> bool:
    """A result is not new if it repeats the one before it, which may be itself."""
    previous = connection.execute(
        "SELECT fingerprint FROM results WHERE design = ? AND target = ? AND created <= ? "
        "ORDER BY created DESC, id DESC LIMIT 1",
        (result.design, result.target, result.created),
    ).fetchone()
    if previous == (fingerprint(result),):
        return False
    connection.execute(
        "INSERT INTO results (design, target, effort, logic, status, created, commit_id, "
        "fingerprint, area, fmax_mhz, record) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            result.design,
            result.target,
            result.provenance.effort,
            result.provenance.logic_digest,
            result.status,
            result.created,
            result.provenance.commit,
            fingerprint(result),
            result.area.value if result.area else None,
            result.fmax_mhz,
            result.model_dump_json(),
        ),
    )
    return True
