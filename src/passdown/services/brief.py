"""A session's brief, and carrying it across `/clear`."""

import time
from dataclasses import replace
from functools import partial
from itertools import takewhile

from passdown.catalog.discovery import session_id_of, signature
from passdown.errors import PassdownError
from passdown.ledger.session import Session
from passdown.ledger.turns import turn_ended
from passdown.restore.brief import brief_of, record_before_plan
from passdown.restore.model import Note
from passdown.services.conversation import window_at
from passdown.services.inheritance import bequeath, with_inheritance
from passdown.services.library import Library
from passdown.services.restore import made, pins_note
from passdown.store.database import StoreError
from passdown.text.times import seconds
from passdown.transcript.conversation import Turn
from passdown.transcript.events import END
from passdown.transcript.succession import plan_dialog_closed

# "Clear context" clears at once. A person who refuses a plan and then types /clear takes longer than this.
_PLAN_CLEAR_SECONDS = 3


def brief(library: Library, path: str) -> Note:
    """From the transcript as it stands."""
    return _brief(library, path, with_inheritance(library, path, library.sessions.load(path)))


def carry(library: Library, path: str) -> Note:
    """Have that session's next `/clear` get its brief. Returns the brief as it would be now."""
    note = brief(library, path)
    if all(item.kind == "pin" for item in note.items):
        raise PassdownError("Nothing has been said in that session, so there is nothing to carry")
    library.store.carry(session_id_of(path), path)
    return note


def after_clear(library: Library, old_path: str | None, new_session_id: str, cwd: str) -> Note:
    """The brief if it was carried, and the record after a plan's "clear context". A plain `/clear` gets the pins."""
    pins = pins_note(library, new_session_id, cwd)
    if not old_path:
        return pins
    way_out = f"For the brief, run: passdown brief {session_id_of(old_path)[:8]} --copy"
    try:
        carried = library.store.carried(session_id_of(old_path))
    except StoreError as error:
        carried, pins = None, replace(pins, troubles=(f"{error.cause}, so a carried brief is not known. {way_out}",))
    if carried is None and not _clears_for_plan(old_path):
        return pins
    if not (file := signature(old_path)):
        return Note(carried) if carried else replace(pins, troubles=("The transcript to carry from is gone",))
    session = with_inheritance(library, old_path, library.sessions.load(old_path))
    note = (
        made(library, old_path, session, record_before_plan) if carried is None else _brief(library, old_path, session)
    )
    try:
        bequeath(library, old_path, session, new_session_id, file.size)
        for pin in library.store.pins():
            if (pin.scope, pin.owner) == ("session", session.id):
                library.store.add_pin(pin.text, "session", new_session_id)
    except StoreError as error:
        note = replace(note, troubles=(*note.troubles, f"The record was given, but could not be stored: {error}"))
    return note


def _brief(library: Library, path: str, session: Session) -> Note:
    return made(library, path, session, partial(brief_of, calls=[] if turn_ended(session) else _last_calls(path)))


def _clears_for_plan(path: str) -> bool:
    closed = plan_dialog_closed(path)
    return closed is not None and (not closed or time.time() - seconds(closed) < _PLAN_CLEAR_SECONDS)


def _last_calls(path: str) -> list[Turn]:
    """The tool calls since the person or a compaction last spoke."""
    since = takewhile(lambda turn: turn.kind in ("tool", "reply"), reversed(window_at(path, END).turns))
    return [turn for turn in since if turn.kind == "tool" and turn.text][::-1]
