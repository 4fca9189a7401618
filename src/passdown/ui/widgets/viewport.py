"""Which lines of a list of blocks are in view, and which block has the cursor. Nothing here paints."""

from collections.abc import Hashable, Sequence

from textual.geometry import Size

from passdown.ui.draw.spans import Block, Line

# A block's index, and a line within it.
Position = tuple[int, int]

WHEEL_LINES = 3
_REMEMBERED_BLOCKS = 500


class Viewport:
    """Blocks from a position on. It never measures the whole, so its cost does not depend on their number."""

    # Columns that the blocks do not get.
    GUTTER = 0
    blocks: Sequence[Block] = ()
    top: Position = (0, 0)
    room = Size()
    _view: list[Position] | None = None
    _drawn: dict[int, list[Line]]

    def show(self, blocks: Sequence[Block], *, keep_place: bool = False) -> None:
        self.blocks, self._drawn = blocks, {}
        self.go(self.top if keep_place else (0, 0))

    def go(self, top: Position) -> None:
        self.top, self._view = top, None

    def set_room(self, room: Size) -> None:
        if room != self.room:
            self._drawn = self._drawn if room.width == self.room.width else {}
            self.room, self._view = room, None

    def lines_of(self, index: int) -> list[Line]:
        if len(self._drawn) > _REMEMBERED_BLOCKS:
            self._drawn = {}
        if index not in self._drawn:
            self._drawn[index] = self.blocks[index].draw(max(4, self.room.width - self.GUTTER)) or [[]]
        return self._drawn[index]

    def step(self, position: Position, lines: int) -> Position:
        """The position that many lines on or back, as far as there are any."""
        index, line = position[0], position[1] + lines
        while line < 0 and index > 0:
            index -= 1
            line += len(self.lines_of(index))
        while line >= len(self.lines_of(index)) and index + 1 < len(self.blocks):
            line -= len(self.lines_of(index))
            index += 1
        return index, max(0, min(line, len(self.lines_of(index)) - 1))

    @property
    def view(self) -> list[Position]:
        """The position of each line in view. The last block never ends above the bottom while more could show."""
        if self._view is None:
            self._view, height = [], self.room.height
            if self.blocks and height:
                index = min(self.top[0], len(self.blocks) - 1)
                bottom = self.step((index, min(self.top[1], len(self.lines_of(index)) - 1)), height - 1)
                self.top = self.step(bottom, 1 - height)
                self._view = [self.top]
                while self._view[-1] != bottom:
                    self._view.append(self.step(self._view[-1], 1))
        return self._view

    def footnote(self) -> str:
        """Says in which directions there is more."""
        if not self.view:
            return ""
        above, below = self.view[0] != (0, 0), self.step(self.view[-1], 1) != self.view[-1]
        return "↕ more" if above and below else "↓ more" if below else "↑ more" if above else ""

    def scroll_lines(self, lines: int) -> None:
        if self.view:
            self.go(self.step(self.view[0], lines))

    def reveal_match(self, index: int) -> None:
        """Scroll to the first highlighted line of a block, with a line of what leads to it."""
        line = next((n for n, line in enumerate(self.lines_of(index)) if any(role == "match" for _, role in line)), 0)
        if (index, line) not in self.view:
            self.go(self.step((index, line), -1 if self.room.height > 2 else 0))

    def action_move(self, direction: int) -> None:
        self.scroll_lines(direction)

    def action_page(self, direction: int) -> None:
        self.scroll_lines(direction * max(1, self.room.height - 1))

    def action_top(self) -> None:
        self.go((0, 0))

    def action_bottom(self) -> None:
        if self.blocks:
            self.go((len(self.blocks) - 1, len(self.lines_of(len(self.blocks) - 1))))


class CursorViewport(Viewport):
    """The cursor rests on a block with a key, and stays with that key when the blocks change."""

    cursor: int | None = None

    @property
    def key(self) -> Hashable:
        return None if self.cursor is None else self.blocks[self.cursor].key

    def index_of(self, key: Hashable) -> int | None:
        return None if key is None else next((n for n, block in enumerate(self.blocks) if block.key == key), None)

    def cursor_moved(self) -> None:
        """Called when the person has moved the cursor."""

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
        self.cursor, height = index, self.room.height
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
            self.scroll_lines(direction * max(1, self.room.height // 3))
        else:
            self.move_to(target)

    def action_top(self) -> None:
        self.move_to(self._selectable(0, 1))
        super().action_top()

    def action_bottom(self) -> None:
        self.move_to(self._selectable(len(self.blocks) - 1, -1))
        super().action_bottom()

    def action_page(self, direction: int) -> None:
        before = self.top
        super().action_page(direction)
        if seen := [index for index, _ in self.view if self.blocks[index].key is not None]:
            at_edge = self.top == before
            self.cursor = seen[-1 if (direction > 0) == at_edge else 0]
            self.go(self.top)
            self.cursor_moved()

    def move_to(self, index: int | None) -> None:
        """Like `select`, for a move that the person made."""
        if index is not None:
            self.select(index)
            self.cursor_moved()

    def _selectable(self, start: int, direction: int) -> int | None:
        """The first block with a key, from `start` on in that direction."""
        indexes = (
            range(max(0, start), len(self.blocks)) if direction > 0 else range(min(start, len(self.blocks) - 1), -1, -1)
        )
        return next((index for index in indexes if self.blocks[index].key is not None), None)
