"""What has been forgotten, and erasing it from every table."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from passdown.handoff.model import Handoff
from passdown.store.facts import without_quotations
from passdown.store.schema import SESSION_TABLES
from passdown.transcript.events import END


@dataclass(frozen=True, slots=True)
class Forgotten:
    """The ids of handoffs and sessions that are never to be stored again.

    A `quoting` session holds a forgotten handoff, or began with a brief from such a session. Its other handoffs are
    kept, but no line, note or brief drawn from it.
    """

    handoffs: frozenset[str] = frozenset()
    sessions: frozenset[str] = frozenset()
    quoting: frozenset[str] = frozenset()

    @classmethod
    def read(cls, connection: sqlite3.Connection) -> "Forgotten":
        rows = connection.execute("SELECT kind, id FROM forgotten").fetchall()
        return cls(*(frozenset(id for kind, id in rows if kind == k) for k in ("handoff", "session", "quoting")))

    def covers(self, handoff: Handoff) -> bool:
        return handoff.id in self.handoffs or handoff.source in self.handoffs or handoff.session_id in self.sessions

    def allows(self, session_id: str, handoffs: Iterable[Handoff] = ()) -> bool:
        """Whether text drawn from that session, which holds these handoffs, may be stored."""
        return not (session_id in self.sessions or session_id in self.quoting or any(map(self.covers, handoffs)))


def erase(
    connection: sqlite3.Connection,
    handoffs: Collection[str],
    sessions: Collection[str],
    holders: Mapping[str, int],
    projects: Collection[str],
) -> set[str]:
    """See `Archive.forget`. A brief passes words on, so the heirs of a session lose theirs, and so do their heirs."""
    affected = {**holders, **dict.fromkeys(sessions, -1)}
    origins = connection.execute("SELECT session_id, origin FROM inherited").fetchall()
    sources, heirs = set(affected), set[str]()
    while found := {heir for heir, origin in origins if origin in sources} - heirs:
        sources, heirs = sources | found, heirs | found
    for kind, ids in (("handoff", handoffs), ("session", sessions), ("quoting", holders)):
        connection.executemany("INSERT OR IGNORE INTO forgotten VALUES (?, ?)", [(kind, id) for id in ids])
    connection.executemany("DELETE FROM handoffs WHERE id = ?", [(id,) for id in handoffs])
    connection.executemany("DELETE FROM inherited WHERE session_id = ?", [(id,) for id in heirs])
    for table in SESSION_TABLES:
        connection.executemany(f"DELETE FROM {table} WHERE session_id = ?", [(id,) for id in sessions])
    for scope, owners in (("session", sessions), ("project", projects)):
        connection.executemany("DELETE FROM pins WHERE scope = ? AND owner = ?", [(scope, owner) for owner in owners])
    for session_id, offset in holders.items():
        drop_early(connection, session_id, offset, END)
    _erase_quotations(connection, affected | dict.fromkeys(heirs, -1))
    return sources


def drop_early(connection: sqlite3.Connection, session_id: str, after: int, until: int) -> None:
    """Delete the session's early handoffs between these offsets."""
    query = "SELECT id FROM early WHERE session_id = ? AND offset > ? AND offset <= ?"
    if ids := connection.execute(query, (session_id, after, until)).fetchall():
        for table in ("handoffs", "early"):
            connection.executemany(f"DELETE FROM {table} WHERE id = ?", ids)


def _erase_quotations(connection: sqlite3.Connection, since: Mapping[str, int]) -> None:
    """Erase every line, note and brief that passdown drew from each session after that offset."""
    for table in ("supplied", "given"):
        connection.executemany(f"DELETE FROM {table} WHERE session_id = ? AND offset > ?", since.items())
    for table in ("choices", "carried"):
        connection.executemany(f"DELETE FROM {table} WHERE session_id = ?", [(id,) for id in since])
    for row, session_id, facts in connection.execute("SELECT rowid, session_id, facts FROM handoffs").fetchall():
        if session_id in since:
            left = without_quotations(facts, since[session_id])
            connection.execute("UPDATE handoffs SET facts = ? WHERE rowid = ?", (left, row))
