"""A widget that draws only the blocks in view."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from passdown.ui import keys
from passdown.ui.draw.spans import Block, Line, shown, width_of
from passdown.ui.theme import role_styles

# A block's index, and a line within it.
Position = tuple[int, int]

_WHEEL_LINES = 3
_REMEMBERED_BLOCKS = 500


class Lines(Widget):
    """Shows blocks from a position on. It never measures the whole, so its cost does not depend on their number."""

    # Columns that the blocks do not get.
    GUTTER = 0

    def __init__(self, blocks: Sequence[Block] = (), *, id: str | None = None, title: str = "") -> None:
        super().__init__(id=id)
        self.blocks = blocks
        self.top: Position = (0, 0)
        self._drawn: dict[int, list[Line]] = {}
        self._room, self._base = Size(), Style()
        self._view: list[Position] | None = None
        self._title = self._subtitle = ""
        self._written = ("", "")
        self._inputs: object = None
        self.entitle(title)

    def changed(self, *inputs: object) -> bool:
        """Whether these differ from the last call's, so that there is something new to draw."""
        before, self._inputs = self._inputs, inputs
        return inputs != before

    def show(self, blocks: Sequence[Block], *, keep_place: bool = False) -> None:
        self.blocks, self._drawn = blocks, {}
        self.go(self.top if keep_place else (0, 0))

    def entitle(self, title: str) -> None:
        self._title = title
        self.subtitle(self._subtitle)

    def subtitle(self, subtitle: str) -> None:
        """With no lower border, it goes into the upper one."""
        self._subtitle = subtitle
        footless = self._subtitle and self.gutter.top > self.gutter.bottom
        labels = (f"{self._title} · {self._subtitle}", "") if footless else (self._title, self._subtitle)
        if labels != self._written:
            self._written = labels
            self.border_title, self.border_subtitle = (Content(shown(label)) if label else None for label in labels)

    def go(self, top: Position) -> None:
        self.top, self._view = top, None
        self._measure()
        self.refresh()

    def _measure(self) -> None:
        """Asking Textual for the size is slow, and it changes before the Resize event says so."""
        if (room := self.size) != self._room and room:
            self._drawn = self._drawn if room.width == self._room.width else {}
            self._room, self._view = room, None

    def render_lines(self, crop: Region) -> list[Strip]:
        self._measure()
        self._base = self.rich_style
        return super().render_lines(crop)

    def lines_of(self, index: int) -> list[Line]:
        if len(self._drawn) > _REMEMBERED_BLOCKS:
            self._drawn = {}
        if index not in self._drawn:
            self._drawn[index] = self.blocks[index].draw(max(4, self._room.width - self.GUTTER)) or [[]]
        return self._drawn[index]

    def step(self, position: Position, lines: int) -> Position:
        """That many lines on or back, as far as there are any."""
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
            self._view, height = [], self._room.height
            if self.blocks and height:
                index = min(self.top[0], len(self.blocks) - 1)
                bottom = self.step((index, min(self.top[1], len(self.lines_of(index)) - 1)), height - 1)
                self.top = self.step(bottom, 1 - height)
                self._view = [self.top]
                while self._view[-1] != bottom:
                    self._view.append(self.step(self._view[-1], 1))
        return self._view

    def render_line(self, y: int) -> Strip:
        return self.paint(self.lines_of(self.view[y][0])[self.view[y][1]] if y < len(self.view) else [])

    def paint(self, line: Line, over: str = "") -> Strip:
        """The one way from text to the screen."""
        style, base, width = role_styles(self.app).style, self._base, self._room.width
        line = [(shown(text), role) for text, role in line if text]
        line.append((" " * (width - width_of(line)), ""))
        segments = [Segment(text, style(base, f"{role} {over}")) for text, role in line]
        return Strip(segments).adjust_cell_length(width)

    def on_resize(self) -> None:
        self.go(self.top)

    async def on_click(self, event: events.Click) -> None:
        if (spot := event.get_content_offset(self)) is None or spot.y >= len(self.view):
            return
        x, (index, line) = spot.x, self.view[spot.y]
        for text, role in self.lines_of(index)[line]:
            x -= cell_len(text)
            if x < 0:
                if "@" in role:
                    await self.app.run_action(role.partition("@")[2], self.screen)
                return


class Pager(Lines, can_focus=True):
    """Lines that scroll. Its lower border says when there is more."""

    BINDINGS = keys.bindings(keys.MOVING)

    def go(self, top: Position) -> None:
        super().go(top)
        self.subtitle(self.footnote())

    def footnote(self) -> str:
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
            self.go(self.step((index, line), -1 if self.size.height > 2 else 0))

    def action_move(self, direction: int) -> None:
        self.scroll_lines(direction)

    def action_page(self, direction: int) -> None:
        self.scroll_lines(direction * max(1, self.size.height - 1))

    def action_top(self) -> None:
        self.go((0, 0))

    def action_bottom(self) -> None:
        if self.blocks:
            self.go((len(self.blocks) - 1, len(self.lines_of(len(self.blocks) - 1))))

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-_WHEEL_LINES)
