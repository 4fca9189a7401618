"""The store's SQLite file, and transactions that either happen whole or say why not."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from passdown.errors import PassdownError
from passdown.host.paths import create_private, tilde
from passdown.store.schema import MIGRATIONS

# How long a lock is waited for, by a command and by a hook.
_BUSY_SECONDS = 3.0
_HURRIED_SECONDS = 0.5
# After one wait in vain, waits are short for a while, so that they do not add up.
_AGAIN_SECONDS = 0.02
_STILL_LOCKED_SECONDS = 30
# A file's time of modification moves in steps of at most this many seconds.
_CLOCK_TICK = 0.05


class StoreError(PassdownError):
    """The store cannot be used."""


class DamagedError(StoreError):
    """The store's file is damaged."""


class Database:
    """With no path it lives in memory. Any thread may use it. Unless `archiving`, no text of a session may go in."""

    def __init__(self, path: Path | None, *, archiving: bool = True, hurried: bool = False) -> None:
        self.path, self.archiving, self._hurried = path, archiving, hurried
        self._memory: sqlite3.Connection | None = None
        self._memory_lock = threading.Lock()
        self._locked_until = 0.0
        # The last failure since a write went well, for a command to mention even if it went on without the store.
        self.trouble = ""

    def stamp(self) -> tuple[int, ...]:
        """A value that changes whenever any process writes to the store."""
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
        try:
            with self.transaction() as connection:
                return connection.execute(query, values).fetchall()
        except StoreError:
            # A hook has no second chance, so it reads past a lock that it has waited for in vain.
            if self.path and self._hurried and time.monotonic() < self._locked_until:
                unlocked = f"{self.path.absolute().as_uri()}?immutable=1"
                with suppress(sqlite3.Error), closing(sqlite3.connect(unlocked, uri=True)) as connection:
                    return connection.execute(query, values).fetchall()
            raise

    def write(self, statement: str, *values: object) -> None:
        with self.transaction(write=True) as connection:
            connection.execute(statement, values)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Reading takes no write lock, and changes no file."""
        with self._connection(write) as (connection, on_disk):
            with connection:
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                self._migrate(connection, on_disk, lasting=write or not on_disk)
                yield connection
                if on_disk and not write:
                    connection.rollback()  # A commit would fail if the reader has passed over a damaged row.
            if write and on_disk:
                self._locked_until, self.trouble = 0, ""
                self._unfinished().unlink(missing_ok=True)

    def rewrite(self) -> None:
        """Rebuild the file. Deleted rows are overwritten, but copies stay behind wherever SQLite has moved a row."""
        with self._connection(write=True) as (connection, _):
            connection.execute("VACUUM")

    def remove_journal(self) -> None:
        """A killed writer leaves a journal, with text in it, until the next write. So begin one, and roll it back."""
        if self.path and os.path.exists(f"{self.path}-journal") and os.path.exists(self.path):
            with suppress(sqlite3.Error), closing(sqlite3.connect(self.path, timeout=0)) as connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.execute("PRAGMA user_version = 0")
                connection.rollback()

    @contextmanager
    def _connection(self, write: bool) -> Iterator[tuple[sqlite3.Connection, bool]]:
        """The connection, and whether it is to the file."""
        try:
            if self.path is None:
                with self._memory_lock:
                    self._memory = self._memory or sqlite3.connect(":memory:", check_same_thread=False)
                    yield self._memory, False
                return
            if write and not self.path.exists():
                create_private(self._unfinished())
                create_private(self.path)
            on_disk = self.path.exists()
            file = self.path if on_disk else ":memory:"
            with closing(sqlite3.connect(file, timeout=self._patience())) as connection:
                # One bad byte would otherwise fail the whole query, with the text in the error's message.
                connection.text_factory = lambda raw: raw.decode(errors="replace")
                connection.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
                yield connection, on_disk
        except (sqlite3.Error, OSError) as error:
            explained = self._explained(error)
            self.trouble = str(explained)
            raise explained from None
        except StoreError as error:
            self.trouble = str(error)
            raise

    def _patience(self) -> float:
        if time.monotonic() < self._locked_until:
            return _AGAIN_SECONDS
        return _HURRIED_SECONDS if self._hurried else _BUSY_SECONDS

    def _unfinished(self) -> Path:
        """A marker file that lies beside a new store until its first commit. An empty store without one was emptied."""
        return Path(f"{self.path}-new")

    def _migrate(self, connection: sqlite3.Connection, on_disk: bool, lasting: bool) -> None:
        """Add the tables that an older file lacks. Unless `lasting`, they are temporary and the file is unchanged."""
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise StoreError(f"{self._name} was written by a newer passdown and is untouched", "Upgrade passdown")
        if on_disk and version <= 0 and not self._unfinished().exists():
            raise StoreError(f"{self._name} has been emptied", "Restore it from a backup, or delete it to start afresh")
        for statement in chain(*MIGRATIONS[version:]):
            connection.execute(statement if lasting else statement.replace("CREATE", "CREATE TEMP", 1))
        if lasting and version < len(MIGRATIONS):
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")

    @property
    def _name(self) -> str:
        return tilde(str(self.path))

    def _explained(self, error: Exception) -> StoreError:
        if isinstance(error, OSError):
            return StoreError(f"Cannot use {self._name}: {error.strerror}")
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith("no such "):
            return DamagedError(
                f"{self._name} is damaged and is untouched", "Restore it from a backup, or move it away"
            )
        if code == sqlite3.SQLITE_BUSY:
            if time.monotonic() >= self._locked_until:
                self._locked_until = time.monotonic() + _STILL_LOCKED_SECONDS
            return StoreError(f"{self._name} is locked by another process", "Try again when that has finished")
        return StoreError(f"Cannot use {self._name}: {error}. Nothing stored was changed")
