"""A session's brief, and carrying it across `/clear`."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import takewhile

from passdown.catalog.discovery import session_id_of
from passdown.errors import PassdownError
from passdown.restore import inheritance
from passdown.restore.brief import brief_of
from passdown.restore.model import Note
from passdown.services.conversation import window_at
from passdown.services.library import Library
from passdown.services.restore import as_ticked, pins_note, pins_of, recall_for
from passdown.store.store import Carried
from passdown.transcript.conversation import Turn
from passdown.transcript.events import END
from passdown.transcript.evidence import whole_message


def brief(library: Library, path: str, ticks: Mapping[str, bool] | None = None) -> Note:
    session = as_ticked(library, library.sessions.load(path))
    pins = pins_of(library, session.id, session.cwd)
    return brief_of(
        session, _last_calls(path), pins, ticks or {}, partial(whole_message, path), recall_for(library, path)
    )


def carry(library: Library, path: str, ticks: Mapping[str, bool] | None = None) -> Note:
    """Keep the brief for that session's next `/clear`."""
    note = brief(library, path, ticks)
    if not note.text:
        raise PassdownError("Nothing has been said in that session, so there is nothing to carry")
    library.store.carry(session_id_of(path), path, note.text, inheritance.encode(note.items))
    return note


def after_clear(library: Library, old_session_id: str | None, new_session_id: str, cwd: str) -> str:
    """The brief that was carried, once. A plain `/clear` gets only the project's and the global pins."""
    with suppress(PassdownError):
        if carried := library.store.take_carried(old_session_id, new_session_id):
            return carried.text or brief(library, carried.path).text
    return pins_note(library, new_session_id, cwd)


def inherited(library: Library, carried: Carried) -> inheritance.Inheritance | None:
    """Where the store may hold no text, it is read from the earlier session's transcript."""
    with suppress(PassdownError, ValueError, TypeError):
        return inheritance.decode(carried.items or inheritance.encode(brief(library, carried.path).items))
    return None


def _last_calls(path: str) -> list[Turn]:
    """Those since the person or a compaction last spoke, unless the agent has reported after them."""
    turns = window_at(path, END).turns
    since = list(takewhile(lambda turn: turn.kind in ("tool", "reply"), reversed(turns)))[::-1]
    reported = not since or (since[-1].kind == "reply" and not since[-1].text.endswith((":", "：")))
    return [] if reported else [turn for turn in since if turn.kind == "tool" and turn.text]
