"""The store's SQLite file: its schema, and transactions that either happen whole or say why not."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from orjson import JSONDecodeError

from passdown.errors import PassdownError
from passdown.host.paths import create_private, tilde

# One entry takes the schema from the version of its index to the next. Released entries never change.
# They only add tables, so a reader can stand empty ones in for those that an older file lacks.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE handoffs (
            id TEXT NOT NULL, path BLOB NOT NULL, session_id TEXT NOT NULL, facts TEXT NOT NULL, text TEXT NOT NULL,
            PRIMARY KEY (id, path))""",
        "CREATE TABLE forgotten (kind TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (kind, id))",
        """CREATE TABLE pins (
            id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, scope TEXT NOT NULL, owner TEXT NOT NULL,
            created REAL NOT NULL, UNIQUE (scope, owner, text))""",
        "CREATE TABLE choices (session_id TEXT PRIMARY KEY, epoch TEXT NOT NULL, choices TEXT NOT NULL)",
        """CREATE TABLE supplied (
            session_id TEXT NOT NULL, offset INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (session_id, offset))""",
        "CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
)
_BUSY_SECONDS = 5
_CLOCK_TICK = 0.05


class StoreError(PassdownError):
    pass


class Database:
    """With no path it lives in memory. Any thread may use it."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._memory: sqlite3.Connection | None = None
        self._memory_lock = threading.Lock()

    def stamp(self) -> tuple[int, ...]:
        """Changes when any process writes."""
        if self.path is None:
            return (self._memory.total_changes,) if self._memory else ()
        try:
            status = self.path.stat()
        except OSError:
            return ()
        if abs(time.time() - status.st_mtime) < _CLOCK_TICK:
            return (time.monotonic_ns(),)  # Another write within this tick would leave the file's time as it is.
        return status.st_mtime_ns, status.st_size, status.st_ino

    def read(self, query: str, *values: object) -> list[Any]:
        with self.transaction() as connection:
            return connection.execute(query, values).fetchall()

    def write(self, statement: str, *values: object) -> None:
        with self.transaction(write=True) as connection:
            connection.execute(statement, values)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with self._connection(write) as connection, connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                self._migrate(connection, lasting=write or self.path is None)
                yield connection
        except (sqlite3.Error, OSError, JSONDecodeError) as error:
            raise self._explained(error) from None

    @contextmanager
    def _connection(self, write: bool) -> Iterator[sqlite3.Connection]:
        if self.path is None:
            with self._memory_lock:
                self._memory = self._memory or sqlite3.connect(":memory:", check_same_thread=False)
                yield self._memory
            return
        if write:
            create_private(self.path)
        # Reading creates nothing.
        with closing(sqlite3.connect(self.path if self.path.exists() else ":memory:", _BUSY_SECONDS)) as connection:
            connection.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
            yield connection

    def _migrate(self, connection: sqlite3.Connection, lasting: bool) -> None:
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            newer = f"{tilde(str(self.path))} was written by a newer passdown and is untouched"
            raise StoreError(newer, "Upgrade passdown")
        for statement in chain(*MIGRATIONS[version:]):
            connection.execute(statement if lasting else statement.replace("CREATE", "CREATE TEMP", 1))
        if lasting and version < len(MIGRATIONS):
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    def _explained(self, error: Exception) -> StoreError:
        where = tilde(str(self.path))
        if isinstance(error, OSError):
            return StoreError(f"Cannot use {where}: {error.strerror}")
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if isinstance(error, JSONDecodeError) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return StoreError(f"{where} is damaged and is untouched", "Restore it from a backup, or move it away")
        return StoreError(f"Cannot use {where}: {error}. Nothing stored was changed")
