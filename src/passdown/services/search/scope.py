"""Where recall looks: everywhere, in a session and those that it came from, or in a project."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from passdown.catalog.discovery import discover, session_id_of, signature
from passdown.catalog.grouping import arrange
from passdown.catalog.model import Catalog, SessionEntry
from passdown.errors import PassdownError
from passdown.host.repos import project_key
from passdown.services.inheritance import origin_of
from passdown.services.library import Library
from passdown.services.lookup import find_project, is_path, only_match, transcript_of
from passdown.services.search.history import Warn, deleted_sessions


@dataclass(frozen=True, slots=True)
class Scope:
    """`paths` are the transcripts to read, and `deleted` the ids of the sessions to look up in `history.jsonl`.

    None stands for all of them. A `catalog` saves reading the sessions of the hits again.
    """

    paths: Sequence[str] | None = None
    deleted: Collection[str] | None = None
    catalog: Catalog | None = None
    one_session: bool = False


def session_scope(library: Library, session: str, warn: Warn) -> Scope:
    """A session by its id, a prefix or its path, and then the sessions that it came from."""
    if not session:  # An unset shell variable must not stand for the current session.
        raise PassdownError("No session was named. Give its id or its transcript's path")
    if not is_path(session) and not any(session_id_of(path).startswith(session) for path in discover(library.roots)):
        identity = only_match(session, [entry.id for entry in deleted_sessions(library, warn)], "session")
        return Scope((), {identity}, one_session=True)
    if not signature(path := transcript_of(library, session)):
        raise PassdownError(f"There is no transcript at {session}")
    lineage: dict[str, str | None] = {session_id_of(path): path}
    while (origin := origin_of(library, path)) and origin.session_id not in lineage:
        found = lineage[origin.session_id] = library.find_transcript(origin.session_id, beside=path)
        # The store may still know what a deleted session went on from.
        path = found or os.path.join(os.path.dirname(path), f"{origin.session_id}.jsonl")
    deleted = {identity for identity, found in lineage.items() if not found}
    return Scope(list(filter(None, lineage.values())), deleted, one_session=True)


def project_scope(library: Library, catalog: Catalog, project: str, warn: Warn) -> Scope:
    """A project by its folder or name. It may have nothing left but prompts in the history."""
    deleted = [entry._replace(path=entry.id) for entry in deleted_sessions(library, warn)]
    listed = [entry._replace(subagents=()) for found in catalog.projects for entry in found.sessions]
    try:
        wanted = find_project(catalog, project).path
    except PassdownError:  # The name is tried again among the deleted sessions' projects.
        wanted = project
    sessions = find_project(arrange([*listed, *deleted], ()), wanted).sessions
    paths = [entry.path for entry in sessions if not entry.archived]
    return Scope(paths, {entry.id for entry in sessions if entry.archived}, catalog)


def within_project(library: Library, scope: Scope, project: str, warn: Warn) -> Scope:
    """A session's scope, less the sessions of other projects."""

    def is_inside(entry: SessionEntry | None) -> bool:
        return entry is not None and project_key(entry.project) == project_key(project)

    paths = [path for path in scope.paths or () if is_inside(library.glance(path))]
    inside = {entry.id for entry in deleted_sessions(library, warn) if is_inside(entry)} if scope.deleted else set()
    return replace(scope, paths=paths, deleted=inside.intersection(scope.deleted or ()))
