"""What the person and the hooks have stored: pins, choices in the composer, supplied focuses, preferences."""

import time
from collections.abc import Callable

import orjson

from passdown.errors import PassdownError
from passdown.focus.model import Choices, Pin, Scope
from passdown.store.database import Database
from passdown.text.display import harmless


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    def pins(self) -> list[Pin]:
        return [
            Pin(*row) for row in self._database.read("SELECT id, text, scope, owner, created FROM pins ORDER BY id")
        ]

    def pins_for(self, session_id: str, project: str) -> list[Pin]:
        owners = {"session": session_id, "project": project, "global": ""}
        return [pin for pin in self.pins() if owners.get(pin.scope) == pin.owner]

    def add_pin(self, text: str, scope: Scope, owner: str = "") -> Pin:
        """Pinning the same text again gives the pin that is already there."""
        key = (harmless(text).strip(), scope, "" if scope == "global" else harmless(owner))
        if not key[0]:
            raise PassdownError("A pin needs some text")
        with self._database.transaction(write=True) as connection:
            query = "SELECT id, text, scope, owner, created FROM pins WHERE text = ? AND scope = ? AND owner = ?"
            if not connection.execute(query, key).fetchone():
                connection.execute("INSERT INTO pins VALUES (NULL, ?, ?, ?, ?)", (*key, time.time()))
            return Pin(*connection.execute(query, key).fetchone())

    def remove_pin(self, pin_id: int) -> None:
        self._database.write("DELETE FROM pins WHERE id = ?", pin_id)

    def choices(self, session_id: str, epoch: str) -> Choices:
        """Those made since the session's last compaction."""
        return _choices(self._database.read(_CHOICES, session_id, epoch))

    def choose(self, session_id: str, epoch: str, change: Callable[[Choices], Choices]) -> None:
        """Change them in one transaction, so that two navigators keep each other's."""
        with self._database.transaction(write=True) as connection:
            new = change(_choices(connection.execute(_CHOICES, (session_id, epoch)).fetchall()))
            edit = {"edited": new.edited, "from": new.edited_from, "line": new.edited_at}
            stored = {"ticks": dict(new.ticks), "heading": new.heading, **edit}
            row = (session_id, epoch, orjson.dumps(stored).decode())
            connection.execute("INSERT OR REPLACE INTO choices VALUES (?, ?, ?)", row)

    def supply(self, session_id: str, offset: int, text: str) -> None:
        """Note what a hook gave a compaction when the transcript was `offset` bytes long. Nothing is worth noting too:
        it supersedes what was given to an attempt that failed."""
        self._database.write("INSERT OR REPLACE INTO supplied VALUES (?, ?, ?)", session_id, offset, text)

    def supplied(self) -> dict[str, list[tuple[int, str]]]:
        """By session, in order of offset."""
        sessions: dict[str, list[tuple[int, str]]] = {}
        for session_id, offset, text in self._database.read("SELECT * FROM supplied ORDER BY session_id, offset"):
            sessions.setdefault(session_id, []).append((offset, text))
        return sessions

    def sessions(self) -> set[str]:
        """The ids of those that have something stored here."""
        query = """SELECT session_id FROM choices UNION SELECT session_id FROM supplied
            UNION SELECT owner FROM pins WHERE scope = 'session' """
        return {identity for (identity,) in self._database.read(query)}

    def preference(self, name: str) -> str | None:
        return dict(self._database.read("SELECT * FROM preferences")).get(name)

    def prefer(self, name: str, value: str) -> None:
        self._database.write("INSERT OR REPLACE INTO preferences VALUES (?, ?)", name, value)


_CHOICES = "SELECT choices FROM choices WHERE session_id = ? AND epoch = ?"


def _choices(rows: list[tuple[str]]) -> Choices:
    if not rows:
        return Choices()
    stored = orjson.loads(rows[0][0])
    return Choices(stored["ticks"], stored["heading"], stored["edited"], stored["from"], stored.get("line", 0))
