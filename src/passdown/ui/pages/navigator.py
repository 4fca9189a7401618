"""The main page: the tree, and panes for what its cursor is on."""

import re
from collections.abc import Iterable
from functools import cached_property, partial
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.timer import Timer
from textual.widget import Widget

from passdown.catalog.model import SessionEntry
from passdown.handoff.model import Handoff
from passdown.ui import keys
from passdown.ui.pages.page import Page
from passdown.ui.preview import Preview
from passdown.ui.widgets.pager import Lines
from passdown.ui.widgets.panes import Panes
from passdown.ui.widgets.picker import Picker
from passdown.ui.widgets.session_tree import SessionTree

# Reading ahead and auditing wait until the cursor has rested this long, so that they never slow a paint.
_READ_AHEAD_SECONDS, _AUDIT_SECONDS = 0.06, 0.35


class Navigator(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(keys.PAGES["navigator"]),
        *(Binding(digit, f"section('{digit}')", show=False) for digit in keys.DIGITS),
    ]
    AUTO_FOCUS = "#tree"

    def __init__(self) -> None:
        super().__init__()
        self.sessions, self.panes, self._heading = SessionTree(), Panes(), Lines(id="heading")
        self._detail = Container(self._heading, self.panes, id="detail")
        self._snapshot: object = None
        self._touched = self._zoomed = False
        self._opened_on = ""
        self._rested_on: object = None
        self._rest_timers: list[Timer] = []
        # After a search: the section to go to once the handoff is read.
        self._bound_for: int | None = None

    @cached_property
    def preview(self) -> Preview:
        return Preview(self.desk, self.shell.redraw)

    @property
    def in_tree(self) -> bool:
        return self.focused in (self.sessions, None)

    def body(self) -> Iterable[Widget]:
        self.fit_body()
        yield Container(self.sessions, self._detail, id="body")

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
        desk, tree = self.desk, self.sessions
        counts = {key: len(present.open_items) for key, present in desk.presents.items()}
        if desk.snapshot is not self._snapshot or counts != tree.open_tasks:
            self._snapshot, tree.open_tasks = desk.snapshot, counts
            tree.take(desk.snapshot)
            self._open_on_current()
        desk.select(tree.row and tree.row.session)
        if shown := self.preview.of(tree.row):
            self._heading.show([shown.heading])
            self.panes.show(shown.subject, shown.sheets)
            self._rest()
            self._arrive()

    def age(self) -> None:
        self.sessions.rebuild()

    def open_match(
        self, entry: SessionEntry, handoff: Handoff | None, section: int | None, pattern: re.Pattern[str] | None
    ) -> None:
        self._touched = True
        self.preview.pattern, self.preview.raw = pattern, False
        self._bound_for = section
        self.sessions.take(self.desk.snapshot)
        self.sessions.reveal(entry, handoff)
        self._zoom(False, tree=True)

    def on_picker_moved(self, _: Picker.Moved) -> None:
        self._touched = True
        self.redraw()

    def _open_on_current(self) -> None:
        """Until the person moves it, the cursor rests on the current session."""
        desk = self.desk
        current = desk.target if desk.following else desk.snapshot.newest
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
        sheets = list(enumerate(self.panes.sheets))
        index = next((n for n, sheet in sheets if sheet.section == section and pattern.search(sheet.text)), None)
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
            self.shell.complain("There is no session yet")
        return self.sessions.row and self.sessions.row.session

    def _handoff(self) -> Handoff | None:
        """The selected handoff, else the selected session's last, or a word on why there is none."""
        row = self.sessions.row
        if self._entry() and row and not row.session.handoffs:
            self.shell.complain("This session has no handoff yet")
        return (row.handoff or row.session.handoffs[-1]) if row and row.session.handoffs else None

    def action_sheet(self, index: int) -> None:
        self._touched, self.panes.current = True, index
        self._zoom(self._zoomed, tree=False)

    def action_section(self, digit: str) -> None:
        index = next((n for n, sheet in enumerate(self.panes.sheets) if sheet.digit == digit), None)
        if index is None:
            self.shell.complain("This was given no focus" if digit == "0" else f"There is no section {digit} here")
        else:
            self.action_sheet(index)

    def action_open(self) -> None:
        row = self.sessions.row
        if not self.in_tree:
            self.action_zoom()
        elif row and row.kind == "project":
            self.sessions.fold(not row.folded)
        elif not self.sessions.fold(False):
            self._zoomed = False
            self.action_sheet(self.panes.current)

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
            self.action_previous_pane()
        elif not self.sessions.fold(True):
            self.sessions.to_parent()

    def action_right(self) -> None:
        if not self.in_tree:
            self.action_sheet(min(self.panes.current + 1, len(self.panes.sheets) - 1))
        elif self.sessions.row and self.sessions.row.folded is False:
            self.sessions.move(1)
        else:
            self.action_open()

    def action_next_pane(self) -> None:
        self._step_pane(0 if self.in_tree else self.panes.current + 1)

    def action_previous_pane(self) -> None:
        self._step_pane((len(self.panes.sheets) if self.in_tree else self.panes.current) - 1)

    def _step_pane(self, index: int) -> None:
        """Past either end lies the tree, unless a pane is zoomed."""
        if 0 <= index < len(self.panes.sheets) or self.panes.zoomed:
            self.action_sheet(index % len(self.panes.sheets))
        else:
            self.panes.current = 0
            self._zoom(False, tree=True)

    def action_zoom(self) -> None:
        self._zoom(not self._zoomed, tree=self.in_tree)

    def action_older(self) -> None:
        self._step_handoff(-1)

    def action_newer(self) -> None:
        self._step_handoff(1)

    def _step_handoff(self, direction: int) -> None:
        """After a session's last handoff comes its Now."""
        if not (self._handoff() and (row := self.sessions.row)):
            return
        stops: list[Handoff | None] = [
            *row.session.handoffs,
            *[None] * (not (row.session.archived or row.session.subagent)),
        ]
        index = (stops.index(row.handoff) if row.handoff in stops else len(stops) - 1) + direction
        if 0 <= index < len(stops):
            self.sessions.reveal(row.session, stops[index])
            self.post_message(Picker.Moved())
        else:
            self.shell.say("This is the session's first handoff" if direction < 0 else "There is nothing newer")

    def action_raw(self) -> None:
        if (handoff := self._handoff()) and (row := self.sessions.row):
            self.preview.raw = not self.preview.raw or row.handoff is None
            self.sessions.reveal(row.session, handoff)
            self.post_message(Picker.Moved())

    def action_copy_text(self) -> None:
        from passdown.services.export import handoff_markdown

        sheet, errands, library = self.panes.sheet, self.shell.errands, self.desk.library
        if not self.in_tree and sheet and sheet.text:
            errands.copy(sheet.text, sheet.title)
        elif not self.in_tree:
            self.shell.complain("This pane has no text to copy")
        elif handoff := self._handoff():
            copy = partial(errands.copy, what="the handoff")
            self.desk.lanes["handoff"].submit(lambda: handoff_markdown(handoff, library.text(handoff)), copy)

    def action_follow(self) -> None:
        if entry := self._entry():
            stopping = bool(self.desk.following and self.desk.following.session_id == entry.id)
            if entry.archived and not stopping:
                self.shell.complain(self.desk.obstacle(entry))
                return
            self._touched = True
            self.desk.follow(None if stopping else entry)
            self.shell.say(
                "Stopped following" if stopping else "Following: the line stays with this session as you browse"
            )

    def action_pin_text(self) -> None:
        if self._entry() and self.desk.target:
            self.shell.errands.pin_own_words(self.desk.target)

    def action_resume(self) -> None:
        if entry := self._entry():
            self.shell.errands.resume(self.desk.snapshot.catalog.session(entry.id) or entry)

    def action_audit(self) -> None:
        from passdown.ui.pages.audit import AuditPage

        if (handoff := self._handoff()) and self.sessions.row:
            self.app.push_screen(AuditPage(self.sessions.row.session, handoff))

    def action_diff(self) -> None:
        from passdown.ui.pages.diff import DiffPage

        if handoff := self._handoff():
            self.app.push_screen(DiffPage(handoff))

    def action_transcript(self) -> None:
        from passdown.ui.pages.transcript import TranscriptPage

        if (entry := self._entry()) and (row := self.sessions.row):
            if entry.archived or (row.handoff and row.handoff.archived):
                self.shell.complain("The transcript is gone: only the handoff was archived")
            elif not entry.path:
                self.shell.complain("This session has no transcript yet")
            else:
                self.app.push_screen(TranscriptPage(entry, row.handoff and row.handoff.offset))

    def action_search(self) -> None:
        from passdown.ui.pages.search import SearchPage

        self.app.push_screen(SearchPage())

    def action_stats(self) -> None:
        from passdown.ui.pages.stats import StatsPage

        self.app.push_screen(StatsPage(self.sessions.row and self.sessions.row.project))
