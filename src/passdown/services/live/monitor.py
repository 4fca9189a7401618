"""The thread that keeps a snapshot of transcripts and running sessions up to date."""

import queue
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from passdown.catalog.discovery import signature
from passdown.catalog.model import Catalog, Project, SessionEntry
from passdown.catalog.watcher import Watcher
from passdown.errors import describe_crash
from passdown.host import heap, tmux
from passdown.host.registry import Registry, Running
from passdown.services.library import Library
from passdown.services.live.activity import LiveActivities
from passdown.services.live.status import Places, SessionStatus, locate, statuses
from passdown.services.lookup import newest_session

_POLL_SECONDS = 1
_SAVE_SECONDS = 10
_WINDOWS_SECONDS = 10
_SWEEP_SECONDS = 30
_UNWATCHED_SWEEP_SECONDS = 1
# The seconds of indexing before the first snapshot, and between two later ones.
_FIRST_SLICE = 0.01
_SLICE = 0.1
# When changes come less than this far apart, the thread rests after each snapshot: this many times as long as making
# it took, and at most `_POLL_SECONDS`. It would otherwise keep running, and a key would share the interpreter with it.
_BURST_SECONDS = 0.2
_REST_FACTOR = 20


@dataclass(frozen=True, slots=True)
class Snapshot:
    """`running` and `panes` are by session id. `next_door` are this tmux window's, the likeliest first."""

    catalog: Catalog = field(default_factory=Catalog)
    running: Mapping[str, Running] = field(default_factory=dict)
    panes: Mapping[str, tmux.TmuxPane] = field(default_factory=dict)
    next_door: tuple[str, ...] = ()
    newest: SessionEntry | None = None
    indexed: bool = False
    trouble: str = ""
    board: tuple[SessionStatus, ...] = ()
    # Differs whenever the user's settings.json has changed.
    settings: tuple[object, ...] = ()
    # Differs whenever the store has changed.
    stored: object = None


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
        self._places, self._activities = Places(), LiveActivities(library)
        self._registry = Registry(library.homes)
        self._board_shown = self._board_due = False
        self._settings_files = [f"{home}/settings.json" for home in library.homes]
        self._located = self._swept = self._saved = self._sweep_cost = self._publish_cost = 0.0
        self._unsaved = False
        self._rested = self._waited = 0.0

    def carry_on(self) -> None:
        """After the first snapshot the thread waits for this, so that indexing does not slow the first screen."""
        self._painted.set()

    def show_board(self, shown: bool) -> None:
        """The board's figures are read only while it is shown, but for the questions that the tree marks too."""
        self._board_shown, self._board_due = shown, True
        self._hints.put(set())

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
            if self._waited < _BURST_SECONDS and not (self._scanner.busy or self._activities.behind):
                self._stopping.wait(self._rested - time.monotonic())
        self._guarded(self._save)

    def _guarded(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Exception as error:
            self._publish(replace(self._snapshot, trouble=f"A bug disturbed reading: {describe_crash(error)}"))
            self._stopping.wait(1)

    def _turn(self, seconds: float) -> None:
        changed = self._look() or self._scanner.busy or self._seen is None
        running = self._registry.running()
        if self._seen is None:
            self._scanner.prefer({session.session_id for session in running})
        self._scanner.work(seconds)
        if self._seen is None and not self._scanner.busy:
            self._scanner.look(())
        self._locate(running)
        started = time.thread_time()
        self._catalog = self._scanner.catalog() if changed else self._catalog
        arranging = time.thread_time() - started
        read = self._read_board(running, seconds, changed)
        settings = tuple(map(signature, self._settings_files))
        troubles = (self._watcher.trouble, self._scanner.trouble)
        seen = (self._places, self._board_shown, settings, self._library.database.stamp(), troubles)
        if changed or read or seen != self._seen:
            started = time.thread_time() - arranging
            self._seen, self._snapshot = seen, self._snap(settings)
            self._publish(self._snapshot)
            self._publish_cost, self._unsaved = time.thread_time() - started, self._unsaved or changed
            self._rested = time.monotonic() + min(_POLL_SECONDS, _REST_FACTOR * self._publish_cost)
        if self._unsaved and self._painted.is_set():
            if time.monotonic() - self._saved > _SAVE_SECONDS and not self._scanner.busy:
                self._save()
            elif changed and not self._scanner.busy:
                self._scanner.archive(self._catalog)
            heap.trim()

    def _locate(self, running: tuple[Running, ...]) -> None:
        """A window can be renamed, or a pane moved, with no sign in the registry."""
        stale = self._board_shown and time.monotonic() - self._located > _WINDOWS_SECONDS
        if stale or running != tuple(session for session, _ in self._places.everywhere):
            self._places, self._located = locate(self._library, running), time.monotonic()
            self._board_due = True

    def _read_board(self, running: tuple[Running, ...], seconds: float, changed: bool) -> bool:
        self._board_due |= changed
        if not self._board_due or self._seen is None:
            return False
        shown = self._board_shown
        sessions = [session for session in running if shown or (session.idle and not session.headless)]
        read = self._activities.refresh(self._catalog, sessions, seconds, self._stopping.is_set, losses=shown)
        self._board_due = self._activities.behind or self._activities.put_off
        return read

    def _save(self) -> None:
        self._scanner.save(self._catalog)
        self._saved, self._unsaved = time.monotonic(), False

    def _look(self) -> bool:
        """Wait for hints, and have the scanner look where they point."""
        hints: list[set[str] | None] = []
        reading, started = self._activities.behind, time.monotonic()
        try:
            hints.append(self._hints.get(block=not (self._scanner.busy or reading), timeout=_POLL_SECONDS))
            while True:
                hints.append(self._hints.get_nowait())
        except queue.Empty:
            self._waited = time.monotonic() - started
        # The more files there are, the rarer the sweeps, so that idling costs the same.
        pause = max(_SWEEP_SECONDS, 1000 * self._sweep_cost)
        if self._watcher.trouble or not self._catalog.files:
            pause = max(_UNWATCHED_SWEEP_SECONDS, 50 * self._sweep_cost)
        if None not in hints and time.monotonic() - self._swept < pause:
            # Some file systems give no events, so the sessions that may be writing are looked at in any case.
            recent = time.time() - _SWEEP_SECONDS
            rows = (r for r in self._snapshot.board if not r.running.idle or max(r.since, r.entry.updated) > recent)
            return self._scanner.look({row.entry.path for row in rows if row.entry.path}.union(*filter(None, hints)))
        started = time.thread_time()
        # The first titles do not wait for the archive, unless they are all that there is to read.
        changed = self._scanner.look(store=self._seen is not None)
        self._swept, self._sweep_cost = time.monotonic(), time.thread_time() - started
        return changed

    def _snap(self, settings: tuple[object, ...]) -> Snapshot:
        before, activities = self._snapshot, self._activities.known
        board = statuses(self._library, self._catalog, self._places, activities)
        catalog, by_id = self._catalog, {row.entry.id: row for row in board}
        for row in board:
            catalog = catalog if row.entry.path else _with_unwritten(catalog, row)
        watching = self._watcher.trouble and f"Looking for changes by polling: {self._watcher.trouble}"
        return Snapshot(
            catalog,
            {key: row.running for key, row in by_id.items()},
            {key: row.pane for key, row in by_id.items() if row.pane},
            _followable(self._places, by_id),
            before.newest if before.indexed and before.newest else newest_session(catalog),
            before.indexed or not self._scanner.busy,
            self._scanner.trouble or watching,
            board,
            settings,
            self._library.database.stamp(),
        )


def _followable(places: Places, rows: Mapping[str, SessionStatus]) -> tuple[str, ...]:
    """A headless run is one only while no interactive session runs."""
    interactive = {key for key, row in rows.items() if not row.headless}
    return tuple(running.session_id for running, _ in places.next_door if running.session_id in (interactive or rows))


def _with_unwritten(catalog: Catalog, row: SessionStatus) -> Catalog:
    entry = row.entry
    project = next((p for p in catalog.projects if p.path == entry.project), Project(entry.project, row.project, ()))
    others = (other for other in catalog.projects if other is not project)
    projects = (replace(project, sessions=(entry, *project.sessions)), *others)
    return replace(catalog, projects=projects, sessions={**catalog.sessions, f"unwritten:{entry.id}": entry})
