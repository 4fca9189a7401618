"""The tree, the panes for what its cursor is on, and moving between them."""

import re
from collections.abc import Callable
from functools import partial

from textual.containers import Container
from textual.timer import Timer

from passdown.catalog.model import SessionEntry
from passdown.handoff.model import Handoff
from passdown.services.live.monitor import Snapshot
from passdown.ui import keys
from passdown.ui.draw.project import SessionKey
from passdown.ui.pages.page import Page
from passdown.ui.preview.row import Preview
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Lines
from passdown.ui.widgets.panes import Panes
from passdown.ui.widgets.session_tree import SessionTree

# Reading ahead and auditing wait until the cursor has rested this long, so that they never slow a paint.
_READ_AHEAD_SECONDS = 0.06
_AUDIT_SECONDS = 0.35
_NARROWEST_TREE = 32
_WIDEST_TREE = 48
_TALLEST_TREE = 12
_FOCUS_ROWS = 3
# The width that the tree leaves to the panes where it can.
_TWO_COLUMNS = 124
_ABSENT = {
    "0": "This was given no focus",
    keys.STANDING: "There is no Standing section here",
    keys.GIVEN_BACK: "Nothing was given back here",
}


class Browser(Page):
    """The focus is either in the tree or in the panes. Zooming gives that one the whole page."""

    BOXED = True
    AUTO_FOCUS = "#tree"

    def __init__(self, state: AppState) -> None:
        self.sessions, self.panes, self._heading = SessionTree(self.tree_moved), Panes(), Lines(id="heading")
        self._detail = Container(self._heading, self.panes, id="detail")
        self.preview = Preview(state)
        self._snapshot: Snapshot | None = None
        self._touched = self._zoomed = False
        self._opened_on = ""
        self._rested_on: object = None
        self._rest_timers: list[Timer] = []
        # What waits for the panes to show the selected row, since a handoff takes a moment to read.
        self._on_arrival: Callable[[], None] | None = None
        self._loading = False
        self._matched: object = None
        super().__init__(state, Container(self.sessions, self._detail, id="body"))

    @property
    def in_tree(self) -> bool:
        return self.focused is not self.panes

    def fit_body(self) -> None:
        """In a narrow terminal the tree stands above the panes, and gives them its rows while they are read."""
        width, height = self.app.size
        alone, wide = self._zoomed and self.in_tree, self.has_class("-wide")
        self.sessions.display = self.in_tree or (wide and not self._zoomed)
        self._detail.display = not alone
        beside = max(_NARROWEST_TREE, min(_WIDEST_TREE, width - _TWO_COLUMNS))
        self.sessions.styles.width = beside if wide and not alone else "1fr"
        self.sessions.styles.height = "1fr" if wide or alone else max(3, min(_TALLEST_TREE, (height + 6) // 5))
        self.sessions.fit(snug=not (wide or alone))

    def focus_rows(self) -> int:
        """A session that is not running has no use for its line yet."""
        target = self.state.target
        return min(_FOCUS_ROWS, super().focus_rows()) if target and target.id in self.state.snapshot.running else 1

    def update_body(self) -> None:
        state, tree = self.state, self.sessions
        counts = {key: len(overview.open_items) for key, overview in state.overviews.items()}
        if state.snapshot is not self._snapshot or counts != tree.open_tasks:
            successor = self._successor()
            self._snapshot, tree.open_tasks = state.snapshot, counts
            tree.take(state.snapshot)
            if successor:
                tree.reveal(successor)
            self._open_on_current()
        state.select(self.session_in_pane() or (tree.row and tree.row.session), tree.row and tree.row.handoff)
        if tree.key != self._matched:
            self.preview.pattern = None
        if shown := self.preview.of(tree.row):
            self._heading.show([shown.heading])
            self.panes.show(shown.subject, shown.contents)
            self._rest()
            self._loading = shown.loading
            if not shown.loading and (waiting := self._on_arrival):
                self._on_arrival = None
                waiting()
            if self._heading.changed(self.hint_ids(), self.hint_words()):
                self.update_hints()

    def open_at(
        self,
        entry: SessionEntry,
        handoff: Handoff | None = None,
        section: int | None = None,
        pattern: re.Pattern[str] | None = None,
    ) -> None:
        """The pattern's matches are highlighted until the cursor leaves that row, or the person goes back to it."""
        self.sessions.take(self.state.snapshot)
        self.sessions.reveal(entry, handoff)
        self._touched, self._matched = True, self.sessions.key
        self._on_arrival = partial(self._go_to_match, section, pattern) if section is not None and pattern else None
        self.preview.pattern, self.preview.raw = pattern, False
        self._zoom(False, tree=True)

    def tree_moved(self) -> None:
        self._touched = True
        if self._loading:  # The key that waited was meant for the row that the cursor has left.
            self._on_arrival = None
        self.redraw()

    def on_panes_moved(self) -> None:
        if self.session_in_pane():
            self.redraw()
        self.update_hints()

    def on_panes_clicked(self, message: Panes.Clicked) -> None:
        self.action_pane(message.index)

    def on_descendant_focus(self) -> None:
        self.panes.refresh()

    def _successor(self) -> SessionEntry | None:
        """The session that `/clear` has just begun in place of the one whose Now is shown."""
        row, snapshot = self.sessions.row, self.state.snapshot
        if not (row and row.kind in ("session", "now") and self._snapshot) or row.session.id in snapshot.running:
            return None
        before = self._snapshot.running.get(row.session.id)
        after = next((running for running in snapshot.running.values() if before and running.pid == before.pid), None)
        return snapshot.catalog.session(after.session_id) if after else None

    def _open_on_current(self) -> None:
        """Until the person moves it, the cursor rests on the current session."""
        state = self.state
        current = (
            state.snapshot.catalog.session(state.following.session_id) if state.following else state.snapshot.newest
        )
        if current and not self._touched and current.id != self._opened_on:
            self._opened_on = current.id
            self.sessions.open_on(current)

    def _rest(self) -> None:
        row, index = self.sessions.row, self.sessions.cursor or 0
        stored = (self.state.writes, self.state.snapshot.stored)
        if row is None or (here := (row.key, row.session.handoffs, stored)) == self._rested_on:
            return
        self._rested_on = here
        for timer in self._rest_timers:
            timer.stop()
        near = self.sessions.rows[max(0, index - 1) : index + 3][::-1]
        self._rest_timers = [self.set_timer(_READ_AHEAD_SECONDS, partial(self.preview.read_ahead, near))]
        if row.handoff:
            self._rest_timers.append(self.set_timer(_AUDIT_SECONDS, partial(self.preview.study, row.handoff)))

    def once_shown(self, act: Callable[[], None]) -> None:
        """A key can come before the panes have caught up with the tree's cursor."""
        self._on_arrival = act
        self.update_body()

    def _go_to_match(self, section: int, pattern: re.Pattern[str]) -> None:
        contents = enumerate(self.panes.contents)
        self.action_pane(next((n for n, c in contents if c.section == section and pattern.search(c.text)), 0))
        self.panes.reveal(pattern)

    def _zoom(self, zoomed: bool, *, tree: bool) -> None:
        self._zoomed, self.panes.zoomed = zoomed, zoomed and not tree
        self.sessions.display = self._detail.display = True
        self.set_focus(self.sessions if tree else self.panes, scroll_visible=False)
        self.fit_body()
        self.panes.refresh()
        self.update_hints()

    def action_pane(self, index: int) -> None:
        self._touched = True
        self.panes.go_to(index)
        self._zoom(self._zoomed, tree=False)

    def action_section(self, digit: str) -> None:
        self.once_shown(partial(self._go_to_section, digit))

    def _go_to_section(self, digit: str) -> None:
        index = next((n for n, content in enumerate(self.panes.contents) if content.digit == digit), None)
        if index is not None:
            self.action_pane(index)
        else:
            self.state.complain(_ABSENT.get(digit, f"There is no section {digit} here"))

    def action_read_on(self) -> None:
        if self.in_tree:
            self._zoomed = False
            self.action_pane(0)
        else:
            self.panes.action_page(1)

    def session_in_pane(self) -> SessionEntry | None:
        """The session under the cursor in a project's pane."""
        key = None if self.in_tree or self.panes.pane is None else self.panes.pane.key
        sessions = self.sessions.row.project.sessions if self.sessions.row and isinstance(key, SessionKey) else ()
        return next((entry for entry in sessions if SessionKey(entry.id, entry.path) == key), None)

    def action_open(self) -> None:
        row = self.sessions.row
        if entry := self.session_in_pane():
            self.open_at(entry)
            self.redraw()
        elif not self.in_tree:
            self.action_zoom()
        elif row and row.kind == "project":
            self.sessions.fold(not row.folded)
        elif row and row.kind == "origin":
            self.open_at(row.session)
            self.redraw()
        elif not self.sessions.fold(False):
            self._zoomed = False
            self.action_pane(self.panes.current)

    def action_back(self) -> None:
        if self._zoomed or not self.in_tree:
            self._zoom(False, tree=self.in_tree or not self._zoomed)
        elif self.preview.pattern or self.preview.raw:
            self.preview.raw = False
        else:
            self.sessions.to_parent()
        if self.in_tree:
            self.preview.pattern, self.preview.exact_note = None, False
        self.redraw()

    def action_left(self) -> None:
        if not self.in_tree:
            self.action_step_pane(-1)
        elif not self.sessions.fold(True):
            self.sessions.to_parent()

    def action_right(self) -> None:
        if not self.in_tree:
            self.action_pane(min(self.panes.current + 1, len(self.panes.contents) - 1))
        elif self.sessions.row and self.sessions.row.folded is False:
            self.sessions.action_move(1)
        else:
            self.action_open()

    def action_step_pane(self, direction: int) -> None:
        """Past either end lies the tree, unless a pane is zoomed."""
        index = (
            (0 if direction > 0 else len(self.panes.contents) - 1) if self.in_tree else self.panes.current + direction
        )
        if 0 <= index < len(self.panes.contents) or self.panes.zoomed:
            self.action_pane(index % len(self.panes.contents))
        else:
            self.panes.current = 0
            self._zoom(False, tree=True)

    def action_zoom(self) -> None:
        self._zoom(not self._zoomed, tree=self.in_tree)

    def action_step_handoff(self, direction: int) -> None:
        """After a session's last handoff comes its Now."""
        if not (self.handoff() and (row := self.sessions.row)):
            return
        stops = [*row.session.handoffs, *([] if row.session.archived or row.session.subagent else [None])]
        index = (stops.index(row.handoff) if row.handoff in stops else len(stops) - 1) + direction
        if 0 <= index < len(stops):
            self.sessions.reveal(row.session, stops[index])
            self.tree_moved()
        else:
            self.state.say("This is the session's first handoff" if direction < 0 else "There is nothing newer")
