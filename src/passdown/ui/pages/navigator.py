"""The main page: what can be done with the session or the handoff that is selected.

It imports each other page when that is opened, since they bring in the ledger and the start-up budget has no room.
"""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from passdown.catalog.model import SessionEntry
from passdown.services.export import handoff_markdown
from passdown.ui import keys
from passdown.ui.pages.page import Copyable
from passdown.ui.pages.you_said import RecordBrowser
from passdown.ui.state import AppState

# The keys for the last row, by where the cursor is. The most needed come first.
_HINTS = {
    "nothing": ("palette", "quit"),
    "project": ("read_on", "search", "board", "copy", "stats", "quit"),
    "project pane": ("open", "read_on", "transcript", "resume", "back"),
    "running": ("copy", "send", "you_said", "board", "compose", "search", "brief", "pins", "transcript", "quit"),
    "ended": (
        "copy",
        "you_said",
        "search",
        "resume",
        "compose",
        "board",
        "brief",
        "pins",
        "transcript",
        "stats",
        "quit",
    ),
    "handoff": ("copy", "read_on", "you_said", "audit", "note", "diff", "transcript", "search", "board", "quit"),
    "panes": ("read_on", "back", "copy", "you_said", "next_pane", "zoom", "copy_text", "raw"),
    "you said": ("pin_text", "drop_rule", "back", "open", "copy", "raw", "copy_text", "pins"),
}


class Navigator(RecordBrowser):
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(keys.PAGES["navigator"]),
        *(Binding(key, f"section('{key}')") for key in (*keys.DIGITS, keys.STANDING, keys.GIVEN_BACK)),
    ]

    def __init__(self, state: AppState, show_board: Callable[[bool], None]) -> None:
        super().__init__(state)
        self._show_board = show_board

    def hint_ids(self) -> tuple[str, ...]:
        row, target = self.sessions.row, self.state.target
        if not self.in_tree:
            place = "project pane" if self.session_in_pane() else "you said" if self.chosen else "panes"
        elif row is None or row.kind == "project":
            place = "project" if row else "nothing"
        elif row.handoff:
            place = "handoff"
        else:
            place = "running" if target and target.id in self.state.snapshot.running else "ended"
        return (*_HINTS[place], "help")

    def subject(self) -> SessionEntry | None:
        row = self.sessions.row
        self.state.select(self.session_in_pane() or (row and row.session), row and row.handoff)
        return super().subject()

    def copyable(self) -> Copyable | None:
        content, library = self.panes.content, self.state.library
        if chosen := self.chosen:
            return Copyable(f"the {chosen.item.kind}", lambda: chosen.item.text)
        if not self.in_tree:
            return (
                Copyable(f"“{content.title}”", lambda: content.text) if content and content.text else super().copyable()
            )
        handoff = self.handoff()
        return handoff and Copyable("the handoff", lambda: handoff_markdown(handoff, library.text(handoff)))

    def action_raw(self) -> None:
        if self.in_you_said:
            self.preview.exact_note = not self.preview.exact_note
            self.redraw()
        elif (handoff := self.handoff()) and (row := self.sessions.row):
            self.preview.raw = not self.preview.raw or row.handoff is None
            self.sessions.reveal(self.state.snapshot.catalog.sessions.get(handoff.path, row.session), handoff)
            self.tree_moved()

    def action_follow(self) -> None:
        if entry := self.subject():
            stopping = bool(self.state.following and self.state.following.session_id == entry.id)
            if entry.archived and not stopping:
                self.state.complain(self.state.obstacle(entry))
                return
            self._touched = True
            self.state.follow(None if stopping else entry)
            said = "Following: the line stays with it until you select a running session"
            self.state.say("Stopped following" if stopping else said)

    def action_resume(self) -> None:
        if entry := self.subject():
            self.actions.resume(self.state.snapshot.catalog.session(entry.id) or entry)

    def action_audit(self) -> None:
        from passdown.ui.pages.audit import AuditPage

        if (handoff := self.handoff()) and (entry := self.state.selected):
            holder = self.state.snapshot.catalog.sessions.get(handoff.path, entry)  # A fork's may be its source's.
            self.app.push_screen(AuditPage(self.state, holder, handoff))

    def action_diff(self) -> None:
        from passdown.ui.pages.diff import DiffPage

        if (handoff := self.handoff()) and (entry := self.state.selected):
            if self.state.snapshot.catalog.handoffs_in(entry)[0].id == handoff.id:
                self.state.say("This is the session's first handoff: there is none to compare")
            else:
                self.app.push_screen(DiffPage(self.state, handoff))

    def action_transcript(self) -> None:
        if entry := self.subject():
            handoff = self.state.handoff
            if entry.archived or (handoff and handoff.archived):
                self.state.complain("The transcript is gone: only the handoff was archived")
            elif not entry.path:
                self.state.complain("This session has no transcript yet")
            else:
                self.open_transcript(entry, handoff and handoff.offset)

    def action_search(self) -> None:
        from passdown.ui.pages.search import SearchPage

        self.app.push_screen(SearchPage(self.state, self.open_at))

    def action_board(self) -> None:
        from passdown.ui.pages.board import BoardPage

        self.app.push_screen(BoardPage(self.state, self._show_board, self.open_at))

    def action_stats(self) -> None:
        from passdown.ui.pages.stats import StatsPage

        self.app.push_screen(StatsPage(self.state, self.sessions.row and self.sessions.row.project))
