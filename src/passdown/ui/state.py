"""The state that every page shares: the snapshot, the selected session, the target and their overviews.

The services that read transcripts are imported when first used, since the start-up budget has no room for them.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from textual.app import App
from textual.timer import Timer

from passdown.catalog.model import SessionEntry
from passdown.focus.model import Choices
from passdown.handoff.model import Handoff
from passdown.host.paths import working_dir
from passdown.services.library import Library
from passdown.services.live.monitor import Snapshot
from passdown.ui.draw.spans import Span
from passdown.ui.jobs import JobQueue, Queues
from passdown.ui.keymap import first_key, keymap

if TYPE_CHECKING:
    from passdown.services.audit import Audits
    from passdown.services.live.send import Sender, Waiting
    from passdown.services.overview import Overview
    from passdown.services.pins import PinEditor

_REMEMBERED = 8
_NOTICE_SECONDS = 4
_WARNING_SECONDS = 10
# Emptying Claude Code's box makes no snapshot, so a send that waits looks this often.
_RETRY_SECONDS = 0.5
LINE = "the line"


class Following(NamedTuple):
    """A running session is followed by its process, which stays the same through `/clear`."""

    session_id: str
    pid: int | None


class Hooks(NamedTuple):
    """`carries` is whether a carried brief will arrive, and `improvable` whether installing would change anything."""

    state: str = ""
    carries: bool = False
    improvable: bool = False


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
        self.handoff: Handoff | None = None
        self.hooks = Hooks()
        self.writes = 0
        self.keymap = keymap(library.config)
        self.sender: Sender | None = None  # Made at the first send.
        self._retry: Timer | None = None
        self._hooks_seen: object = None
        self.overviews: dict[str, Overview] = {}
        self._errors: dict[str, str] = {}
        self._follows_by_itself = True
        self._awake = False

    @cached_property
    def audits(self) -> "Audits":
        from passdown.services.audit import Audits

        return Audits(self.library)

    @cached_property
    def pin_editor(self) -> "PinEditor":
        """Its methods are for the target queue alone."""
        from passdown.services.pins import PinEditor  # Late, for the start-up budget.

        return PinEditor(self.library.store)

    @property
    def waiting(self) -> Mapping[str, "Waiting"]:
        """The sends that wait, by session id."""
        return self.sender.waiting if self.sender else {}

    @property
    def target(self) -> SessionEntry | None:
        """The selected session if it is running, else the followed one, else the selected one.

        A subagent stands for its session. A headless run gives way to any interactive session that is running.
        """
        catalog, selected = self.snapshot.catalog, self.selected
        if selected and selected.subagent:
            selected = catalog.session(selected.id) or selected
        followed = catalog.session(self.following.session_id) if self.following else None
        rows = {row.entry.id: row for row in self.snapshot.board}
        order = [selected, followed] if selected and selected.id in rows else [followed, selected]
        candidates = [entry for entry in order if entry]
        if interactive := [row.entry for row in rows.values() if not row.headless]:
            attended = (entry for entry in candidates if not rows.get(entry.id, entry).headless)
            return next(attended, interactive[0] if candidates else None)
        return next(iter(candidates), None)

    def key_for(self, name: str) -> str:
        return first_key(self.keymap, name)

    def cancel_key(self, send: "Waiting") -> str:
        return self.key_for("send" if send.what == LINE else "send_text")

    def overview(self, entry: SessionEntry | None) -> "Overview | None":
        return None if entry is None or self.obstacle(entry) else self.overviews.get(entry.id)

    def obstacle(self, entry: SessionEntry | None) -> str:
        """Why the session has no overview, and so no focus line."""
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
        self.retry_sends()

    def retry_sends(self) -> None:
        if self._retry:
            self._retry.stop()
        self._retry = (
            self._app.set_timer(_RETRY_SECONDS, partial(self.deliver, self.retry_sends)) if self.waiting else None
        )
        if self.sender:
            self.sender.update(self.snapshot)

    def select(self, entry: SessionEntry | None, handoff: Handoff | None = None) -> None:
        before, self.selected, self.handoff = self.selected, entry, handoff
        if (before and before.path) != (entry and entry.path) or before is None:
            self.reload()

    def follow(self, entry: SessionEntry | None) -> None:
        running = self.snapshot.running.get(entry.id) if entry else None
        self.following = entry and Following(entry.id, running.pid if running else None)
        self._follows_by_itself = entry is not None
        self.redraw()
        self.reload()

    def reload(self) -> None:
        target = self.target
        other = None if target and self.selected and self.selected.path == target.path else self.selected
        if self._awake and (seen := (target and target.cwd, self.snapshot.settings)) != self._hooks_seen:
            self._hooks_seen = seen
            self.check_hooks()
        for queue, entry in ((self.queues.target, target), (self.queues.selected, other)):
            if self._awake and entry and not (entry.archived or entry.subagent):
                loaded, failed = partial(self._loaded, entry), partial(self._failed, entry)
                queue.submit(self.loader(entry), loaded, key="load", failed=failed)

    def with_overview(self, then: Callable[[SessionEntry, "Overview"], None]) -> None:
        """Act on the target as it is this moment, after every change that the person has asked for."""
        entry = self.target
        if entry is None or entry.archived or entry.subagent:
            self.complain(self.obstacle(entry))
        else:
            self.queues.target.submit(self.loader(entry), partial(then, entry))

    def write(self, change: Callable[[], object], then: Callable[[], object] = lambda: None) -> None:
        """Change the store. Quitting waits for this queue."""
        self.writes += 1
        self.queues.target.submit(change, lambda _: then())
        self.reload()

    def choose(self, entry: SessionEntry, change: Callable[[Choices], Choices]) -> None:
        if overview := self.overviews.get(entry.id):
            self.write(partial(self.library.store.choose, entry.id, overview.drafted.session.epoch, change))

    def check_hooks(self) -> None:
        def look() -> Hooks:
            from passdown.hooks.install.status import hook_status

            found = hook_status(cwd)
            return Hooks(found.state, found.carries, found.improvable)

        def note(hooks: Hooks) -> None:
            if hooks != self.hooks:
                self.hooks = hooks
                self.redraw()

        cwd = self.target.cwd if self.target else working_dir()
        if self.library.sandboxed:
            note(Hooks(carries=True))
        else:
            self.queues.selected.submit(look, note, key="hooks")

    def loader(self, entry: SessionEntry) -> Callable[[], "Overview"]:
        def load() -> "Overview":
            from passdown.services.overview import overview_of

            return overview_of(self.library, entry, catalog)

        catalog = self.snapshot.catalog
        return load

    def _loaded(self, entry: SessionEntry, overview: "Overview") -> None:
        recovered = self._errors.pop(entry.id, None)
        before, self.overviews[entry.id] = self.overviews.pop(entry.id, None), overview
        if before == overview and before is not None:
            self.overviews[entry.id] = before
        if len(self.overviews) > _REMEMBERED:
            target = self.target
            del self.overviews[next(key for key in self.overviews if not target or key != target.id)]
        if recovered or self.overviews[entry.id] is not before:
            self.redraw()

    def _failed(self, entry: SessionEntry, message: str) -> None:
        if self._errors.get(entry.id) != message:
            self._errors = dict([*self._errors.items(), (entry.id, message)][-_REMEMBERED:])
            self.redraw()
