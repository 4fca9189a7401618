"""The record that a session takes over after a carried `/clear`, a plan's "clear context" or a pasted brief."""

import os
from contextlib import suppress
from functools import partial

from passdown.catalog.discovery import session_id_of, signature
from passdown.errors import PassdownError
from passdown.ledger.left_out import less_left_out
from passdown.ledger.session import Session
from passdown.restore import inheritance
from passdown.restore.inheritance import Inheritance
from passdown.services.library import Library
from passdown.store.database import StoreError
from passdown.store.store import Origin
from passdown.transcript.events import END
from passdown.transcript.evidence import whole_message
from passdown.transcript.succession import continued_from

# How many sessions are followed back where nothing of them is stored.
_MOST_ANCESTORS = 8


def with_inheritance(library: Library, path: str, session: Session, depth: int = _MOST_ANCESTORS) -> Session:
    """The session of that transcript, with the record that it took over in front of its own."""
    if session.cleared or not depth or not (found := _inherited(library, path, session, depth)):
        return session
    return less_left_out(found.before(session), session.left_out, partial(whole_message, path))


def bequeath(library: Library, path: str, session: Session, heir: str, until: int) -> None:
    """Store that `heir` goes on from the session, whose transcript was `until` bytes long. Raises StoreError."""
    stored = inheritance.encode(session, partial(whole_message, path), until)
    library.store.inherit(heir, Origin(session.id, path, stored), inheritance.without_text(until))


def origin_of(library: Library, path: str) -> Origin | None:
    """As the store has it, or else as the start of the transcript says."""
    with suppress(StoreError):
        if stored := library.store.origin(session_id_of(path)):
            return stored
    if not (continued := continued_from(path)) or continued.origin == session_id_of(path):
        return None
    beside = os.path.join(os.path.dirname(path), f"{continued.origin}.jsonl")
    found = beside if signature(beside) else library.find_transcript(continued.origin)
    return Origin(continued.origin, found, "") if found else None


def _inherited(library: Library, path: str, heir: Session, depth: int) -> Inheritance | None:
    if not (origin := origin_of(library, path)):
        return None
    stored = inheritance.decode(origin.stored, origin.session_id)
    if isinstance(stored, Inheritance):
        return stored
    try:
        until = _offset_when_left(library, origin.path, path, heir) if stored is None else stored
        earlier = with_inheritance(library, origin.path, library.sessions.load_until(origin.path, until), depth - 1)
    except PassdownError:  # Its transcript is gone.
        return None
    if stored is None:
        # Stored, it outlasts that transcript, and forgetting that session reaches what this one quotes of it.
        with suppress(StoreError):
            bequeath(library, origin.path, earlier, heir.id, until)
    found = inheritance.decode(inheritance.encode(earlier, partial(whole_message, origin.path), until), earlier.id)
    return found if isinstance(found, Inheritance) else None


def _offset_when_left(library: Library, earlier_path: str, path: str, heir: Session) -> int:
    """Where the earlier transcript ended when the heir began. It may have been resumed since."""
    first = continued_from(path) or next(iter(heir.exchanges), None)
    began = first.at.timestamp if first else ""
    later = (e.at.offset for e in library.sessions.load(earlier_path).exchanges if began and e.at.timestamp > began)
    file = signature(earlier_path)
    return next(later, file.size if file else END)
