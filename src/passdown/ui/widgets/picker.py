"""A pager with a cursor."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.strip import Strip

from passdown.ui.draw.spans import Block
from passdown.ui.widgets.pager import Pager


class Picker(Pager):
    """The cursor rests on a block with a key, and stays with that key when the blocks change."""

    class Moved(Message):
        """The person moved the cursor."""

    @dataclass
    class Clicked(Message):
        """`again` when the cursor was there already. `x` is the column within the block."""

        again: bool
        x: int

    GUTTER = 2
    cursor: int | None = None
    _fitted_height = 0

    @property
    def key(self) -> Hashable:
        return None if self.cursor is None else self.blocks[self.cursor].key

    def index_of(self, key: Hashable) -> int | None:
        return None if key is None else next((n for n, block in enumerate(self.blocks) if block.key == key), None)

    def show(self, blocks: Sequence[Block], *, keep_place: bool = False) -> None:
        """In keeping its place, what was in view stays on the same rows."""
        key, index, at_top = self.key, self.cursor or 0, self.top == (0, 0)
        row = next((n for n, at in enumerate(self.view) if at[0] == self.cursor), None)
        anchor = self.view[row or 0] if self.view else None
        anchor_key = self.blocks[anchor[0]].key if anchor else None
        self.blocks = blocks
        self.cursor = self.index_of(key) if keep_place else None
        if self.cursor is None:
            start = min(index, len(blocks) - 1) if keep_place else 0
            self.cursor = self._selectable(start, 1)
            self.cursor = self._selectable(start, -1) if self.cursor is None else self.cursor
        super().show(blocks, keep_place=keep_place)
        still_fine = at_top and (row is None or any(at[0] == self.cursor for at in self.view))
        if keep_place and anchor and not still_fine and (moved := self.index_of(anchor_key)) is not None:
            self.go(self.step((moved, anchor[1]), -(row or 0)))

    def select(self, index: int, *, context: int = 0) -> None:
        """Put the cursor there and bring it into view; with `context`, that many rows from the top."""
        self.cursor = index
        self._measure()
        height = self._room.height
        last = min(len(self.lines_of(index)), max(1, height)) - 1
        if context:
            self.go(self.step((index, 0), -context))
        elif not self.view or (index, 0) <= self.view[0] or self._selectable(index - 1, -1) is None:
            # With nothing to select above it, what stands there would be out of reach.
            above = height - 1 - last if self._selectable(index - 1, -1) is None else 0
            self.go(self.step((index, 0), -above))
        else:
            self.go(self.step((index, last), 1 - height) if (index, last) > self.view[-1] else self.top)

    def action_move(self, direction: int) -> None:
        if self.cursor is None or not self.view:
            self.scroll_lines(direction)
            return
        edge = self.view[-1 if direction > 0 else 0]
        beyond = self.step(edge, direction)
        target = self._selectable(self.cursor + direction, direction)
        # A block taller than the view is read through before it is left.
        if target is None or (beyond != edge and beyond[0] == edge[0] == self.cursor):
            self.scroll_lines(direction * max(1, self.size.height // 3))
        else:
            self._moved(target)

    def render_line(self, y: int) -> Strip:
        if y >= len(self.view):
            return self.paint([])
        index, line = self.view[y]
        if index != self.cursor:
            return self.paint([(" ", ""), *self.lines_of(index)[line]])
        return self.paint([("▌", "accent"), *self.lines_of(index)[line]], self.cursor_role(line))

    def cursor_role(self, line: int) -> str:
        return "cursor" if self.has_focus or not self.can_focus else "resting"

    def action_top(self) -> None:
        self._moved(self._selectable(0, 1))
        super().action_top()

    def action_bottom(self) -> None:
        self._moved(self._selectable(len(self.blocks) - 1, -1))
        super().action_bottom()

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
                self._moved(index)
            self.post_message(self.Clicked(again, spot.x - 1))

    def action_page(self, direction: int) -> None:
        before = self.top
        super().action_page(direction)
        if seen := [index for index, _ in self.view if self.blocks[index].key is not None]:
            at_edge = self.top == before
            self.cursor = seen[-1 if (direction > 0) == at_edge else 0]
            self.go(self.top)
            self.post_message(self.Moved())

    def _moved(self, index: int | None) -> None:
        if index is not None:
            self.select(index)
            self.post_message(self.Moved())

    def _selectable(self, start: int, direction: int) -> int | None:
        indexes = (
            range(max(0, start), len(self.blocks)) if direction > 0 else range(min(start, len(self.blocks) - 1), -1, -1)
        )
        return next((index for index in indexes if self.blocks[index].key is not None), None)
