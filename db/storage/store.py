"""The SQLite database of results. A result never changes, and only a purge deletes one."""

import errno
import hashlib
import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from cipherbench.db.errors import StoreError
from cipherbench.db.figures.summary import VERSION, Summary, read_summary, summary_of, summary_text
from cipherbench.db.records import Custody, Result
from cipherbench.db.storage.notes import Home, ImportSource, Notes, Withdrawal
from cipherbench.db.storage.schema import IMPORTED_BEFORE_VERSION_3, MIGRATIONS, migrate, version_of

_BUSY_SECONDS = 30
_WITH_NOTES = 3
"""The first version with imports, homes and withdrawals."""
_CUSTODY_BEFORE = f"""CREATE TEMP VIEW custody AS SELECT id, 0 AS removed,
    EXISTS ({IMPORTED_BEFORE_VERSION_3} AND id = own.id) AS from_bundle FROM results AS own"""
_WITH_CUSTODY = "results JOIN custody USING (id)"
_WHOLE = f"SELECT id, record, from_bundle, removed FROM {_WITH_CUSTODY}"
_RECENT_RESULTS = 16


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
        """Creates or migrates the database, and renews the summaries of another version."""
        with self._connect("rwc") as connection:
            migrate(connection, self.path)
            outdated = "SELECT id FROM summaries WHERE summary IS NULL OR NOT instr(summary, ?)"
            renewed = [
                (number, summary_text(self._result(connection, number)))
                for (number,) in connection.execute(outdated, (VERSION,)).fetchall()
            ]
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.executemany("REPLACE INTO summaries VALUES (?, ?)", renewed)

    def add(
        self, *results: Result, homes: Iterable[Home] = (), source: ImportSource | None = None
    ) -> int:
        """Stores all or none. Returns how many were new. `source` is where imports came from."""
        with self._writing() as connection:
            for home in homes:
                same = "SELECT 1 FROM homes WHERE (kind, name, path, core) IS (?, ?, ?, ?)"
                if not connection.execute(same, home).fetchone():
                    connection.execute("REPLACE INTO homes VALUES (?, ?, ?, ?)", home)
            ordered = sorted(results, key=lambda result: result.created)
            return sum(_insert(connection, result, source) for result in ordered)

    def remove(self, numbers: Collection[int], purge: bool, designs: Iterable[str] = ()) -> int:
        """Returns how many results it changed. A purge also forgets all else of the designs."""
        with self._writing() as connection:
            rows = [(number,) for number in numbers]
            changed = connection.executemany("INSERT OR IGNORE INTO removed VALUES (?)", rows)
            connection.execute("UPDATE revision SET removals = removals + 1")
            if not purge:
                texts = [
                    (number, summary_text(self._result(connection, number))) for number in numbers
                ]
                connection.executemany("REPLACE INTO summaries VALUES (?, ?)", texts)
                return max(changed.rowcount, 0)
            for table in ("summaries", "imports", "results", "removed"):
                connection.executemany(f"DELETE FROM {table} WHERE id = ?", rows)
            names = [(design,) for design in designs]
            connection.executemany("DELETE FROM withdrawals WHERE design = ?", names)
            connection.executemany("DELETE FROM homes WHERE kind = 'design' AND name = ?", names)
            return len(rows)

    def withdraw(self, withdrawal: Withdrawal) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._writing() as connection:
            connection.execute("REPLACE INTO withdrawals VALUES (?, ?, ?, ?, ?)", withdrawal)

    def reinstate(self, logic: str, design: str, with_model: bool) -> None:
        """Ends the withdrawals that rest on no more than this pass does."""
        ended = "FROM withdrawals WHERE logic = ? AND design = ? AND with_model <= ?"
        if self._noted(f"SELECT 1 {ended}", logic, design, with_model):
            with self._writing() as connection:
                connection.execute(f"DELETE {ended}", (logic, design, with_model))

    def notes(self) -> Notes:
        homes = (Home(*row) for row in self._noted("SELECT * FROM homes"))
        failed = self._noted("SELECT * FROM withdrawals ORDER BY under_any_name DESC")
        return Notes({home[:2]: home for home in homes}, [Withdrawal(*row) for row in failed])

    def imports(self) -> dict[int, ImportSource]:
        """By the result's number."""
        with self._reading() as (connection, version):
            query = "SELECT id, path, sha256 FROM imports"
            if version < _WITH_NOTES:
                query = f"SELECT id, '', '' FROM ({IMPORTED_BEFORE_VERSION_3})"
            rows = connection.execute(query).fetchall() if version else []
        return {number: ImportSource(*source) for number, *source in rows}

    def revision(self) -> int:
        """It changes whenever stored results are removed."""
        return sum(row[0] for row in self._noted("SELECT removals FROM revision"))

    def history(self) -> list[Result]:
        """Every result, oldest first."""
        with self._reading() as (connection, version):
            rows = (
                connection.execute(f"{_WHOLE} ORDER BY created, id").fetchall() if version else []
            )
        return [self._parse(*row) for row in rows]

    def recently_routed(self, design: str, target: str) -> list[Result]:
        """Results that were routed in this workspace, newest first."""
        rows = self._noted(
            f"{_WHOLE} WHERE design = ? AND target = ? AND fmax_mhz AND NOT from_bundle "
            f"ORDER BY created DESC LIMIT {_RECENT_RESULTS}",
            *(design, target),
        )
        return [self._parse(*row) for row in rows]

    def results(self, numbers: Iterable[int]) -> list[Result]:
        with self._reading() as (connection, _):
            return [self._result(connection, number) for number in numbers]

    def summaries(self, first: int = 0) -> list[Summary]:
        """Of the results from that number on, in the order in which they were stored."""
        with self._reading() as (connection, version):
            if not version:
                return []
            kept = "summary FROM summaries" if version > 1 else "NULL FROM results"
            rows = connection.execute(f"SELECT id, {kept} WHERE id >= ? ORDER BY id", (first,))
            # Fetched at once, since a reader keeps a run from storing.
            return [
                read_summary(text, str(number))
                or summary_of(self._result(connection, number), str(number))
                for number, text in rows.fetchall()
            ]

    def _noted(self, query: str, *values: object) -> list[Any]:
        """The rows, of which an older database has none."""
        with self._reading() as (connection, version):
            return connection.execute(query, values).fetchall() if version >= _WITH_NOTES else []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._connect("rwc") as connection:
            migrate(connection, self.path)
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection

    @contextmanager
    def _reading(self) -> Iterator[tuple[sqlite3.Connection, int]]:
        """A read-only connection and the schema's version, which is 0 if there is no database."""
        if not self.path.exists():
            with closing(sqlite3.connect(":memory:")) as nothing:
                yield nothing, 0
        else:
            # Only a connection that may write can roll back what a killed run left half done.
            with self._connect("rw") as connection:
                version = version_of(connection, self.path, len(MIGRATIONS))
                if 0 < version < _WITH_NOTES:
                    connection.execute(_CUSTODY_BEFORE)
                connection.execute("PRAGMA query_only = ON")
                yield connection, version

    def _result(self, connection: sqlite3.Connection, number: int) -> Result:
        row = connection.execute(f"{_WHOLE} WHERE id = ?", (number,)).fetchone()
        return self._parse(*row or (number, ""))

    def _parse(self, number: int, record: str, *custody: int) -> Result:
        try:
            result = Result.model_validate_json(record)
            return result.model_copy(update={"custody": Custody(*map(bool, custody))})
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
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.path)) from None
            raise StoreError(f"{self.path}: {error}") from None


