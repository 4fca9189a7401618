"""Entries and archived handoffs, arranged as project, session and handoff."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from passdown.catalog.discovery import storable
from passdown.catalog.model import Catalog, Project, SessionEntry
from passdown.handoff.model import Handoff
from passdown.host.repos import path_parts, project_key, project_of
from passdown.transcript.jsonl.reader import is_subagent


def arrange(entries: Iterable[SessionEntry], archived: Iterable[Handoff]) -> Catalog:
    """Each handoff once: in the transcript where it happened, else in a copy of that, else from the archive."""
    sessions = {entry.path: entry for entry in entries if entry.handoffs or not entry.subagent}
    compacted = [entry for entry in sessions.values() if entry.handoffs]
    compacted.sort(key=lambda entry: (entry.background, entry.updated, entry.path))
    live, kept = [handoff for entry in compacted for handoff in entry.handoffs], list(archived)
    owners = _owners([*sorted(live, key=_is_copy), *sorted(kept, key=_is_copy)])
    # What a hook gave is known by the session that it was given to, which a copy is not.
    hooked = {owners[h.id].id: h for h in kept if h.hook_focus or h.restored}
    for entry in compacted:
        own = tuple(_with_hooks(h, hooked.get(h.id)) for h in entry.handoffs if owners[h.id] is h)
        if own != entry.handoffs:
            copies = tuple(handoff for handoff in entry.handoffs if owners[handoff.id] is not handoff)
            sessions[entry.path] = entry._replace(handoffs=own, copies=copies)
    _add_archived(sessions, [handoff for handoff in kept if owners[handoff.id] is handoff])
    _respell(sessions)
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
        aliases={identity: owner.id for identity, owner in owners.items() if identity != owner.id},
    )


def _is_copy(handoff: Handoff) -> bool:
    return handoff.inherited


def _owners(handoffs: Sequence[Handoff]) -> dict[str, Handoff]:
    """For each id, the first of these that is the same handoff."""
    parents: dict[str, str] = {}

    def root(identity: str) -> str:
        while identity in parents:
            identity = parents[identity]
        return identity

    if renamed := [handoff for handoff in handoffs if handoff.source]:
        known = {handoff.id for handoff in handoffs}
        twins = {(h.timestamp, h.digest): h.id for h in reversed(handoffs) if h.digest and h.timestamp}
        for copy in renamed:
            # A fork of a fork names only the one between, which may be gone.
            twin = copy.id if copy.source in known else twins.get((copy.timestamp, copy.digest), copy.id)
            for other in (copy.source, twin):
                if root(copy.id) != root(other):
                    parents[root(copy.id)] = root(other)
    firsts = {root(handoff.id): handoff for handoff in reversed(handoffs)}
    return {identity: firsts[root(identity)] for h in handoffs for identity in (h.id, h.source) if identity}


def _with_hooks(handoff: Handoff, kept: Handoff | None) -> Handoff:
    if kept is None:
        return handoff
    return handoff._replace(
        hook_focus=handoff.hook_focus or kept.hook_focus, restored=handoff.restored or kept.restored
    )


def _respell(sessions: dict[str, SessionEntry]) -> None:
    """Give each project one spelling: a real folder's if there is one, and the same whichever session is newest.

    An archived handoff may name a worktree as its project.
    """
    spellings = {entry.project for entry in sessions.values()}
    spellings.update(handoff.project for entry in sessions.values() for handoff in entry.handoffs)
    best: dict[str, str] = {}
    for path in sorted({storable(project_of(spelling)) for spelling in spellings}):
        key = project_key(path)
        best[key] = min(best[key], path, key=_spelling_rank) if key in best else path
    chosen = {spelling: best.get(project_key(spelling), spelling) for spelling in spellings}
    odd = {spelling for spelling in spellings if chosen[spelling] != spelling}
    for path, entry in sessions.items():
        if entry.project in odd or (odd and any(handoff.project in odd for handoff in entry.handoffs)):
            handoffs = tuple(handoff._replace(project=chosen[handoff.project]) for handoff in entry.handoffs)
            sessions[path] = entry._replace(project=chosen[entry.project], handoffs=handoffs)


def _spelling_rank(path: str) -> tuple[bool, int, bool]:
    """A sort key that is lowest for the spelling to show: one that exists, then the shortest."""
    return not os.path.isdir(path), len(path), "\\" not in path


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
