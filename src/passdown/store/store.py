"""What the person and the hooks have stored: pins, choices, what was left out, briefs, what hooks gave, preferences."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from passdown.errors import PassdownError
from passdown.focus.model import Choices, Pin, Scope
from passdown.handoff.model import Handoff
from passdown.host.paths import tilde
from passdown.store import choices
from passdown.store.database import DamagedError, Database
from passdown.store.forgetting import Forgotten
from passdown.store.pins import PINS, all_pins, pins_that_apply
from passdown.store.schema import SESSION_TABLES
from passdown.text.display import harmless

_CARRY_SECONDS = 3600
_CHOICES = "SELECT choices FROM choices WHERE session_id = ? AND epoch = ?"

# From a session's id: its project and, if asked for, its handoffs. Empty where there is no transcript.
Lookup = Callable[[str, bool], tuple[str, Sequence[Handoff]]]


class Origin(NamedTuple):
    """The session that another goes on from. `stored` is what was taken over: see `restore.inheritance`."""

    session_id: str
    path: str
    stored: str


class Store:
    """It keeps no text of a session that is forgotten or that the config forbids, so no caller has to check."""

    def __init__(self, database: Database, lookup: Lookup = lambda *_: ("", ())) -> None:
        self._database, self._lookup = database, lookup
        # Choices whose edited line may not be stored. It lasts as long as this process.
        self._unstored: dict[tuple[str, str], Choices] = {}

    def pins(self) -> list[Pin]:
        return [Pin(*row) for row in all_pins(self._database)]

    def pins_for(self, session_id: str, project: str) -> list[Pin]:
        return [Pin(*row) for row in pins_that_apply(self._database, session_id, project)]

    def add_pin(self, text: str, scope: Scope, owner: str = "") -> Pin:
        """Pinning the same text again gives the pin that is already there."""
        return self._put_pin(None, text, scope, owner, time.time())

    def put_pin(self, pin: Pin) -> Pin:
        """Store a changed or removed pin under its number. If another pin is just the same, that one stays instead."""
        return self._put_pin(*pin)

    def _put_pin(self, number: int | None, text: str, scope: Scope, owner: str, created: float) -> Pin:
        key = (harmless(text).strip(), scope, "" if scope == "global" else harmless(owner))
        if not key[0]:
            raise PassdownError("A pin needs some text")
        with self._writing(owner if scope == "session" else "") as (connection, _):
            query = f"{PINS} WHERE text = ? AND scope = ? AND owner = ?"
            connection.execute("DELETE FROM pins WHERE id = ?", (number,))
            if not connection.execute(query, key).fetchone():
                connection.execute("INSERT INTO pins VALUES (?, ?, ?, ?, ?)", (number, *key, created))
            return Pin(*connection.execute(query, key).fetchone())

    def remove_pin(self, pin_id: int) -> None:
        self._database.write("DELETE FROM pins WHERE id = ?", pin_id)

    def choices(self, session_id: str, epoch: str) -> Choices:
        """Those made since the session's last compaction."""
        if (found := self._choices(self._database.read(_CHOICES, session_id, epoch), session_id, epoch)) is None:
            where = tilde(str(self._database.path))
            raise DamagedError(f"This session's ticks in {where} are damaged", "Tick or reset in the composer")
        return found

    def choose(self, session_id: str, epoch: str, change: Callable[[Choices], Choices]) -> None:
        """Change them in one transaction, so that two navigators keep each other's."""
        with self._writing(session_id) as (connection, with_text):
            rows = connection.execute(_CHOICES, (session_id, epoch)).fetchall()
            new = change(self._choices(rows, session_id, epoch) or Choices())
            row = (session_id, epoch, choices.encode(new, with_text=with_text))
            connection.execute("INSERT OR REPLACE INTO choices VALUES (?, ?, ?)", row)
        if not with_text:
            self._unstored[session_id, epoch] = new

    def leave_out(self, session_id: str, key: str) -> None:
        """The key is a hash of a message, a sentence or another item of a note, and holds no text."""
        with self._writing(session_id) as (connection, _):
            connection.execute("INSERT OR IGNORE INTO dropped_rules VALUES (?, ?)", (session_id, key))

    def bring_back(self, session_id: str, key: str) -> None:
        self._database.write("DELETE FROM dropped_rules WHERE session_id = ? AND key = ?", session_id, key)

    def left_out(self, session_id: str) -> frozenset[str]:
        rows = self._database.read("SELECT CAST(key AS TEXT) FROM dropped_rules WHERE session_id = ?", session_id)
        return frozenset(key for (key,) in rows)

    def supply(self, session_id: str, offset: int, text: str) -> None:
        """Note the focus that a hook gave a compaction when the transcript was `offset` bytes long.

        An empty text is noted too, since it replaces what was given to an attempt that failed.
        """
        self._note("supplied", session_id, offset, text)

    def supplied(self) -> dict[str, list[tuple[int, str]]]:
        """By session, in order of offset."""
        return self._noted("supplied")

    def give(self, session_id: str, offset: int, text: str) -> None:
        """Like `supply`, for the restore note that went back to the agent."""
        self._note("given", session_id, offset, text)

    def given(self) -> dict[str, list[tuple[int, str]]]:
        return self._noted("given")

    def carry(self, session_id: str, path: str) -> None:
        """Note that the session's next `/clear` is to get its brief. The brief itself is made only then."""
        with self._writing(session_id) as (connection, _):
            row = (session_id, os.fsencode(path), time.time())
            connection.execute("INSERT OR REPLACE INTO carried VALUES (?, ?, '', '', ?)", row)

    def carried(self, session_id: str) -> str | None:
        """None unless its brief was carried within the hour. The release before stored the text, which is given."""
        query = "SELECT CAST(text AS TEXT) FROM carried WHERE session_id = ? AND created > ?"
        return next((text for (text,) in self._database.read(query, session_id, time.time() - _CARRY_SECONDS)), None)

    def inherit(self, session_id: str, origin: Origin, without_text: str) -> None:
        """Note what the session goes on from, which uses up the carry. If no text may be kept, `without_text` is."""
        may_quote = not self._database.archiving or self.may_keep_text(origin.session_id)
        with self._writing(session_id) as (connection, with_text):
            connection.execute("DELETE FROM carried WHERE session_id = ?", (origin.session_id,))
            stored = _storable(origin.stored) if with_text and may_quote else without_text
            row = (session_id, origin.session_id, os.fsencode(origin.path), stored)
            connection.execute("INSERT OR REPLACE INTO inherited VALUES (?, ?, ?, '', ?)", row)
            if not may_quote:
                connection.execute("INSERT OR IGNORE INTO forgotten VALUES ('quoting', ?)", (session_id,))

    def origin(self, session_id: str) -> Origin | None:
        query = "SELECT origin, CAST(path AS BLOB), CAST(items AS TEXT) FROM inherited WHERE session_id = ?"
        rows = self._database.read(query, session_id)
        return next((Origin(origin, os.fsdecode(path), stored) for origin, path, stored in rows), None)

    def origins(self) -> dict[str, str]:
        """For each session that began with a brief, the session that the brief came from."""
        return dict(self._database.read("SELECT session_id, origin FROM inherited"))

    def sessions(self) -> set[str]:
        """The ids of those that have something stored here."""
        others = ["SELECT owner FROM pins WHERE scope = 'session'", "SELECT origin FROM inherited"]
        query = " UNION ".join([*(f"SELECT session_id FROM {table}" for table in SESSION_TABLES), *others])
        return {identity for (identity,) in self._database.read(query) if isinstance(identity, str)}

    def projects(self) -> list[tuple[str, str]]:
        """The ids of sessions, each with a project that it was in when something was stored for it."""
        return self._database.read("SELECT CAST(session_id AS TEXT), CAST(project AS TEXT) FROM projects")

    def preference(self, name: str) -> str | None:
        return dict(self._database.read("SELECT name, CAST(value AS TEXT) FROM preferences")).get(name)

    def prefer(self, name: str, value: str) -> None:
        self._database.write("INSERT OR REPLACE INTO preferences VALUES (?, ?)", name, value)

    def may_keep_text(self, session_id: str) -> bool:
        """Whether text drawn from that session may be stored, here or in the index."""
        forgotten = self.forgotten()
        if not (self._database.archiving and forgotten.allows(session_id)):
            return False
        # A fork made since can hold a forgotten handoff too.
        return not forgotten.handoffs or forgotten.allows(session_id, self._lookup(session_id, True)[1])

    def forgotten(self) -> Forgotten:
        with self._database.transaction() as connection:
            return Forgotten.read(connection)

    @contextmanager
    def _writing(self, session_id: str, *, note_project: bool = True) -> Iterator[tuple[sqlite3.Connection, bool]]:
        """A transaction that notes the session's project, and says whether the session's text may be stored."""
        project = self._lookup(session_id, False)[0] if session_id and note_project else ""
        with_text = bool(session_id) and self.may_keep_text(session_id)
        with self._database.transaction(write=True) as connection:
            connection.execute("DELETE FROM carried WHERE created <= ?", (time.time() - _CARRY_SECONDS,))
            if project:
                connection.execute("INSERT OR IGNORE INTO projects VALUES (?, ?)", (session_id, project))
            # Again, since another process may have forgotten it a moment ago.
            yield connection, with_text and Forgotten.read(connection).allows(session_id)

    def _choices(self, rows: list[tuple[str]], session_id: str, epoch: str) -> Choices | None:
        found = choices.decode(rows[0][0]) if rows else Choices()
        if found and rows and (own := self._unstored.get((session_id, epoch))):
            return replace(found, edited=own.edited, edited_from=own.edited_from, edited_at=own.edited_at)
        return found

    def _note(self, table: str, session_id: str, offset: int, text: str) -> None:
        if session_id not in self.forgotten().sessions:
            # Looking it up is slow for a hook. If the session has moved, archiving its handoff notes where to.
            known = self._database.read("SELECT 1 FROM projects WHERE session_id = ?", session_id)
            with self._writing(session_id, note_project=not known) as (connection, with_text):
                row = (session_id, offset, _storable(text) if with_text else "")
                connection.execute(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", row)

    def _noted(self, table: str) -> dict[str, list[tuple[int, str]]]:
        sessions: dict[str, list[tuple[int, str]]] = {}
        for session_id, offset, text in self._database.read(f"SELECT * FROM {table} ORDER BY session_id, offset"):
            if isinstance(offset, int) and isinstance(text, str):
                sessions.setdefault(session_id, []).append((offset, text))
        return sessions


def _storable(text: str) -> str:
    """SQLite takes no lone surrogate."""
    return text.encode(errors="replace").decode()
