"""The running sessions, a row each, for the board and for `passdown status`."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from passdown.catalog.model import Catalog, SessionEntry
from passdown.host import tmux
from passdown.host.registry import Running, running_sessions
from passdown.host.repos import path_parts, project_of
from passdown.ledger.gauge import Gauge
from passdown.services.library import Library
from passdown.services.live.activity import Activity, indexed_activities, own_handoffs
from passdown.services.live.gauge import gauge_of
from passdown.services.live.needs import Need, need_of

_STATUSES = ("idle", "shell", "busy", "waiting")


class Places(NamedTuple):
    """Each running session with its pane, and those in this tmux window, the likeliest first."""

    everywhere: Sequence[tuple[Running, tmux.TmuxPane | None]] = ()
    next_door: Sequence[tuple[Running, tmux.TmuxPane]] = ()


@dataclass(frozen=True, slots=True)
class SessionStatus:
    """One row. `project` is a name. Until the ledger is read, `open_tasks` is None and `lost` is empty."""

    entry: SessionEntry
    running: Running
    pane: tmux.TmuxPane | None
    project: str
    gauge: Gauge
    near_limit: bool
    handoffs: int
    open_tasks: int | None
    wants: Need
    lost: str

    @property
    def window(self) -> str:
        return self.pane.window_name if self.pane else ""

    @property
    def headless(self) -> bool:
        return self.running.headless or (self.entry.headless and not self.running.pane)

    @property
    def status(self) -> str:
        """Claude Code's own, `asking` when it is idle after a question, or `running` when it gives none."""
        if self.running.idle and self.wants.reason and not self.wants.stopped:
            return "asking"
        return self.running.status if self.running.status in _STATUSES else "running"

    @property
    def since(self) -> float:
        """When that status began. Without the registry's word for it, a resting session's last message tells."""
        return self.running.since or (self.entry.updated if self.entry.path and self.status != "busy" else 0.0)

    @property
    def need(self) -> str:
        """Why it needs the person, if it does."""
        if self.wants.reason:
            return self.wants.reason
        return "due to compact" if self.gauge.over else "near compaction" if self.near_limit else ""


def current_statuses(library: Library, catalog: Catalog, *, losses: bool) -> tuple[SessionStatus, ...]:
    """The rows, read all at once for a command. Without `losses` no handoff is audited."""
    running = running_sessions(library.homes)
    activities = indexed_activities(library, catalog, running, losses)
    return statuses(library, catalog, locate(library, running, next_door=False), activities)


def locate(library: Library, sessions: Sequence[Running], *, next_door: bool = True) -> Places:
    panes = tmux.panes() if sessions and not library.sandboxed else []
    everywhere = [(session, tmux.pane_of(session, panes)) for session in sessions]
    return Places(everywhere, tmux.next_door(sessions, panes) if panes and next_door else [])


def statuses(
    library: Library, catalog: Catalog, places: Places, activities: Mapping[str, Activity]
) -> tuple[SessionStatus, ...]:
    """The rows in the order that the processes started, so that none moves. `activities` are by path."""
    # Two processes can hold one session. Then the one next door counts, else an interactive one.
    candidates = [*sorted(places.everywhere, key=lambda pair: not pair[0].headless), *reversed(places.next_door)]
    names = {project.path: project.name for project in catalog.projects}
    rows = []
    for running, pane in {pair[0].session_id: pair for pair in candidates}.values():
        entry = catalog.session(running.session_id)
        if entry is None and not library.will_hold(running):
            continue
        entry = entry or _unwritten(running)
        activity = activities.get(entry.path, Activity()) if entry.path else Activity(open_tasks=0)
        gauge = gauge_of(library, entry, catalog.handoffs, running)
        rows.append(
            SessionStatus(
                entry,
                running,
                pane,
                names.get(entry.project) or "".join(path_parts(entry.project)[-1:]),
                gauge,
                gauge.near(library.config.warn_percent),
                len(own_handoffs(catalog, entry)),
                activity.open_tasks,
                need_of(running, entry.path, asking=activity.asking and running.idle and not running.headless),
                activity.lost,
            )
        )
    return tuple(sorted(rows, key=lambda row: (row.running.started, row.running.pid, row.running.entry)))


def _unwritten(running: Running) -> SessionEntry:
    """A session has no transcript until its first prompt."""
    project = project_of(running.cwd)
    return SessionEntry(
        running.session_id, "", "New session", project, running.cwd, updated=time.time(), headless=running.headless
    )
