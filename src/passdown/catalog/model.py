"""What the library knows, as values: projects, their sessions, and those sessions' handoffs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from passdown.handoff.model import Handoff


class SessionEntry(NamedTuple):
    """One transcript, or what the archive has of it. Handoffs are oldest first. A subagent's `id` is its session's.

    `copies` are the handoffs in its file that are listed under another session. `origin` is the id of the session
    whose brief it began with. It is `headless` when a script ran it, and `background` when it was sent there.
    """

    id: str
    path: str
    title: str
    project: str
    cwd: str = ""
    branch: str = ""
    version: str = ""
    model: str = ""
    tokens: int | None = None
    updated: float = 0.0
    subagent: bool = False
    archived: bool = False
    handoffs: tuple[Handoff, ...] = ()
    failed: tuple[str, ...] = ()
    subagents: tuple["SessionEntry", ...] = ()
    copies: tuple[Handoff, ...] = ()
    origin: str = ""
    headless: bool = False
    background: bool = False
    # The label of the model that `/model` has chosen since the last reply, which was `model`'s.
    next_model: str = ""


@dataclass(frozen=True, slots=True)
class Project:
    path: str
    name: str
    sessions: tuple[SessionEntry, ...]


@dataclass(frozen=True, slots=True)
class Catalog:
    """Everything newest first. `sessions` is by path, subagents included; `unread` files still wait to be scanned.

    `skipped` counts, by path, the damaged or oversized lines that may have held a handoff or a title. `aliases` gives
    the listed id for each other id that a copy of a handoff has.
    """

    projects: tuple[Project, ...] = ()
    sessions: Mapping[str, SessionEntry] = field(default_factory=dict)
    handoffs: tuple[Handoff, ...] = ()
    files: int = 0
    unread: int = 0
    unreadable: Mapping[str, str] = field(default_factory=dict)
    skipped: Mapping[str, int] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)

    def session(self, session_id: str) -> SessionEntry | None:
        return next((entry for entry in self.sessions.values() if entry.id == session_id and not entry.subagent), None)

    def handoffs_in(self, entry: SessionEntry) -> list[Handoff]:
        """A session's handoffs, oldest first, with those that it copied as they are listed."""
        if not entry.copies:
            return list(entry.handoffs)
        listed = {handoff.id: handoff for handoff in self.handoffs}
        held = sorted((*entry.copies, *entry.handoffs), key=lambda handoff: (not handoff.archived, handoff.offset))
        return [listed[identity] for identity in dict.fromkeys(self.aliases.get(h.id, h.id) for h in held)]

    def last_handoff(self, entry: SessionEntry) -> Handoff | None:
        """Older clients write a subagent's into the session's file. One of those counts only if there is no other."""
        return max(reversed(self.handoffs_in(entry)), key=lambda h: h.subagent == entry.subagent, default=None)
