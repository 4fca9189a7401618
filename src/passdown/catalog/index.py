"""The cache: each transcript's outline, and checkpoints of folded sessions. No failure of it reaches the caller."""

import os
import pickle
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal

from passdown.errors import PassdownError
from passdown.host.paths import create_private, tilde

Shelf = Literal["outline", "checkpoint", "status"]

_BUSY_SECONDS = 0.2
_SCHEMA = """CREATE TABLE IF NOT EXISTS entries (
    shelf TEXT, path BLOB, checksum INTEGER NOT NULL, value BLOB NOT NULL, PRIMARY KEY (shelf, path))"""


@cache
def _code_version() -> int:
    """Entries are pickled objects, so they are good only for the very code that made them."""
    checksum, sources = 0, []
    for folder, inner, names in os.walk(Path(__file__).parent.parent):
        inner[:] = set(inner) - {"__pycache__"}
        sources += [f"{folder}/{name}" for name in names if name.endswith(".py")]
    for source in sorted(sources):
        with suppress(OSError):
            status = os.stat(source)
            checksum = zlib.crc32(f"{source} {status.st_size} {status.st_mtime_ns}".encode(errors="replace"), checksum)
    return checksum


class Index:
    """With no path it keeps nothing. `trouble` says why its last use failed."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.trouble = ""

    def paths(self) -> list[str]:
        rows = []
        with self._guarded(), self._connection() as connection:
            rows = connection.execute("SELECT DISTINCT path FROM entries").fetchall()
        return [os.fsdecode(path) for (path,) in rows if isinstance(path, bytes)]

    def get(self, shelf: Shelf, paths: Iterable[str]) -> dict[str, Any]:
        found = {}
        with self._guarded(), self._connection() as connection:
            connection.execute("BEGIN")
            for path in paths:
                query = "SELECT checksum, value FROM entries WHERE shelf = ? AND path = ?"
                row = connection.execute(query, (shelf, os.fsencode(path))).fetchone()
                if row and isinstance(row[1], bytes) and row[0] == zlib.crc32(row[1], _code_version()):
                    with suppress(Exception):  # Unpickling can raise anything.
                        found[path] = pickle.loads(row[1])
        return found

    def put(self, shelf: Shelf, values: Mapping[str, object]) -> None:
        if not values or self.path is None:
            return
        pickled = ((os.fsencode(path), pickle.dumps(value, pickle.HIGHEST_PROTOCOL)) for path, value in values.items())
        rows = ((shelf, path, zlib.crc32(value, _code_version()), value) for path, value in pickled)
        with self._guarded(), self._connection(write=True) as connection:
            connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)

    def drop(self, paths: Iterable[str]) -> None:
        if rows := [(os.fsencode(path),) for path in paths]:
            with self._guarded(), self._connection(write=True) as connection:
                connection.executemany(
                    "DELETE FROM entries WHERE shelf IN ('outline', 'checkpoint', 'status') AND path = ?", rows
                )

    def erase(self) -> None:
        """Remove the whole cache. This one does raise, since forgetting relies on it."""
        for suffix in ("", "-journal") if self.path else ():
            try:
                Path(f"{self.path}{suffix}").unlink(missing_ok=True)
            except NotADirectoryError:
                return
            except OSError as error:
                raise PassdownError(f"Cannot remove {tilde(str(self.path))}: {error.strerror}") from None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
            self.trouble = ""
        except (sqlite3.Error, OSError, ValueError) as error:
            self.trouble = str(error.strerror if isinstance(error, OSError) else error)
            passing = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
            if not isinstance(error, OSError) and getattr(error, "sqlite_errorcode", 0) & 0xFF not in passing:
                with suppress(PassdownError):
                    self.erase()

    @contextmanager
    def _connection(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Reading creates nothing, and takes no write lock."""
        if self.path and write:
            create_private(self.path)
        file = self.path if self.path and self.path.exists() and (write or self.path.stat().st_size) else ":memory:"
        with closing(sqlite3.connect(file, timeout=_BUSY_SECONDS)) as connection, connection:
            connection.executescript(f"PRAGMA synchronous = OFF; PRAGMA secure_delete = ON; {_SCHEMA}")
            yield connection
