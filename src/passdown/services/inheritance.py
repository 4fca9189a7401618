"""The record that a session takes over: by a carried or pasted brief, a plan's "clear context", or a fork."""

import os
from contextlib import suppress
from functools import lru_cache, partial

from passdown.catalog.discovery import session_id_of, signature
from passdown.errors import PassdownError
from passdown.ledger.left_out import less_left_out
from passdown.ledger.session import Session
from passdown.restore import inheritance
from passdown.restore.inheritance import Inheritance
from passdown.services.library import Library
from passdown.store.database import StoreError
from passdown.store.store import Origin
from passdown.transcript.events import END, Continued, Summarized
from passdown.transcript.evidence import whole_message
from passdown.transcript.scan.outline import summary_id
from passdown.transcript.succession import given_brief, opening_of

# How many sessions are followed back where nothing of them is stored.
_MOST_ANCESTORS = 20
_LOST = Inheritance(has_lost_origin=True)


def with_inheritance(library: Library, path: str, session: Session, depth: int = _MOST_ANCESTORS) -> Session:
    """The session of that transcript, with the record that it took over in front of its own."""
    if session.cleared or not (found := _inherited(library, path, session, depth)):
        return session
    return less_left_out(found.before(session), session.left_out, partial(whole_message, path))


def bequeath(library: Library, path: str, session: Session, heir: str, until: int) -> None:
    """Store that `heir` goes on from the session, whose transcript was `until` bytes long. Raises StoreError."""
    stored = inheritance.encode(session, partial(whole_message, path), until)
    library.store.inherit(heir, Origin(session.id, path, stored), inheritance.without_text(until))


def origin_of(library: Library, path: str) -> Origin | None:
    """The session before, as the store has it or else as the transcript says. Its path is "" if it is gone."""
    if stored := _stored_origin(library, path):
        return stored
    if brief := given_brief(path, session_id_of(path)):
        return Origin(brief.origin, library.find_transcript(brief.origin, beside=path) or "", "")
    origin = _opening_origin(library, path)
    return origin if origin and origin.session_id else None


def _inherited(library: Library, path: str, heir: Session, depth: int) -> Inheritance | None:
    stored = _stored_origin(library, path)
    if not stored and (brief := given_brief(path, heir.id)):
        is_due = heir.last is not None and brief.offset <= heir.last.offset
        return inheritance.read_brief(brief.text, brief.origin) if is_due else None
    if not (origin := stored or _opening_origin(library, path)):
        return None
    known = inheritance.decode(origin.stored, origin.session_id)
    if isinstance(known, Inheritance):
        return known
    if not (depth and signature(origin.path)):
        return _LOST
    try:
        until = _offset_when_left(library, origin.path, path, heir) if known is None else known
        earlier = with_inheritance(library, origin.path, library.sessions.load_until(origin.path, until), depth - 1)
    except PassdownError:
        return _LOST
    if not stored:
        # Stored, it outlasts that transcript, and forgetting that session reaches what this one quotes of it.
        with suppress(StoreError):
            bequeath(library, origin.path, earlier, heir.id, until)
    return inheritance.inheritance_from(earlier, partial(whole_message, origin.path))


def _stored_origin(library: Library, path: str) -> Origin | None:
    with suppress(StoreError):
        return library.store.origin(session_id_of(path))
    return None


def _opening_origin(library: Library, path: str) -> Origin | None:
    match opening_of(path):
        case Continued(origin=origin) if origin != session_id_of(path):
            return Origin(origin, library.find_transcript(origin, beside=path) or "", "")
        case Summarized() as copy:
            return _forked_from(library, path, summary_id(copy))
    return None


@lru_cache(maxsize=8)
def _forked_from(library: Library, path: str, handoff_id: str) -> Origin:
    """The session beside it in which its first handoff was made, and how far that one had got. Else all is empty."""
    catalog = library.catalog_of(os.path.dirname(path))
    listed = catalog.aliases.get(handoff_id, handoff_id)
    for handoff in catalog.handoffs:
        if handoff.id == listed and handoff.path != path and not (handoff.inherited or handoff.archived):
            return Origin(handoff.session_id, handoff.path, inheritance.without_text(handoff.offset))
    return Origin("", "", "")


def _offset_when_left(library: Library, earlier_path: str, path: str, heir: Session) -> int:
    """Where the earlier transcript ended when the heir began. It may have been resumed since."""
    first = opening_of(path) or next(iter(heir.exchanges), None)
    began = first.at.timestamp if first else ""
    later = (e.at.offset for e in library.sessions.load(earlier_path).exchanges if began and e.at.timestamp > began)
    file = signature(earlier_path)
    return next(later, file.size if file else END)
