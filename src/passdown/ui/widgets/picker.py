"""A pager with a cursor."""

from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.strip import Strip

from passdown.ui.widgets.pager import Pager
from passdown.ui.widgets.viewport import CursorViewport


class Picker(CursorViewport, Pager):
    class Moved(Message):
        """The person moved the cursor."""

    @dataclass
    class Clicked(Message):
        """`again` when the cursor was there already. `x` is the column within the block."""

        again: bool
        x: int

    GUTTER = 2
    _fitted_height = 0

    def select(self, index: int, *, context: int = 0) -> None:
        self._measure()
        super().select(index, context=context)

    def cursor_moved(self) -> None:
        self.post_message(self.Moved())

    def render_line(self, y: int) -> Strip:
        if y >= len(self.view):
            return self.paint([], self.room.width)
        index, line = self.view[y]
        if index != self.cursor:
            return self.paint([(" ", ""), *self.lines_of(index)[line]], self.room.width)
        return self.paint([("▌", "accent"), *self.lines_of(index)[line]], self.room.width, self.cursor_role(line))

    def cursor_role(self, line: int) -> str:
        return "cursor" if self.has_focus or not self.can_focus else "resting"

    def on_resize(self) -> None:
        if self.cursor is not None and self.size.height != self._fitted_height:
            self._fitted_height = self.size.height
            self.go(self.top)
            self.select(self.cursor)

    def on_click(self, event: events.Click) -> None:  # type: ignore[override]
        spot = event.get_content_offset(self)
        if spot is not None and spot.y < len(self.view) and self.blocks[index := self.view[spot.y][0]].key is not None:
            again = index == self.cursor
            if not again:
                self.move_to(index)
            self.post_message(self.Clicked(again, spot.x - 1))
