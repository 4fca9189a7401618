"""The thread that keeps a snapshot of transcripts and running sessions up to date."""

import queue
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from passdown.catalog.model import Catalog, Project, SessionEntry
from passdown.catalog.watcher import Watcher
from passdown.errors import describe_crash
from passdown.host import tmux
from passdown.host.registry import Running, running_sessions
from passdown.host.repos import path_parts, project_of
from passdown.ledger.gauge import Gauge
from passdown.services.gauge import gauge_of
from passdown.services.library import Library
from passdown.services.lookup import newest_session

_POLL_SECONDS, _SAVE_SECONDS = 1, 10
_SWEEP_SECONDS, _UNWATCHED_SWEEP_SECONDS = 30, 1
_FIRST_SLICE, _SLICE = 0.01, 0.1

_Located = tuple[Running, tmux.Pane | None]


@dataclass(frozen=True, slots=True)
class Snapshot:
    """`running`, `panes` and `gauges` are by session id. `next_door` are this tmux window's, the likeliest first."""

    catalog: Catalog = field(default_factory=Catalog)
    running: Mapping[str, Running] = field(default_factory=dict)
    panes: Mapping[str, tmux.Pane] = field(default_factory=dict)
    gauges: Mapping[str, Gauge] = field(default_factory=dict)
    next_door: tuple[str, ...] = ()
    newest: SessionEntry | None = None
    indexed: bool = False
    trouble: str = ""


class Monitor(threading.Thread):
    """It alone uses the library's scanner. `publish` is called on this thread."""

    def __init__(self, library: Library, publish: Callable[[Snapshot], None]) -> None:
        super().__init__(name="live", daemon=True)
        self._library, self._scanner, self._publish = library, library.scanner, publish
        self._hints: queue.SimpleQueue[set[str] | None] = queue.SimpleQueue()
        self._watcher = Watcher(library.roots, self._hints.put)
        self._stopping, self._painted = threading.Event(), threading.Event()
        self._snapshot, self._catalog = Snapshot(), Catalog()
        self._seen: object = None
        self._located: tuple[tuple[Running, ...], Sequence[_Located], Sequence[_Located]] = ((), (), ())
        self._running_paths: set[str] = set()
        self._swept = self._saved = self._sweep_cost = self._publish_cost = 0.0
        self._unsaved = False

    def carry_on(self) -> None:
        """After the first snapshot the thread waits for this, so that indexing does not slow the first screen."""
        self._painted.set()

    def stop(self) -> None:
        self._stopping.set()
        self._painted.set()
        self._hints.put(set())
        if self.is_alive():
            self.join(5)
        self._watcher.stop()

    def run(self) -> None:
        self._hints.put(None)
        self._guarded(lambda: self._turn(_FIRST_SLICE))
        self._painted.wait()
        if not self._stopping.is_set():
            self._watcher.start()
        while not self._stopping.is_set():
            self._guarded(lambda: self._turn(max(_SLICE, 5 * self._publish_cost)))
        self._guarded(self._save)

    def _guarded(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception as error:
            self._publish(replace(self._snapshot, trouble=f"A bug disturbed reading: {describe_crash(error)}"))
            self._stopping.wait(1)

    def _turn(self, seconds: float) -> None:
        changed = self._look() or self._scanner.busy or self._seen is None
        running = running_sessions(self._library.homes)
        if self._seen is None:
            self._scanner.prefer({session.session_id for session in running})
        self._scanner.work(seconds)
        seen = (running, self._library.database.stamp(), self._watcher.trouble, self._scanner.trouble)
        if changed or seen != self._seen:
            started = time.thread_time()
            self._catalog = self._scanner.catalog() if changed else self._catalog
            self._seen, self._snapshot = seen, self._snap(running)
            self._publish(self._snapshot)
            self._publish_cost, self._unsaved = time.thread_time() - started, self._unsaved or changed
        if self._unsaved and self._painted.is_set():
            if time.monotonic() - self._saved > _SAVE_SECONDS and not self._scanner.busy:
                self._save()
            elif changed and not self._scanner.busy:
                self._scanner.archive(self._catalog)

    def _save(self) -> None:
        self._scanner.save(self._catalog)
        self._saved, self._unsaved = time.monotonic(), False

    def _look(self) -> bool:
        """Wait for hints, and have the scanner look where they point."""
        hints: list[set[str] | None] = []
        try:
            hints.append(self._hints.get(block=not self._scanner.busy, timeout=_POLL_SECONDS))
            while True:
                hints.append(self._hints.get_nowait())
        except queue.Empty:
            pass
        # The more files there are, the rarer the sweeps, so that idling costs the same.
        pause = max(_SWEEP_SECONDS, 1000 * self._sweep_cost)
        if self._watcher.trouble or not self._catalog.files:
            pause = max(_UNWATCHED_SWEEP_SECONDS, 50 * self._sweep_cost)
        if None not in hints and time.monotonic() - self._swept < pause:
            return self._scanner.look(self._running_paths.union(*filter(None, hints)))
        started = time.thread_time()
        changed = self._scanner.look()
        self._swept, self._sweep_cost = time.monotonic(), time.thread_time() - started
        return changed

    def _snap(self, sessions: tuple[Running, ...]) -> Snapshot:
        catalog, before = self._catalog, self._snapshot
        if sessions != self._located[0]:
            listed = tmux.panes() if sessions and not self._library.sandboxed else []
            found = [(session, tmux.pane_of(session, listed)) for session in sessions]
            self._located = (sessions, found, tmux.next_door(sessions, listed) if listed else [])
        # Two processes can hold one session. Then the one next door counts.
        _, elsewhere, neighbours = self._located
        located = {session.session_id: (session, pane) for session, pane in [*elsewhere, *reversed(neighbours)]}
        entries = {identity: catalog.session(identity) for identity in located}
        self._running_paths = {entry.path for entry in entries.values() if entry}
        running = {key: s for key, (s, _) in located.items() if entries[key] or self._library.will_hold(s)}
        panes = {key: pane for key, (_, pane) in located.items() if pane}
        next_door = tuple(session.session_id for session, _ in neighbours if session.session_id in running)
        for identity, session in running.items():
            catalog = catalog if entries[identity] else _with_unwritten(catalog, session)
        watching = self._watcher.trouble and f"Looking for changes by polling: {self._watcher.trouble}"
        return Snapshot(
            catalog,
            running,
            panes,
            {key: gauge_of(self._library, entry, catalog.handoffs) for key, entry in entries.items() if entry},
            next_door,
            before.newest if before.indexed and before.newest else newest_session(catalog),
            before.indexed or not self._scanner.busy,
            self._scanner.trouble or watching,
        )


def _with_unwritten(catalog: Catalog, running: Running) -> Catalog:
    """A session has no transcript until its first prompt."""
    path = project_of(running.cwd)
    entry = SessionEntry(running.session_id, "", "New session", path, running.cwd, updated=time.time())
    blank = Project(path, "".join(path_parts(path)[-1:]), ())
    project = next((project for project in catalog.projects if project.path == path), blank)
    others = (other for other in catalog.projects if other is not project)
    projects = (replace(project, sessions=(entry, *project.sessions)), *others)
    return replace(catalog, projects=projects, sessions={**catalog.sessions, f"unwritten:{entry.id}": entry})
