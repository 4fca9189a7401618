"""Widgets that paint styled lines, and only those in view."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from passdown.ui import keys
from passdown.ui.draw.spans import Block, Line, shown
from passdown.ui.theme import role_styles
from passdown.ui.widgets.viewport import WHEEL_LINES, Position, Viewport


class Canvas(Widget):
    """A widget whose rows are lines of spans."""

    _style: Callable[[str], Style]

    def render_lines(self, crop: Region) -> list[Strip]:
        self._style = partial(role_styles(self.app).style, self.rich_style)
        return super().render_lines(crop)

    def segments(self, line: Line, width: int, over: str = "") -> list[Segment]:
        """The one way from text to the screen, exactly that wide. `over` is a role for all of it."""
        segments = [Segment(shown(text), self._style(f"{role} {over}")) for text, role in line if text]
        return Segment.adjust_line_length(segments, width, self._style(over))

    def paint(self, line: Line, width: int, over: str = "") -> Strip:
        return Strip(self.segments(line, width, over), width)

    async def click_line(self, line: Line, x: int) -> None:
        """Run the action of the span at that column, if it has one."""
        for text, role in line:
            x -= cell_len(text)
            if x < 0:
                if "@" in role:
                    await self.app.run_action(role.partition("@")[2], self.screen)
                return


class Lines(Viewport, Canvas):
    """A widget that shows blocks, and may have a title in its border."""

    def __init__(self, blocks: Sequence[Block] = (), *, id: str | None = None, title: str = "") -> None:
        super().__init__(id=id)
        self.blocks, self._drawn = blocks, {}
        self._title = self._subtitle = ""
        self._written = ("", "")
        self._inputs: object = None
        self.entitle(title)

    def changed(self, *inputs: object) -> bool:
        """Whether these differ from the last call's, so that there is something new to draw."""
        before, self._inputs = self._inputs, inputs
        return inputs != before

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
        super().go(top)
        self._measure()
        self.refresh()

    def _measure(self) -> None:
        """Asking Textual for the size is slow, and it changes before the Resize event says so."""
        if room := self.size:
            self.set_room(room)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._measure()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self.lines_of(self.view[y][0])[self.view[y][1]] if y < len(self.view) else []
        return self.paint(line, self.room.width)

    def on_resize(self) -> None:
        self.go(self.top)

    async def on_click(self, event: events.Click) -> None:
        if (spot := event.get_content_offset(self)) is not None and spot.y < len(self.view):
            index, line = self.view[spot.y]
            await self.click_line(self.lines_of(index)[line], spot.x)


class Pager(Lines, can_focus=True):
    """Lines that scroll. Its lower border says when there is more."""

    BINDINGS = keys.bindings(keys.MOVING)

    def go(self, top: Position) -> None:
        super().go(top)
        self.subtitle(self.footnote())

    def on_mouse_scroll_down(self) -> None:
        self.scroll_lines(WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_lines(-WHEEL_LINES)
