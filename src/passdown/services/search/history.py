"""Sessions whose transcripts Claude Code has deleted, and their prompts, which its `history.jsonl` still holds."""

import os
from collections.abc import Callable, Collection, Iterator
from heapq import nlargest

from passdown.catalog.discovery import discover, session_id_of
from passdown.catalog.model import SessionEntry
from passdown.host.paths import tilde
from passdown.host.repos import project_of
from passdown.services.library import Library
from passdown.services.search.hits import Hit, make_hit
from passdown.services.search.query import Query
from passdown.store.database import StoreError
from passdown.transcript.jsonl.records import Cursor, skipped_lines
from passdown.transcript.search.history import HistoryRow, read_history

Warn = Callable[[str], object]


def deleted_sessions(library: Library, warn: Warn) -> list[SessionEntry]:
    """Those that have a prompt in the history and were not forgotten. The path of each is the history's."""
    first_rows: dict[str, tuple[str, HistoryRow]] = {}
    for path, row in _rows(library, None, warn):
        first_rows.setdefault(row.session_id, (path, row))
    return [_entry(path, row) for path, row in first_rows.values()]


def deleted_prompts(library: Library, query: Query, only: Collection[str] | None, limit: int, warn: Warn) -> list[Hit]:
    """The newest that match, of the sessions with these ids or else of every deleted one."""
    if query.speaker == "assistant" or (only is not None and not only):
        return []
    prompts = ((path, row, row.message()) for path, row in _rows(library, only, warn))
    matching = ((path, row, message) for path, row, message in prompts if message and query.matches(message))
    newest = nlargest(limit, matching, key=lambda found: (found[2].at.timestamp, found[2].at.line))
    return [make_hit(_entry(path, row), message, from_history=True) for path, row, message in newest]


def _rows(library: Library, only: Collection[str] | None, warn: Warn) -> Iterator[tuple[str, HistoryRow]]:
    """Only a history beside one of the roots counts: the sessions of any other would all seem to be deleted."""
    homes = (home for home in library.homes if os.path.realpath(home / "projects") in library.roots)
    paths = sorted({os.path.realpath(home / "history.jsonl") for home in homes if (home / "history.jsonl").exists()})
    if not paths:
        return
    try:
        forgotten = library.store.forgotten()
    except StoreError as error:
        warn(f"Skipped history.jsonl, since it may hold forgotten sessions: {error}")
        return
    present = set(map(session_id_of, discover(library.roots)))
    for path in paths:
        cursor = Cursor()
        try:
            for row in read_history(path, cursor):
                wanted = row.session_id not in present and (only is None or row.session_id in only)
                if wanted and forgotten.allows(row.session_id):
                    yield path, row
        except OSError as error:
            warn(f"Skipped {tilde(path)} ({error.strerror})")
        report_damage(cursor, path, warn)


def report_damage(cursor: Cursor, path: str, warn: Warn) -> None:
    if skipped := skipped_lines(cursor.damaged, cursor.oversized):
        warn(f"Skipped {skipped} in {tilde(path)}")


def _entry(path: str, row: HistoryRow) -> SessionEntry:
    return SessionEntry(row.session_id, path, "Deleted session", project_of(row.cwd), row.cwd, archived=True)
