"""Every handoff seen, kept past the life of its transcript."""

import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from passdown.handoff.model import Handoff
from passdown.host.paths import tilde
from passdown.store import facts
from passdown.store.database import DamagedError, Database
from passdown.store.forgetting import Forgotten, drop_early, erase
from passdown.store.moves import moves, own_root
from passdown.text.display import counted, shorten

# Texts are read with no lock held, and written this many at a time, so that no hook waits long.
_BATCH = 200
UNREADABLE = "passdown's copy of this handoff is damaged and cannot be read. See: passdown doctor"
# Asking for the text's type makes SQLite check the whole record's header, without reading the text.
_ROWS = "SELECT id, CAST(path AS BLOB), session_id, CASE typeof(text) WHEN 'text' THEN facts END FROM handoffs"


class Archive:
    """`damaged` has the ids of the rows that `handoffs` last had to pass over, with their sessions' ids."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.damaged: dict[str, str] = {}
        # Handoffs by their rows' hashes, because a navigator reads all the rows again after every write to the store.
        self._decoded: dict[int, Handoff] = {}

    @property
    def trouble(self) -> str:
        if not self.damaged:
            return ""
        rows, first = counted(len(self.damaged), "damaged handoff"), shorten(next(iter(self.damaged)), 40)
        where = tilde(str(self._database.path))
        return f"Skipped {rows} in {where}. Restore it from a backup, or run: passdown forget {first}"

    def handoffs(self, wanted: Callable[[str], bool] = lambda _: True, roots: Sequence[str] = ()) -> list[Handoff]:
        """Those whose transcript's path is wanted, newest copy first. Paths follow a move to one of the `roots`."""
        rows = [(row, os.fsdecode(row[1] or b"")) for row in reversed(self._rows())]
        strays = {path for path in {path for _, path in rows} if not wanted(path)}
        former = self._database.read("SELECT CAST(path AS BLOB) FROM roots") if strays else []
        moved = moves(strays, roots, {os.fsdecode(path or b"") for (path,) in former})
        found, damaged, before, self._decoded = [], {}, self._decoded, {}
        for (identity, _, session_id, stored), path in rows:
            if path in strays and not (path in moved and wanted(moved[path])) and os.path.isabs(path):
                continue
            key = hash(row := (identity, moved.get(path, path), session_id, stored))
            if os.path.isabs(path) and (one := before.get(key) or facts.decode(*row)):
                self._decoded[key] = one
                if one.line or not os.path.exists(one.path):  # An early one is listed once its transcript is gone.
                    found.append(one)
            else:
                damaged[str(identity)] = str(session_id)
        sound = {handoff.id for handoff in found}
        self.damaged = {identity: session for identity, session in damaged.items() if identity not in sound}
        return found

    def text(self, handoff: Handoff) -> str | None:
        """Damage deep in a text shows only here. It then reads `UNREADABLE`, and stops no search or export."""
        query = "SELECT CAST(text AS TEXT) FROM handoffs WHERE id = ? ORDER BY session_id = ? DESC, rowid DESC LIMIT 1"
        try:
            rows = self._database.read(query, handoff.id, handoff.session_id)
        except DamagedError:
            return UNREADABLE
        return rows[0][0] if rows else None

    def keep(self, handoffs: Iterable[tuple[Handoff, str]]) -> None:
        """Add each with its text, or bring it up to date.

        One whose `line` is 0 is early: a hook saw it before its record was written, when the transcript was `offset`
        bytes long. It is listed only once the transcript is gone, and gives way to the real one.
        """
        waiting = iter(handoffs)
        while self._database.archiving and (batch := list(islice(waiting, _BATCH))):
            with self._database.transaction(write=True) as connection:
                # Checked here, since another process may have forgotten one a moment ago.
                forgotten = Forgotten.read(connection)
                for handoff, text in batch:
                    if forgotten.allows(handoff.session_id, [handoff]):
                        _keep(connection, handoff, text)
                    elif handoff.line and not forgotten.covers(handoff):
                        _keep(connection, handoff._replace(**facts.NO_QUOTATIONS), text)
                connection.execute("INSERT OR IGNORE INTO roots VALUES (?)", (os.fsencode(own_root()),))

    def forget(
        self,
        handoffs: Collection[str],
        sessions: Collection[str] = (),
        holders: Mapping[str, int] | None = None,
        projects: Collection[str] = (),
    ) -> set[str]:
        """Erase all but their ids, and return the ids of the sessions that lost something.

        `holders` are the sessions that hold one of the handoffs, each with the offset of the last compaction before
        it, or -1. `projects` are the stored spellings of a project, whose pins go.
        """
        with self._database.transaction(write=True) as connection:
            return erase(connection, handoffs, sessions, holders or {}, projects)

    def _rows(self) -> list[Any]:
        """Where damage stops the query, the rows are found through the key's index and read one by one."""
        with suppress(DamagedError):
            return self._database.read(f"{_ROWS} ORDER BY rowid")
        rows = []
        with self._database.transaction() as connection:
            for row, identity, path in sorted(connection.execute("SELECT rowid, id, CAST(path AS BLOB) FROM handoffs")):
                try:
                    rows += connection.execute(f"{_ROWS} WHERE rowid = ?", (row,)).fetchall()
                except sqlite3.DatabaseError:
                    rows.append((identity, path, "", ""))
        return rows


def _keep(connection: sqlite3.Connection, handoff: Handoff, text: str) -> None:
    """Store a handoff over the session's earlier copies, wherever their transcript lay, so that no old text stays."""
    same = (handoff.id, handoff.session_id)
    if handoff.line and not handoff.subagent:
        drop_early(connection, handoff.session_id, -1, handoff.offset)
    elif not handoff.line:
        connection.execute("INSERT OR REPLACE INTO early VALUES (?, ?, ?)", (*same, handoff.offset))
    earlier = connection.execute(f"{_ROWS} WHERE id = ? AND session_id = ? ORDER BY rowid DESC", same).fetchall()
    for identity, _, session_id, stored in earlier:
        if kept := facts.decode(identity, handoff.path, session_id, stored):
            handoff = facts.merged(kept, handoff)
    stored = facts.encode(handoff)
    connection.execute("UPDATE handoffs SET facts = ?, text = ? WHERE id = ? AND session_id = ?", (stored, text, *same))
    row = (handoff.id, os.fsencode(handoff.path), handoff.session_id, stored, text)
    connection.execute("INSERT OR REPLACE INTO handoffs VALUES (?, ?, ?, ?, ?)", row)
    connection.execute("INSERT OR IGNORE INTO projects VALUES (?, ?)", (handoff.session_id, handoff.project))
