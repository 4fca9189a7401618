"""Erasing a handoff, a session or a project from every table and file."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from passdown.catalog.discovery import session_id_of
from passdown.catalog.grouping import arrange
from passdown.catalog.model import Catalog, SessionEntry
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.host.repos import project_key
from passdown.services import cache_cleanup
from passdown.services.library import Library
from passdown.services.lookup import find_project, is_path, only_match
from passdown.services.search.history import deleted_sessions
from passdown.store.database import StoreError


class Erased(NamedTuple):
    """`in_transcripts` counts the handoffs that Claude Code's own files still hold."""

    handoffs: list[str]
    sessions: list[str]
    project: str | None
    in_transcripts: int


def forget(
    library: Library, catalog: Catalog, *, handoff: str | None, session: str | None, project: str | None
) -> Erased:
    """Erase the one handoff, session or project that is given, whichever projects directory it came from."""
    live = [entry._replace(subagents=()) for entry in catalog.sessions.values() if not entry.archived]
    kept = library.archive.handoffs()
    damaged = library.archive.damaged
    known = [*(found for entry in live for found in (*entry.handoffs, *entry.copies)), *kept]
    owners = {*((e.id, e.project) for e in live), *((h.session_id, h.project) for h in kept), *library.store.projects()}
    # Recall finds a deleted session's prompts in Claude Code's history, so it has to be forgotten by its id too.
    owners |= {(entry.id, entry.project) for entry in deleted_sessions(library, lambda _message: None)}
    # Some forks copy a handoff under an id of their own.
    aliases = arrange((), known).aliases
    ids: list[str] = []
    sessions: set[str] = set()
    spellings: set[str] = set()
    if handoff is not None:
        ids = [only_match(handoff, list({*(found.id for found in known), *damaged}), "handoff")]
    elif session is not None:
        stored = {identity for identity, _ in owners} | library.store.sessions()
        sessions = {only_match(session_id_of(session) if is_path(session) else session, list(stored), "session")}
    elif project is not None:
        pinned = {pin.owner for pin in library.store.pins() if pin.scope == "project"}
        paths = pinned | {path for _, path in owners}
        project = project if project in pinned else _project_named(project, paths)
        spellings = {path for path in paths if project_key(path) == project_key(project)}
        sessions = {identity for identity, path in owners if path in spellings}
    ids += [found.id for found in known if found.session_id in sessions]
    ids += [identity for identity, session_id in damaged.items() if session_id in sessions]
    chosen = {aliases.get(identity, identity) for identity in ids}
    copies = {alias for alias, listed in aliases.items() if listed in chosen} | chosen
    holders = {damaged[identity]: -1 for identity in copies & damaged.keys()} | _holders(copies, known)
    affected = library.archive.forget(copies, sessions, holders, spellings)
    cache_cleanup.erase(affected)
    try:
        library.database.rewrite()
    except StoreError as error:
        raise PassdownError(
            f"It is forgotten, but scraps may stay in the file until the next forget: {error}"
        ) from None
    erased = list(dict.fromkeys(aliases.get(identity, identity) for identity in ids))
    remaining = {aliases.get(found.id, found.id) for found in known if not found.archived}.intersection(erased)
    return Erased(erased, sorted(sessions), project, len(remaining))


def _project_named(wanted: str, paths: Collection[str]) -> str:
    """The path of the project that a person means, among all that are listed or have anything stored."""
    entries = [SessionEntry(path, path, "", path) for path in paths]
    return find_project(arrange(entries, ()), wanted, exactly=True).path


def _holders(ids: Collection[str], known: Sequence[Handoff]) -> dict[str, int]:
    """The sessions that hold one of these handoffs, each with the offset of the last compaction before it."""
    first: dict[str, int] = {}
    own = [handoff for handoff in known if not handoff.subagent]
    for handoff in own:
        if handoff.id in ids:
            first[handoff.session_id] = min(handoff.offset, first.get(handoff.session_id, handoff.offset))
    before = dict.fromkeys(first, -1)
    for handoff in own:
        if handoff.offset < first.get(handoff.session_id, -1):
            before[handoff.session_id] = max(handoff.offset, before[handoff.session_id])
    return before
