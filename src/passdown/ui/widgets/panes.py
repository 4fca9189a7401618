"""A pane for each section, all painted by one widget, so that a new handoff costs Textual no layout."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from passdown.ui import keys
from passdown.ui.draw.panes import PaneContent, names_line, title_line
from passdown.ui.draw.spans import BLANK, Line
from passdown.ui.widgets.pager import Canvas
from passdown.ui.widgets.pane_layout import Layout, Outline, Slot, column_count, lay_out
from passdown.ui.widgets.viewport import WHEEL_LINES, CursorViewport

# A pane that shows fewer rows of a longer text is only a glimpse of it.
_READABLE_ROWS = 7


class Pane(CursorViewport):
    """One section's text, and the place that the person has reached in it."""

    GUTTER = 3

    def __init__(self, content: PaneContent) -> None:
        self.content = content
        # The block that stays in view, whatever the size, until the person scrolls.
        self.match: int | None = None
        self.show(content.blocks or [BLANK])

    def replace(self, content: PaneContent) -> None:
        """Its place is kept. If the item under the cursor has grown, the rest of it comes into view."""
        self.content = content
        self.show(content.blocks or [BLANK], keep_place=True)
        if self.cursor is not None and (self.cursor, 0) in self.view and self.view[-1][0] == self.cursor:
            self.select(self.cursor)

    def line_count(self, limit: int) -> int:
        """Its lines, counted no further than the limit."""
        count = 0
        for index in range(len(self.blocks)):
            count += len(self.lines_of(index))
            if count >= limit:
                return limit
        return count

    def scroll_lines(self, lines: int) -> None:
        self.match = None
        super().scroll_lines(lines)


