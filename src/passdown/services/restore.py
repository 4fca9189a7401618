"""The note, for a handoff in a transcript or for one that is being made; and leaving things out of it."""

import os
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from passdown.catalog.discovery import holds, session_id_of
from passdown.errors import PassdownError
from passdown.focus.model import Pin
from passdown.handoff.model import Handoff
from passdown.host.launcher import launcher
from passdown.host.paths import claude_dir, tilde
from passdown.host.repos import project_of
from passdown.ledger.session import Session
from passdown.restore import note
from passdown.restore.model import Note, NoteItem
from passdown.restore.recall import Recall
from passdown.restore.record import MessageRecord
from passdown.services.inheritance import with_inheritance
from passdown.services.library import Library
from passdown.store.database import StoreError
from passdown.transcript.evidence import whole_message
from passdown.transcript.jsonl.records import skipped_lines


def restore(library: Library, handoff: Handoff, cancelled: Callable[[], bool] = lambda: False) -> Note:
    """From what stands before the handoff in its transcript, and the pins as they are now."""
    if handoff.subagent:
        return Note()
    segment = library.sessions.segment(handoff, cancelled)
    if segment is None:
        raise PassdownError(
            f"{tilde(handoff.path)} no longer holds what handoff {handoff.id[:8]} replaced",
            f"The handoff itself is kept: passdown show {handoff.id[:8]}",
        )
    return made(library, handoff.path, with_inheritance(library, handoff.path, segment.session), note.restore_note)


def restore_now(library: Library, path: str, cancelled: Callable[[], bool] = lambda: False) -> Note:
    """The note that would go back if the session compacted now. With `restore = false` it holds only the pins."""
    session = library.sessions.before_compaction(path, cancelled)
    if not library.config.restore:
        return pins_note(library, session.id, session.cwd)
    return made(library, path, with_inheritance(library, path, session), note.restore_note)


def pins_note(library: Library, session_id: str, cwd: str) -> Note:
    """The pins alone. It reads no transcript."""
    pins, troubles = _pins(library, session_id, cwd)
    return replace(note.pins_note(pins), troubles=troubles)


def made(library: Library, path: str, session: Session, make: Callable[[MessageRecord, list[Pin]], Note]) -> Note:
    """A note or a brief of the session, with its pins and with what went wrong on the way."""
    pins, troubles = _pins(library, session.id, session.cwd)
    if skipped := skipped_lines(session.damaged, session.oversized):
        troubles += (f"Skipped {skipped} in {tilde(path)}, so words may be missing",)
    record = MessageRecord(session, partial(whole_message, path), _recall(library, path))
    return replace(make(record, pins), troubles=troubles)


def leave_out(library: Library, session_id: str, item: NoteItem) -> None:
    """Keep a message, a decision or another item out of this session's notes, briefs and lines."""
    library.store.leave_out(session_id, item.key)


def bring_back(library: Library, session_id: str, item: NoteItem) -> None:
    """Undo `leave_out`. The sentences that were dropped from a message come back with it."""
    for key in (item.key, *item.dropped):
        library.store.bring_back(session_id, key)


def _pins(library: Library, session_id: str, cwd: str) -> tuple[list[Pin], tuple[str, ...]]:
    """The pins, and why there are none if the store cannot be read. That must not cost the rest of a note."""
    try:
        return library.store.pins_for(session_id, project_of(cwd)), ()
    except StoreError as error:
        return [], (f"Pins are missing: {error}",)


def _recall(library: Library, path: str) -> Recall:
    """The agent's shell may lack passdown on its PATH, and knows nothing of `--projects`."""
    roots = library.config.projects or [claude_dir() / "projects"]
    usual = any(holds(str(root.resolve()), path) for root in roots)
    program = ["passdown"] if shutil.which("passdown") else launcher()
    # The plugin's module sets this for every hook of its Claude Code, once it has given the agent the tool.
    return Recall(program, session_id_of(path) if usual else path, os.environ.get("PASSDOWN_RECALL_TOOL", ""))
