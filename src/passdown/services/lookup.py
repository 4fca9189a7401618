"""Finding the session or handoff that the person means."""

import os
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from passdown.catalog.discovery import discover, session_id_of
from passdown.catalog.model import Catalog, Project, SessionEntry
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.host import paths, tmux
from passdown.host.registry import running_sessions
from passdown.host.repos import project_key, project_of
from passdown.services.library import Library
from passdown.transcript.jsonl.reader import is_subagent

# Claude Code sets this for every command that runs inside a session.
_SESSION_VARIABLE = "CLAUDE_CODE_SESSION_ID"


def nothing_found(library: Library) -> PassdownError:
    where = ", ".join(map(paths.tilde, library.roots))
    return PassdownError(f"No transcripts in {where}. Pass --projects PATH, or try: passdown demo")


def newest_session(catalog: Catalog) -> SessionEntry | None:
    """The newest in this directory's project, else the newest. A headless run counts only where there is no other."""
    here = project_key(paths.working_dir())

    def fitness(entry: SessionEntry) -> tuple[float, ...]:
        return (
            not entry.archived,
            not entry.subagent,
            not entry.headless,
            project_key(entry.project) == here,
            entry.updated,
        )

    return max((entry for project in catalog.projects for entry in project.sessions), key=fitness, default=None)


def is_path(session: str) -> bool:
    return os.sep in session or session.endswith(".jsonl")


def running_session_id(library: Library) -> str | None:
    """The session that this command runs inside, else the one in this tmux window's last active Claude Code pane.

    A library of one transcript has neither, because the person has named the session that they mean.
    """
    if len(library.roots) == 1 and os.path.isfile(library.roots[0]):
        return None
    if enclosing := os.environ.get(_SESSION_VARIABLE, "").strip():
        return enclosing
    if not tmux.inside() or not (running := running_sessions(library.homes)):
        return None
    for neighbour, _ in tmux.next_door(running, tmux.panes()):
        if library.will_hold(neighbour) or neighbour.session_id in _transcripts_by_id(library):
            return neighbour.session_id
    return None


def transcript_of(library: Library, session: str | None) -> str:
    """The path for a session's id, a prefix of one or a path; by default the current session's."""
    if session and is_path(session):
        return os.path.realpath(session)
    if session:
        by_id = _transcripts_by_id(library)
        return by_id[only_match(session, list(by_id), "session")]
    if running := running_session_id(library):
        if not (path := library.find_transcript(running)):
            raise PassdownError(f"The current session, {running[:8]}, has no transcript yet. Give another's id or path")
        return path
    entry = newest_session(library.scanner.scan(glance=True))
    if entry is None or entry.archived:
        raise nothing_found(library)
    return entry.path


def _transcripts_by_id(library: Library) -> dict[str, str]:
    """Where two files have one id, the later written counts."""
    files = discover(library.roots)
    oldest_first = sorted(files, key=lambda path: files[path].modified)
    return {session_id_of(path): path for path in oldest_first if not is_subagent(path)}


def find_handoff(library: Library, catalog: Catalog, identity: str | None) -> Handoff:
    """The handoff with that id or prefix; by default the current session's last."""
    if identity:
        by_id = {handoff.id: handoff for handoff in catalog.handoffs}
        return by_id[handoff_id(identity, by_id, catalog.aliases)]
    if session_id := running_session_id(library):
        if not catalog.session(session_id) and (path := library.find_transcript(session_id)):
            catalog = library.catalog_of(path)
        entry = catalog.session(session_id)
    elif entry := newest_session(catalog):
        session_id = entry.id
    else:
        raise nothing_found(library)
    if not (last := entry and catalog.last_handoff(entry)):
        raise PassdownError(f"The current session, {session_id[:8]}, has no handoff yet. See: passdown list")
    return last


def handoff_id(prefix: str, listed: Collection[str], aliases: Mapping[str, str]) -> str:
    """The listed id with that prefix. A prefix of a copy's id gives the id under which that handoff is listed."""
    if prefix not in aliases and any(identity.startswith(prefix) for identity in listed):
        return only_match(prefix, list(listed), "handoff")
    return aliases[only_match(prefix, list(aliases), "handoff")]


def find_project(catalog: Catalog, wanted: str, *, exactly: bool = False) -> Project:
    """The project with that name or path. Unless it must match `exactly`, any folder in it will do."""
    if not wanted:  # An unset shell variable must not stand for the current folder.
        raise PassdownError("No project was named. Give its name or its folder")
    if named := next((p for p in catalog.projects if wanted in (p.path, p.name)), None):
        return named
    folder, name = os.path.realpath(wanted), unicodedata.normalize("NFC", wanted)
    for project in catalog.projects:
        if name == unicodedata.normalize("NFC", project.name):
            return project
        if project_key(project.path) in (project_key(wanted), project_key(folder)):
            if exactly and project_of(folder) != folder:
                whole = paths.tilde(project.path)
                raise PassdownError(f"{wanted} is only a part of {whole}. For all of it, give that path")
            return project
    namesakes = [project.path for project in catalog.projects if project.name.startswith(f"{wanted} (")]
    if namesakes:
        raise PassdownError(f"Several projects are called {wanted}. Give one's path: {', '.join(namesakes)}")
    raise PassdownError(f"No project is called {wanted}. Give its name or its folder")


def only_match(prefix: str, ids: Sequence[str], noun: str) -> str:
    matches = [prefix] if prefix in ids else [identity for identity in ids if prefix and identity.startswith(prefix)]
    if not matches:
        raise PassdownError(f"No {noun} has an id that starts with {prefix}. See: passdown list")
    if len(matches) > 1:
        raise PassdownError(f"{len(matches)} {noun}s have an id that starts with {prefix}. Give more of it")
    return matches[0]
