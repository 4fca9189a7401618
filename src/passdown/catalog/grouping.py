"""Entries and archived handoffs, arranged as project, session and handoff."""

from collections import Counter
from collections.abc import Collection, Iterable

from passdown.catalog.model import Catalog, Project, SessionEntry
from passdown.handoff.model import Handoff
from passdown.host.repos import path_parts
from passdown.transcript.reader import is_subagent


def arrange(entries: Iterable[SessionEntry], archived: Iterable[Handoff]) -> Catalog:
    """Each handoff once: in the transcript where it happened, else in a fork's copy, else from the archive."""
    sessions = {entry.path: entry for entry in entries if entry.handoffs or not entry.subagent}
    owners: dict[str, Handoff] = {}
    compacted = [entry for entry in sessions.values() if entry.handoffs]
    for entry in sorted(compacted, key=lambda entry: (entry.updated, entry.path)):
        for handoff in entry.handoffs:
            if (rival := owners.get(handoff.id)) is None or (rival.inherited and not handoff.inherited):
                owners[handoff.id] = handoff
    archived = list(archived)
    # A hook's focus is known by the session that it was given to, which a fork's copy is not.
    hooked = {handoff.id: handoff.hook_focus for handoff in archived if handoff.hook_focus}
    for entry in compacted:
        own = tuple(
            handoff._replace(hook_focus=hooked[handoff.id]) if handoff.inherited and handoff.id in hooked else handoff
            for handoff in entry.handoffs
            if owners[handoff.id] is handoff
        )
        if own != entry.handoffs:
            sessions[entry.path] = entry._replace(handoffs=own)
    _add_archived(sessions, {handoff.id: handoff for handoff in archived if handoff.id not in owners}.values())
    newest_first = sorted(_nested(sessions), key=lambda entry: (entry.updated, entry.path), reverse=True)
    by_project: dict[str, list[SessionEntry]] = {}
    for entry in newest_first:
        by_project.setdefault(entry.project, []).append(entry)
    names = _names(by_project)
    everything = {entry.path: entry for top in newest_first for entry in (top, *top.subagents)}
    handoffs = [handoff for entry in everything.values() for handoff in entry.handoffs]
    return Catalog(
        tuple(Project(path, names[path], tuple(members)) for path, members in by_project.items()),
        everything,
        tuple(sorted(handoffs, key=lambda handoff: (handoff.time, handoff.line, handoff.id), reverse=True)),
    )


def _add_archived(sessions: dict[str, SessionEntry], archived: Collection[Handoff]) -> None:
    if not archived:
        return
    moved = {entry.id: entry.path for entry in sessions.values() if not entry.subagent}
    homes: dict[str, list[Handoff]] = {}
    for handoff in sorted(archived, key=lambda handoff: (handoff.time, handoff.line)):
        path = handoff.path if is_subagent(handoff.path) else moved.setdefault(handoff.session_id, handoff.path)
        homes.setdefault(path, []).append(handoff._replace(path=path))
    for path, handoffs in homes.items():
        last = handoffs[-1]
        entry = sessions.get(path) or SessionEntry(
            last.session_id,
            path,
            last.title,
            last.project,
            updated=last.time,
            subagent=is_subagent(path),
            archived=True,
        )
        sessions[path] = entry._replace(handoffs=tuple(sorted([*handoffs, *entry.handoffs], key=lambda h: h.time)))


def _nested(sessions: dict[str, SessionEntry]) -> list[SessionEntry]:
    """The sessions with their subagents under them. A subagent whose session is gone stands alone."""
    top = {entry.path: entry for entry in sessions.values() if not entry.subagent}
    parents = {entry.id: entry.path for entry in top.values()}
    for entry in sorted(
        (e for e in sessions.values() if e.subagent and e.handoffs), key=lambda e: (-e.updated, e.path)
    ):
        if parent := top.get(parents.get(entry.id, "")):
            top[parent.path] = parent._replace(subagents=(*parent.subagents, entry))
        else:
            top[entry.path] = entry
    return list(top.values())


def _names(paths: Iterable[str]) -> dict[str, str]:
    """Each project's folder name, with as much of its path as tells it from its namesakes."""
    parts = {path: path_parts(path) or [path or "?"] for path in paths}
    names = {path: path_names[-1] for path, path_names in parts.items()}
    for depth in range(2, max(map(len, parts.values()), default=0) + 1):
        taken = Counter(names.values())
        for path in [path for path, name in names.items() if taken[name] > 1]:
            names[path] = f"{parts[path][-1]} ({'/'.join(parts[path][-depth:-1]) or path})"
    return names