class Panes(Canvas, can_focus=True):
    """`current` is the pane that has the focus, or would get it."""

    BINDINGS = keys.bindings(keys.MOVING)
    # Taking the focus as the button goes down would move what is being clicked.
    FOCUS_ON_CLICK = False

    class Moved(Message):
        """The person went to another pane, or moved the cursor in one."""

    @dataclass
    class Clicked(Message):
        """The person clicked the pane at that position."""

        index: int

    def __init__(self) -> None:
        super().__init__(id="panes")
        self.contents: Sequence[PaneContent] = ()
        self.current = 0
        self.zoomed = False
        self.subject: Hashable = None
        self._panes: list[Pane] = []
        self._plan = Layout({}, [])
        self._planned_for: object = None
        self._width = self._column_width = 0
        self._focused_here = False

    @property
    def content(self) -> PaneContent | None:
        return self.contents[self.current] if self.contents else None

    @property
    def pane(self) -> Pane | None:
        return self._panes[self.current] if self._panes else None

    def show(self, subject: Hashable, contents: Sequence[PaneContent]) -> None:
        """The same `subject` keeps each pane's place. While one is being read, another opens at the same section."""
        if contents is self.contents:
            return
        same = subject == self.subject
        tab = self.content.tab if self.content and (same or self.screen.focused is self) else None
        kept = {pane.content.name: pane for pane in self._panes if same}
        self._panes = [kept.pop(c.name) if c.name in kept else Pane(c) for c in contents]
        for pane, content in zip(self._panes, contents, strict=True):
            if pane.content is not content:
                pane.replace(content)
        self.subject, self.contents, self._planned_for = subject, contents, None
        self.go_to(next((n for n, content in enumerate(contents) if content.tab == tab), 0))

    def go_to(self, index: int) -> None:
        self.current = index
        self.refresh()

    def reveal(self, pattern: re.Pattern[str]) -> None:
        """Scroll the current pane to the pattern's first match."""
        if pane := self.pane:
            pane.match = next((n for n, block in enumerate(pane.blocks) if pattern.search(block.text)), None)
            self._planned_for = None
            self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._arrange()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        segments = []
        for column in self._plan.columns:
            line, over = self._cell(column[y]) if y < len(column) else ([], "")
            segments += [*self.segments(line, self._column_width - 1, over), *self.segments([], 1)]
        rest = self._width - len(self._plan.columns) * self._column_width
        return Strip(segments + self.segments([], rest), self._width)

    def action_move(self, direction: int) -> None:
        if pane := self._arranged_pane():
            before = (pane.view[:1], pane.cursor)
            pane.action_move(direction)
            self._moved(direction if (pane.view[:1], pane.cursor) == before else 0)

    def action_page(self, direction: int) -> None:
        if pane := self._arranged_pane():
            before = pane.view[:1]
            pane.action_page(direction)
            self._moved(direction if pane.view[:1] == before else 0)

    def action_top(self) -> None:
        if pane := self._arranged_pane():
            pane.match = None
            pane.action_top()
            self._moved(0)

    def action_bottom(self) -> None:
        if pane := self._arranged_pane():
            pane.match = None
            pane.action_bottom()
            self._moved(0)

    async def on_click(self, event: events.Click) -> None:
        slot = self._slot_under(event)
        if slot.kind == "names":
            await self.click_line(self._cell(slot)[0], event.x % self._column_width)
        elif slot.panes:
            pane = self._panes[slot.panes[0]]
            if slot.kind == "text" and pane.blocks[block := pane.view[slot.line][0]].key is not None:
                pane.move_to(block)
            self.post_message(self.Clicked(slot.panes[0]))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._scroll_under(event, WHEEL_LINES)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._scroll_under(event, -WHEEL_LINES)

    def _scroll_under(self, event: events.MouseEvent, lines: int) -> None:
        for index in self._slot_under(event).panes:
            self._panes[index].scroll_lines(lines)
        self.refresh()

    def _slot_under(self, event: events.MouseEvent) -> Slot:
        self._arrange()
        number = event.x // max(1, self._column_width)
        column = self._plan.columns[number] if number < len(self._plan.columns) else []
        return column[event.y] if event.y < len(column) else Slot("blank")

    def _moved(self, onwards: int) -> None:
        """Past a pane's end lies the start of the next, and before its start the end of the one before."""
        if onwards and 0 <= self.current + onwards < len(self._panes):
            self.go_to(self.current + onwards)
            (self.action_top if onwards > 0 else self.action_bottom)()
        self.refresh()
        self.post_message(self.Moved())

    def _arranged_pane(self) -> Pane | None:
        """A key can come before the paint that follows the last one."""
        self._arrange()
        return self.pane

    def _arrange(self) -> None:
        size, self._focused_here = self.size, self.screen.focused is self
        current = self.current if self._focused_here else None
        if not (self._panes and size) or (size, current, self.zoomed) == self._planned_for:
            return
        self._planned_for = (size, current, self.zoomed)
        columns = 1 if self.zoomed else column_count(size.width, len(self._panes))
        self._width, self._column_width = size.width, size.width // columns
        rooms = [pane.room for pane in self._panes]
        for pane in self._panes:
            pane.set_room(Size(self._column_width, pane.room.height))
        if self.zoomed:
            self._plan = self._zoomed_plan(size.height)
        else:
            outlines = [Outline(cell_len(p.content.name), p.content.leading, p.line_count) for p in self._panes]
            self._plan = lay_out(outlines, current, columns, self._column_width - 1, size.height)
        for index, pane in enumerate(self._panes):
            height = self._plan.heights.get(index, 0)
            pane.set_room(Size(self._column_width, height))
            if height and pane.match is not None and pane.match < len(pane.blocks):
                pane.reveal_match(pane.match)
            elif index == current and pane.cursor is not None and pane.room != rooms[index]:
                pane.select(pane.cursor)

    def _zoomed_plan(self, height: int) -> Layout:
        rows = self._panes[self.current].line_count(max(1, height - 1))
        text = [Slot("text", [self.current], line) for line in range(rows)]
        return Layout({self.current: rows}, [[Slot("title", [self.current]), *text]])

    def _cell(self, slot: Slot) -> tuple[Line, str]:
        """One row of one column, and a role for all of it."""
        if slot.kind == "blank":
            return [], ""
        if slot.kind == "names":
            return names_line([(index, self.contents[index]) for index in slot.panes], self._column_width - 1), "band"
        pane = self._panes[slot.panes[0]]
        focused = self._focused_here and pane is self.pane
        if slot.kind != "text":
            more = pane.footnote() if pane.room.height else "↓ more"
            width = self._column_width - 1
            return title_line(pane.content, more, width, focused=focused, continued=slot.kind == "continued"), "band"
        block, line = pane.view[slot.line]
        if focused and block == pane.cursor:
            return [("▌ ", "accent"), *pane.lines_of(block)[line]], "cursor"
        if focused:
            return [("│ ", "accent"), *pane.lines_of(block)[line]], ""
        # A glimpse of a long text recedes, so that the eye finds what can be read.
        glimpse = not pane.content.leading and pane.room.height < _READABLE_ROWS and pane.footnote()
        return [("  ", ""), *pane.lines_of(block)[line]], "muted" if glimpse else ""
