"""Where recall looks: everywhere, in a session and those that it came from, or in a project."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from passdown.catalog.discovery import discover, session_id_of
from passdown.catalog.grouping import arrange
from passdown.catalog.model import Catalog
from passdown.errors import PassdownError
from passdown.services.library import Library
from passdown.services.lookup import find_project, is_path, lineage, only_match
from passdown.services.search.history import Warn, deleted_sessions
from passdown.store.database import StoreError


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
    present = set(map(session_id_of, discover(library.roots)))
    if session and not is_path(session) and not any(identity.startswith(session) for identity in present):
        identity = only_match(session, [entry.id for entry in deleted_sessions(library, warn)], "session")
        return Scope((), {identity}, one_session=True)
    paths = lineage(library, session)
    held = set(map(session_id_of, paths))
    return Scope(paths, _ancestors(library, held) - held, one_session=True)


def project_scope(library: Library, catalog: Catalog, project: str, warn: Warn) -> Scope:
    """A project by its folder or name. It may have nothing left but prompts in the history."""
    deleted = [entry._replace(path=entry.id) for entry in deleted_sessions(library, warn)]
    listed = [entry._replace(subagents=()) for found in catalog.projects for entry in found.sessions]
    try:
        wanted = find_project(catalog, project).path
    except PassdownError:
        wanted = project
    sessions = find_project(arrange([*listed, *deleted], ()), wanted).sessions
    paths = [entry.path for entry in sessions if not entry.archived]
    return Scope(paths, {entry.id for entry in sessions if entry.archived}, catalog)


def _ancestors(library: Library, sessions: Collection[str]) -> set[str]:
    """The ids of the sessions whose briefs were carried into these, however far back."""
    found: set[str] = set()
    with suppress(StoreError):
        origins = library.store.origins()
        for identity in sessions:
            while identity := origins.pop(identity, ""):
                found.add(identity)
    return found
