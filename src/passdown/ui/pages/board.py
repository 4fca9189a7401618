"""The board: a row for each running session."""

from collections.abc import Callable
from functools import partial

from rich.cells import cell_len

from passdown.catalog.model import SessionEntry
from passdown.services.live.status import SessionStatus
from passdown.text.display import counted
from passdown.ui import keys
from passdown.ui.draw.board import board_row, need_blocks
from passdown.ui.draw.now import now_panes
from passdown.ui.draw.spans import BLANK, Block, note, paragraph
from passdown.ui.pages.page import Page
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Pager
from passdown.ui.widgets.picker import Picker

# The detail of the selected row shows only where the rows leave it this much.
_LEAST_DETAIL = 5


class BoardPage(Page):
    """The row under the cursor is the selected session, and so the target. `show_board` has the rows read."""

    BINDINGS = keys.bindings(keys.PAGES["board"])
    HINTS = ("go_to_pane", "copy", "send", "compose", "brief", "back", "show_in_tree", "note", "help")

    def __init__(
        self, state: AppState, show_board: Callable[[bool], None], open_at: Callable[[SessionEntry], None]
    ) -> None:
        self._show_board, self._open_at = show_board, open_at
        self._list, self._detail = Picker(title="Running"), Pager()
        self._detail.can_focus = False
        self._opens_on = state.target
        super().__init__(state, self._list, self._detail)

    def on_mount(self) -> None:
        self._show_board(True)

    def on_unmount(self) -> None:
        self._show_board(False)

    def subject(self) -> SessionEntry | None:
        if (row := self._row()) is None:
            self.state.complain("No session is running")
        return row.entry if row else None

    def update_body(self) -> None:
        rows = self.state.snapshot.board
        windows = max((cell_len(row.window) for row in rows), default=0)
        # The registry's file stays the same through /clear, and so the cursor stays with the process.
        blocks = [Block(partial(board_row, row, windows), row.running.entry) for row in rows]
        needing = sum(bool(row.need) for row in rows)
        need = f" · {needing} {'needs' if needing == 1 else 'need'} you" if needing else ""
        self._list.entitle(f"{counted(len(rows), 'session')} running{need}")
        self._list.show(blocks or [note("Start Claude Code, and it appears here by itself.")], keep_place=True)
        first, self._opens_on = self._opens_on, None
        if first and rows:
            self._list.select(next((n for n, row in enumerate(rows) if row.entry.id == first.id), 0))
        if row := self._row():
            self.state.select(row.entry)
        self._show_detail(row, sum(len(block.draw(self.app.size.width - 4)) for block in blocks) + 2)

    def _show_detail(self, row: SessionStatus | None, height: int) -> None:
        roomy = row is not None and self.app.size.height - 3 - height >= _LEAST_DETAIL
        overview = self.state.overview(row.entry) if row else None
        if self._detail.changed(roomy, height, row and (row.entry.title, row.wants), overview):
            self._detail.display, self._list.styles.height = roomy, height if roomy else "1fr"
            blocks = need_blocks(row.wants) if row else []
            for content in now_panes(overview, self.state.key_for("brief")) if overview else ():
                if content.blocks:
                    blocks += [paragraph((content.title, "bold")), *content.blocks, BLANK]
            self._detail.entitle(row.entry.title if row else "")
            self._detail.show(blocks[:-1])

    def _row(self) -> SessionStatus | None:
        return next((row for row in self.state.snapshot.board if row.running.entry == self._list.key), None)

    def on_picker_moved(self) -> None:
        self.redraw()

    def on_picker_clicked(self, message: Picker.Clicked) -> None:
        if message.again:
            self.action_go_to_pane()

    def action_copy(self) -> None:
        if self._is_target():
            super().action_copy()

    def action_send(self) -> None:
        if self._is_target():
            super().action_send()

    def action_compose(self) -> None:
        if self._is_target():
            super().action_compose()

    def _is_target(self) -> bool:
        """A key here must never act on another session than the row's."""
        entry, target = self.subject(), self.state.target
        if entry and target and target.id != entry.id:
            self.state.complain("This is a headless run, which has no input box")
        return bool(entry and target and target.id == entry.id)

    def action_go_to_pane(self) -> None:
        if entry := self.subject():
            self.actions.go_to_pane(entry)

    def action_show_in_tree(self) -> None:
        if (entry := self.subject()) and self.is_active:
            self.app.pop_screen()
            self._open_at(entry)

    def action_board(self) -> None:
        self.action_back()
