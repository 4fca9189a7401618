"""The main page: the tree, and panes for what its cursor is on."""

import re
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.timer import Timer

from passdown.catalog.model import SessionEntry
from passdown.handoff.model import Handoff
from passdown.ui import keys
from passdown.ui.pages.page import Page
from passdown.ui.preview import Preview
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Lines
from passdown.ui.widgets.panes import Panes
from passdown.ui.widgets.picker import Picker
from passdown.ui.widgets.session_tree import SessionTree

if TYPE_CHECKING:
    from passdown.services.search import Match

# Reading ahead and auditing wait until the cursor has rested this long, so that they never slow a paint.
_READ_AHEAD_SECONDS, _AUDIT_SECONDS = 0.06, 0.35


class Navigator(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(keys.PAGES["navigator"]),
        *(Binding(digit, f"section('{digit}')", show=False) for digit in keys.DIGITS),
    ]
    AUTO_FOCUS = "#tree"

    def __init__(self, state: AppState) -> None:
        self.sessions, self.panes, self._heading = SessionTree(), Panes(), Lines(id="heading")
        self._detail = Container(self._heading, self.panes, id="detail")
        self.preview = Preview(state)
        self._snapshot: object = None
        self._touched = self._zoomed = False
        self._opened_on = ""
        self._rested_on: object = None
        self._rest_timers: list[Timer] = []
        # After a search: the section to go to once the handoff is read.
        self._bound_for: int | None = None
        super().__init__(state, Container(self.sessions, self._detail, id="body"))

    @property
    def in_tree(self) -> bool:
        return self.focused in (self.sessions, None)

    def hint_ids(self) -> tuple[str, ...]:
        if self.in_tree:
            return "copy", "compose", "send", "audit", "search", "transcript", "diff", "follow", "stats", "quit", "help"
        return "copy", "next_pane", "zoom", "back", "copy_text", "raw", "older", "newer", "audit", "help"

    def fit_body(self) -> None:
        width, height = self.app.size
        whole, wide = self._zoomed and self.in_tree, self.has_class("-wide")
        self.sessions.display, self._detail.display = whole or not self._zoomed, not whole
        self.sessions.styles.width = max(32, min(48, width // 4)) if wide and not whole else "1fr"
        self.sessions.styles.height = "1fr" if wide or whole else max(3, min(12, height // 4 + (height > 20)))

    def update_body(self) -> None:
        state, tree = self.state, self.sessions
        counts = {key: len(present.open_items) for key, present in state.presents.items()}
        if state.snapshot is not self._snapshot or counts != tree.open_tasks:
            self._snapshot, tree.open_tasks = state.snapshot, counts
            tree.take(state.snapshot)
            self._open_on_current()
        state.select(tree.row and tree.row.session)
        if shown := self.preview.of(tree.row):
            self._heading.show([shown.heading])
            self.panes.show(shown.subject, shown.contents)
            self._rest()
            self._arrive()

    def open_match(self, match: "Match", section: int | None, pattern: re.Pattern[str] | None) -> None:
        self._touched = True
        self.preview.pattern, self.preview.raw = pattern, False
        self._bound_for = section
        self.sessions.take(self.state.snapshot)
        self.sessions.reveal(match.session, match.handoff)
        self._zoom(False, tree=True)

    def on_picker_moved(self, _: Picker.Moved) -> None:
        self._touched = True
        self.redraw()

    def _open_on_current(self) -> None:
        """Until the person moves it, the cursor rests on the current session."""
        state = self.state
        current = state.target if state.following else state.snapshot.newest
        if current and not self._touched and current.id != self._opened_on:
            self._opened_on = current.id
            self.sessions.open_on(current)

    def _rest(self) -> None:
        row, index = self.sessions.row, self.sessions.cursor or 0
        if row is None or (here := (row.key, row.session.handoffs)) == self._rested_on:
            return
        self._rested_on = here
        for timer in self._rest_timers:
            timer.stop()
        near = self.sessions.rows[max(0, index - 1) : index + 3][::-1]
        self._rest_timers = [self.set_timer(_READ_AHEAD_SECONDS, partial(self.preview.read_ahead, near))]
        if row.handoff:
            self._rest_timers.append(self.set_timer(_AUDIT_SECONDS, partial(self.preview.audit, row.handoff)))

    def _arrive(self) -> None:
        if self._bound_for is None or self.preview.pattern is None:
            return
        section, pattern, self._bound_for = self._bound_for, self.preview.pattern, None
        contents = list(enumerate(self.panes.contents))
        index = next(
            (n for n, content in contents if content.section == section and pattern.search(content.text)), None
        )
        self.panes.go_to(index or 0)
        self.call_after_refresh(self.panes.reveal, pattern)

    def _zoom(self, zoomed: bool, *, tree: bool) -> None:
        self._zoomed, self.panes.zoomed = zoomed, zoomed and not tree
        self.sessions.display = self._detail.display = True
        if tree:
            self.set_focus(self.sessions)
        self.panes.arrange_panes(focus=not tree)
        self.fit_body()

    def _entry(self) -> SessionEntry | None:
        """The selected session, or a word on why there is none."""
        if self.sessions.row is None:
            self.state.complain("There is no session yet")
        return self.sessions.row and self.sessions.row.session

    def _handoff(self) -> Handoff | None:
        """The selected handoff, else the selected session's last, or a word on why there is none."""
        row = self.sessions.row
        if self._entry() and row and not row.session.handoffs:
            self.state.complain("This session has no handoff yet")
        return (row.handoff or row.session.handoffs[-1]) if row and row.session.handoffs else None

    def action_pane(self, index: int) -> None:
        self._touched, self.panes.current = True, index
        self._zoom(self._zoomed, tree=False)

    def action_section(self, digit: str) -> None:
        index = next((n for n, content in enumerate(self.panes.contents) if content.digit == digit), None)
        if index is None:
            self.state.complain("This was given no focus" if digit == "0" else f"There is no section {digit} here")
        else:
            self.action_pane(index)

    def action_open(self) -> None:
        row = self.sessions.row
        if not self.in_tree:
            self.action_zoom()
        elif row and row.kind == "project":
            self.sessions.fold(not row.folded)
        elif not self.sessions.fold(False):
            self._zoomed = False
            self.action_pane(self.panes.current)

    def action_back(self) -> None:
        if self._zoomed or not self.in_tree:
            self._zoom(False, tree=self.in_tree or not self._zoomed)
        elif self.preview.pattern or self.preview.raw:
            self.preview.pattern, self.preview.raw = None, False
            self.redraw()
        else:
            self.sessions.to_parent()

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
        if not (self._handoff() and (row := self.sessions.row)):
            return
        stops = [*row.session.handoffs, *([] if row.session.archived or row.session.subagent else [None])]
        index = (stops.index(row.handoff) if row.handoff in stops else len(stops) - 1) + direction
        if 0 <= index < len(stops):
            self.sessions.reveal(row.session, stops[index])
            self.post_message(Picker.Moved())
        else:
            self.state.say("This is the session's first handoff" if direction < 0 else "There is nothing newer")

    def action_raw(self) -> None:
        if (handoff := self._handoff()) and (row := self.sessions.row):
            self.preview.raw = not self.preview.raw or row.handoff is None
            self.sessions.reveal(row.session, handoff)
            self.post_message(Picker.Moved())

    def action_copy_text(self) -> None:
        from passdown.services.export import handoff_markdown

        content, actions, library = self.panes.content, self.actions, self.state.library
        if not self.in_tree and content and content.text:
            actions.copy(content.text, content.title)
        elif not self.in_tree:
            self.state.complain("This pane has no text to copy")
        elif handoff := self._handoff():
            copy = partial(actions.copy, what="the handoff")
            self.state.queues.handoff.submit(lambda: handoff_markdown(handoff, library.text(handoff)), copy)

    def action_follow(self) -> None:
        if entry := self._entry():
            stopping = bool(self.state.following and self.state.following.session_id == entry.id)
            if entry.archived and not stopping:
                self.state.complain(self.state.obstacle(entry))
                return
            self._touched = True
            self.state.follow(None if stopping else entry)
            said = "Stopped following" if stopping else "Following: the line stays with this session as you browse"
            self.state.say(said)

    def action_resume(self) -> None:
        if entry := self._entry():
            self.actions.resume(self.state.snapshot.catalog.session(entry.id) or entry)

    def action_audit(self) -> None:
        from passdown.ui.pages.audit import AuditPage

        if (handoff := self._handoff()) and self.sessions.row:
            self.app.push_screen(AuditPage(self.state, self.sessions.row.session, handoff))

    def action_diff(self) -> None:
        from passdown.ui.pages.diff import DiffPage

        if handoff := self._handoff():
            self.app.push_screen(DiffPage(self.state, handoff))

    def action_transcript(self) -> None:
        from passdown.ui.pages.transcript import TranscriptPage

        if (entry := self._entry()) and (row := self.sessions.row):
            if entry.archived or (row.handoff and row.handoff.archived):
                self.state.complain("The transcript is gone: only the handoff was archived")
            elif not entry.path:
                self.state.complain("This session has no transcript yet")
            else:
                self.app.push_screen(TranscriptPage(self.state, entry, row.handoff and row.handoff.offset))

    def action_search(self) -> None:
        from passdown.ui.pages.search import SearchPage

        self.app.push_screen(SearchPage(self.state, self.open_match))

    def action_stats(self) -> None:
        from passdown.ui.pages.stats import StatsPage

        self.app.push_screen(StatsPage(self.state, self.sessions.row and self.sessions.row.project))