def _repeats(connection: sqlite3.Connection, result: Result, mark: str) -> bool:
    """It is stored already, or equals the result before it. A measurement repeats no import.

    Nor may a measurement equal the result after it, as two runs may store in either order.
    """
    is_measured = not result.custody.from_bundle
    counted = "NOT removed" + " AND NOT from_bundle" * is_measured
    stored = connection.execute(
        f"SELECT 1 FROM {_WITH_CUSTODY} WHERE fingerprint = ? AND created = ? AND {counted}",
        (mark, result.created),
    )

    def equals_neighbour(side: str, order: str) -> bool:
        neighbour = connection.execute(
            f"SELECT fingerprint FROM {_WITH_CUSTODY} WHERE design = ? AND target = ? "
            f"AND created {side} ? AND {counted} ORDER BY created {order}, id {order} LIMIT 1",
            (result.design, result.target, result.created),
        )
        return bool(neighbour.fetchone() == (mark,))

    return (
        bool(stored.fetchone())
        or equals_neighbour("<=", "DESC")
        or (is_measured and equals_neighbour(">", "ASC"))
    )


def _insert(connection: sqlite3.Connection, result: Result, source: ImportSource | None) -> bool:
    if _repeats(connection, result, mark := fingerprint(result)):
        return False
    added = connection.execute(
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
            mark,
            result.area.value if result.area else None,
            result.fmax_mhz,
            result.model_dump_json(),
        ),
    )
    connection.execute(
        "INSERT INTO summaries VALUES (?, ?)", (added.lastrowid, summary_text(result))
    )
    if source or result.custody.from_bundle:
        row = added.lastrowid, result.custody.from_bundle, *(source or ImportSource(""))
        connection.execute("INSERT INTO imports VALUES (?, ?, ?, ?)", row)
    return True
