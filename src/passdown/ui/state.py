"""The state that every page shares: the snapshot, the selected session, the target and their presents."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from textual.app import App
from textual.timer import Timer

from passdown.catalog.model import SessionEntry
from passdown.focus.model import Choices
from passdown.host.paths import working_dir
from passdown.services.library import Library
from passdown.services.monitor import Snapshot
from passdown.ui.draw.spans import Span
from passdown.ui.jobs import JobQueue, Queues

if TYPE_CHECKING:
    from passdown.services.audit import Audits
    from passdown.services.now import Present
    from passdown.services.search import Search

_REMEMBERED = 8
_NOTICE_SECONDS, _WARNING_SECONDS = 4, 10


class Following(NamedTuple):
    """A running session is followed by its process, which stays the same through `/clear`."""

    session_id: str
    pid: int | None


class AppState:
    """Used on the UI thread only. `redraw` is called when there is something new to show."""

    def __init__(self, app: App[Any], library: Library, redraw: Callable[[], None]) -> None:
        self._app, self.library, self.redraw = app, library, redraw
        self.queues = Queues(*(JobQueue(self.deliver, self.complain) for _ in Queues._fields))
        self.notice: Span | None = None
        self._notice_timer: Timer | None = None
        self.snapshot = Snapshot()
        self.selected: SessionEntry | None = None
        self.following: Following | None = None
        self.hooks = ""
        self.presents: dict[str, Present] = {}
        self._errors: dict[str, str] = {}
        self._follows_by_itself = True
        self._awake = False

    @cached_property
    def audits(self) -> "Audits":
        from passdown.services.audit import Audits

        return Audits(self.library)

    @cached_property
    def search(self) -> "Search":
        """For the search queue alone."""
        from passdown.services.search import Search

        return Search(self.library.text)

    @property
    def target(self) -> SessionEntry | None:
        """The followed session, else the selected one; for a subagent, its session."""
        catalog = self.snapshot.catalog
        if self.following and (followed := catalog.session(self.following.session_id)):
            return followed
        if self.selected and self.selected.subagent:
            return catalog.session(self.selected.id) or self.selected
        return self.selected

    def present(self, entry: SessionEntry | None) -> "Present | None":
        return None if entry is None or self.obstacle(entry) else self.presents.get(entry.id)

    def obstacle(self, entry: SessionEntry | None) -> str:
        """Why the session has no present, and so no focus line."""
        if entry is None:
            return "There is no session to draft for yet."
        if entry.archived:
            return "This session's transcript is gone, so there is nothing to compact."
        return "A subagent cannot be given a focus." if entry.subagent else self._errors.get(entry.id, "")

    def say(self, text: str, role: str = "") -> None:
        """Show a notice in the last row, for a while or until the next key."""
        if self._notice_timer:
            self._notice_timer.stop()
        self.notice = (text, f"{role} bold") if text else None
        if text:
            seconds = _WARNING_SECONDS if role in ("warn", "bad", "accent") else _NOTICE_SECONDS
            self._notice_timer = self._app.set_timer(seconds, partial(self.say, ""))
        self.redraw()

    def complain(self, text: str) -> None:
        self.say(text, "warn")

    def deliver(self, outcome: Callable[[], object]) -> None:
        """Run it on the UI thread. Any thread may ask."""
        with suppress(RuntimeError):  # The event loop has closed.
            self._app.call_later(lambda: self._app.is_running and outcome())

    def wake(self) -> None:
        """Start reading sessions. Until the first screen is painted, that would only hold it up."""
        self._awake = True
        self.check_hooks()
        self.reload()

    def take(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        if self.selected:
            self.selected = snapshot.catalog.sessions.get(self.selected.path, self.selected)
        if self.following and self.following.pid:
            alive = next((r for r in snapshot.running.values() if r.pid == self.following.pid), None)
            if alive and alive.session_id != self.following.session_id:
                self.complain("Claude Code began another session, and the line is now for that one")
            self.following = Following(alive.session_id, alive.pid) if alive else None
        elif self.following and not snapshot.catalog.session(self.following.session_id):
            self.following = None
        if self.following is None and self._follows_by_itself and snapshot.next_door:
            self.following = Following(snapshot.next_door[0], snapshot.running[snapshot.next_door[0]].pid)
        self.redraw()
        self.reload()

    def select(self, entry: SessionEntry | None) -> None:
        before, self.selected = self.selected, entry
        if (before and before.path) != (entry and entry.path) or before is None:
            self.reload()

    def follow(self, entry: SessionEntry | None) -> None:
        running = self.snapshot.running.get(entry.id) if entry else None
        self.following = entry and Following(entry.id, running.pid if running else None)
        self._follows_by_itself = entry is not None
        self.redraw()
        self.reload()

    def reload(self) -> None:
        other = None if self.selected is self.target else self.selected
        for queue, entry in ((self.queues.target, self.target), (self.queues.selected, other)):
            if self._awake and entry and not (entry.archived or entry.subagent):
                loaded, failed = partial(self._loaded, entry), partial(self._failed, entry)
                queue.submit(self._loader(entry), loaded, key="load", failed=failed)

    def with_present(self, then: Callable[[SessionEntry, "Present"], None]) -> None:
        """Act on the target as it is this moment, after every change that the person has asked for."""
        entry = self.target
        if entry is None or entry.archived or entry.subagent:
            self.complain(self.obstacle(entry))
        else:
            self.queues.target.submit(self._loader(entry), partial(then, entry))

    def write(self, change: Callable[[], object], then: Callable[[], object] = lambda: None) -> None:
        """Change the store. Quitting waits for this queue."""
        self.queues.target.submit(change, lambda _: then())
        self.reload()

    def choose(self, entry: SessionEntry, change: Callable[[Choices], Choices]) -> None:
        if present := self.presents.get(entry.id):
            self.write(partial(self.library.store.choose, entry.id, present.drafted.session.epoch, change))

    def check_hooks(self) -> None:
        def look() -> str:
            from passdown.hooks.install import hooks_state

            return hooks_state(cwd)

        def note(state: str) -> None:
            if state != self.hooks:
                self.hooks = state
                self.redraw()

        cwd = self.target.cwd if self.target else working_dir()
        if not self.library.sandboxed:
            self.queues.selected.submit(look, note, key="hooks")

    def _loader(self, entry: SessionEntry) -> Callable[[], "Present"]:
        def load() -> "Present":
            from passdown.services.now import present_of

            return present_of(self.library, entry, catalog)

        catalog = self.snapshot.catalog
        return load

    def _loaded(self, entry: SessionEntry, present: "Present") -> None:
        recovered = self._errors.pop(entry.id, None)
        before, self.presents[entry.id] = self.presents.pop(entry.id, None), present
        if before == present and before is not None:
            self.presents[entry.id] = before
        if len(self.presents) > _REMEMBERED:
            target = self.target
            del self.presents[next(key for key in self.presents if not target or key != target.id)]
        if recovered or self.presents[entry.id] is not before:
            self.redraw()

    def _failed(self, entry: SessionEntry, message: str) -> None:
        if self._errors.get(entry.id) != message:
            self._errors[entry.id] = message
            self.redraw()
