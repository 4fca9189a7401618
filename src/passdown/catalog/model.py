"""What the library knows, as values: projects, their sessions, and those sessions' handoffs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from passdown.handoff.model import Handoff


class SessionEntry(NamedTuple):
    """One transcript, or what the archive has of it. Handoffs are oldest first. A subagent's `id` is its session's."""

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


@dataclass(frozen=True, slots=True)
class Project:
    path: str
    name: str
    sessions: tuple[SessionEntry, ...]


@dataclass(frozen=True, slots=True)
class Catalog:
    """Everything newest first. `sessions` is by path, subagents included; `unread` files still wait to be scanned.

    `skipped` counts, by path, the damaged or oversized lines that may have held a handoff or a title.
    """

    projects: tuple[Project, ...] = ()
    sessions: Mapping[str, SessionEntry] = field(default_factory=dict)
    handoffs: tuple[Handoff, ...] = ()
    files: int = 0
    unread: int = 0
    unreadable: Mapping[str, str] = field(default_factory=dict)
    skipped: Mapping[str, int] = field(default_factory=dict)

    def session(self, session_id: str) -> SessionEntry | None:
        return next((entry for entry in self.sessions.values() if entry.id == session_id and not entry.subagent), None)
