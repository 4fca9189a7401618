"""Erasing a handoff, a session or a project from every store."""

from typing import NamedTuple

from passdown.catalog.discovery import session_id_of
from passdown.catalog.grouping import arrange
from passdown.catalog.model import Catalog
from passdown.services.library import Library
from passdown.services.lookup import find_project, is_path, only_match


class Erased(NamedTuple):
    """`in_transcripts` counts the handoffs that Claude Code's own files still hold."""

    handoffs: list[str]
    sessions: list[str]
    project: str | None
    in_transcripts: int


def forget(
    library: Library, catalog: Catalog, *, handoff: str | None, session: str | None, project: str | None
) -> Erased:
    """One of the three is given. The whole store counts, whichever projects directory a thing came from."""
    live = [entry._replace(subagents=()) for entry in catalog.sessions.values() if not entry.archived]
    kept = library.archive.handoffs()
    known = [*(found for entry in live for found in entry.handoffs), *kept]
    owners = {(entry.id, entry.project) for entry in live} | {(found.session_id, found.project) for found in kept}
    sessions: set[str] = set()
    if handoff is not None:
        handoff = only_match(handoff, list({found.id for found in known}), "handoff")
    elif session is not None:
        ids = {identity for identity, _ in owners} | library.store.sessions()
        sessions = {only_match(session_id_of(session) if is_path(session) else session, list(ids), "session")}
    elif project is not None:
        if not any(pin.scope == "project" and pin.owner == project for pin in library.store.pins()):
            project = find_project(arrange(live, kept), project, exactly=True).path
        sessions = {identity for identity, path in owners if path == project}
    handoffs = [found for found in known if found.id == handoff or found.session_id in sessions]
    library.archive.forget(handoffs, sessions, project)
    library.index.erase()
    erased = list(dict.fromkeys(found.id for found in handoffs))
    remaining = {found.id for found in known if not found.archived}.intersection(erased)
    return Erased(erased, sorted(sessions), project, len(remaining))
