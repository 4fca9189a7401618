"""Every handoff seen, kept past the life of its transcript; and forgetting them."""

import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

import orjson

from passdown.handoff.model import Handoff
from passdown.store.database import Database
from passdown.text.times import seconds

# Part of the store's format: add to these, and give each addition a default for the rows that lack it.
_FACTS: tuple[str, ...]
_FACTS = ("project", "title", "line", "offset", "timestamp", "version", "model", "trigger", "focus", "hook_focus")
_FACTS += ("pre_tokens", "post_tokens", "subagent", "sections")


@dataclass(frozen=True, slots=True)
class Forgotten:
    """The ids of handoffs and sessions that are never to be stored again."""

    handoffs: frozenset[str] = frozenset()
    sessions: frozenset[str] = frozenset()

    def covers(self, handoff: Handoff) -> bool:
        return handoff.id in self.handoffs or handoff.session_id in self.sessions


class Archive:
    def __init__(self, database: Database) -> None:
        self._database = database

    def handoffs(self, wanted: Callable[[str], bool] = lambda _: True) -> list[Handoff]:
        """Those whose transcript's path is wanted, oldest copy first."""
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT id, path, session_id, facts FROM handoffs ORDER BY rowid").fetchall()
            return [_handoff(row[0], path, *row[2:]) for row in rows if wanted(path := os.fsdecode(row[1]))]

    def text(self, handoff: Handoff) -> str | None:
        rows = self._database.read("SELECT text FROM handoffs WHERE id = ? LIMIT 1", handoff.id)
        return rows[0][0] if rows else None

    def keep(self, handoffs: Iterable[tuple[Handoff, str]]) -> None:
        """Add each with its text, or bring its facts up to date."""
        rows = ((h.id, os.fsencode(h.path), h.session_id, _facts(h), text) for h, text in handoffs)
        with self._database.transaction(write=True) as connection:
            # Checked here, since another process may have forgotten one a moment ago.
            connection.executemany(
                """INSERT INTO handoffs SELECT ?1, ?2, ?3, ?4, ?5 WHERE NOT EXISTS (
                    SELECT 1 FROM forgotten WHERE (kind, id) IN (VALUES ('handoff', ?1), ('session', ?3)))
                ON CONFLICT DO UPDATE SET facts = excluded.facts""",
                rows,
            )

    def forgotten(self) -> Forgotten:
        rows = self._database.read("SELECT kind, id FROM forgotten")
        return Forgotten(*(frozenset(id for kind, id in rows if kind == wanted) for wanted in ("handoff", "session")))

    def forget(self, handoffs: Collection[Handoff], sessions: Collection[str] = (), project: str | None = None) -> None:
        """Erase the handoffs, and all that is stored for the sessions and the project. Only their ids stay."""
        with self._database.transaction(write=True) as connection:
            for handoff in handoffs:
                connection.execute("INSERT OR IGNORE INTO forgotten VALUES ('handoff', ?)", (handoff.id,))
                connection.execute("DELETE FROM handoffs WHERE id = ?", (handoff.id,))
                connection.execute("DELETE FROM choices WHERE epoch = ?", (handoff.id,))
                supplied = (handoff.session_id, handoff.offset, handoff.hook_focus)
                connection.execute("DELETE FROM supplied WHERE session_id = ? AND offset <= ? AND text = ?", supplied)
            for session in sessions:
                connection.execute("INSERT OR IGNORE INTO forgotten VALUES ('session', ?)", (session,))
                for table in ("handoffs", "choices", "supplied"):
                    connection.execute(f"DELETE FROM {table} WHERE session_id = ?", (session,))
                connection.execute("DELETE FROM pins WHERE scope = 'session' AND owner = ?", (session,))
            connection.execute("DELETE FROM pins WHERE scope = 'project' AND owner = ?", (project,))


def same_facts(one: Handoff, other: Handoff) -> bool:
    return one._replace(archived=False, inherited=False) == other._replace(archived=False, inherited=False)


def _facts(handoff: Handoff) -> str:
    return orjson.dumps({name: getattr(handoff, name) for name in _FACTS}).decode()


def _handoff(identity: str, path: str, session_id: str, stored: str) -> Handoff:
    facts = {name: value for name, value in orjson.loads(stored).items() if name in _FACTS}
    facts["sections"] = tuple(map(tuple, facts["sections"]))
    return Handoff(identity, session_id, path=path, time=seconds(facts["timestamp"]), archived=True, **facts)
