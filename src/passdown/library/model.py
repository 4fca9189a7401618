"""What the library knows, as values: projects, their sessions, and those sessions' handoffs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from passdown.transcript.events import Trigger


class Handoff(NamedTuple):
    """Everything but the text. `sections` pairs keys with titles; `time` is `timestamp` in seconds."""

    id: str
    session_id: str
    project: str
    path: str
    title: str
    line: int
    offset: int
    timestamp: str
    time: float
    version: str
    model: str
    trigger: Trigger | None
    focus: str | None
    pre_tokens: int | None
    post_tokens: int | None
    subagent: bool
    sections: tuple[tuple[str, str], ...]
    inherited: bool = False
    hook_focus: str | None = None
    archived: bool = False

    @property
    def headless(self) -> bool:
        """Whether it has none of the usual sections, as when an error notice was stored for a summary."""
        return all(key == "other" for key, _ in self.sections)

    @property
    def kind(self) -> str:
        """How it came about, in a word or two."""
        if self.focus:
            return "focused"
        return f"{self.trigger or 'compacted'}{' + hook' if self.hook_focus else ''}"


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
