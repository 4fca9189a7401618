"""The restore note, for a handoff in a transcript or for one that is being made."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from passdown.audit.audit import corrections
from passdown.catalog.discovery import holds, session_id_of
from passdown.errors import PassdownError
from passdown.focus.model import Item, Pin
from passdown.handoff.model import Handoff
from passdown.host.launcher import launcher
from passdown.host.paths import claude_dir, tilde
from passdown.host.repos import project_of
from passdown.ledger.segment import Segment
from passdown.ledger.session import Session
from passdown.restore.items import pin_items
from passdown.restore.model import Note
from passdown.restore.note import restore_note
from passdown.restore.render import Recall, render
from passdown.services.library import Library
from passdown.store.database import StoreError
from passdown.text.notes import PINS_OPENING
from passdown.transcript.evidence import whole_message


def restore(library: Library, handoff: Handoff, cancelled: Callable[[], bool] = bool) -> Note:
    """From what stands before the handoff in its transcript, and the pins as they are now."""
    if handoff.subagent:
        return Note()
    segment = library.sessions.segment(handoff, cancelled)
    if segment is None:
        raise PassdownError(
            f"{tilde(handoff.path)} no longer holds what handoff {handoff.id[:8]} replaced",
            f"The handoff itself is kept: passdown show {handoff.id[:8]}",
        )
    return _note(library, handoff.path, segment, checked=True)


def restore_now(library: Library, path: str, summary: str | None) -> Note:
    """For a summary that is not in the transcript yet. With None it is unseen, and the note is unchecked."""
    segment = library.sessions.segment_before(path, summary or "")
    if not library.config.restore:
        segment = Segment(segment.summary, Session(segment.session.id, segment.session.cwd))
    return _note(library, path, segment, checked=summary is not None and library.config.restore)


def pins_note(library: Library, session_id: str, cwd: str) -> str:
    """The pins alone. It reads no transcript."""
    return render(PINS_OPENING, pin_items(pins_of(library, session_id, cwd)), None).text


def drop_rule(library: Library, session_id: str, key: str) -> None:
    """For good: it leaves the line, the audit, every note and every brief."""
    library.store.drop_rule(session_id, key)


def pins_of(library: Library, session_id: str, cwd: str) -> list[Pin]:
    """Empty when the store cannot be read, which must not cost the rest of a note."""
    with suppress(StoreError):
        return library.store.pins_for(session_id, project_of(cwd))
    return []


def recall_for(library: Library, path: str) -> Recall:
    """The agent's shell may lack passdown on its PATH, and knows nothing of `--projects`."""
    roots = library.config.projects or [claude_dir() / "projects"]
    usual = any(holds(str(root.resolve()), path) for root in roots)
    return Recall(["passdown"] if shutil.which("passdown") else launcher(), session_id_of(path) if usual else path)


def _note(library: Library, path: str, segment: Segment, *, checked: bool) -> Note:
    segment = replace(segment, session=as_ticked(library, segment.session))
    findings = corrections(segment) if checked else None
    pins = pins_of(library, session_id_of(path), segment.session.cwd)
    return restore_note(segment, pins, findings, partial(whole_message, path), recall_for(library, path))


def as_ticked(library: Library, session: Session) -> Session:
    """A suggested rule that the person ticked for this compaction is a clear one. One they unticked is left out."""
    try:
        ticks = library.store.choices(session.id, session.epoch).ticks
    except StoreError:
        return session
    if not ticks:
        return session
    ticked = {rule: ticks.get(Item("rule", rule.shown, "").key) for rule in session.rules}
    chosen = (replace(rule, clear=True) if tick else rule for rule, tick in ticked.items() if tick is not False)
    return replace(session, rules=tuple(chosen))
