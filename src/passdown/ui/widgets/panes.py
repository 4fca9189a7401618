"""A pane for each section, as many at once as stay readable, under a strip of tabs."""

import re
from collections.abc import Callable, Hashable, Sequence
from itertools import islice

from rich.cells import cell_len
from textual.containers import Container
from textual.strip import Strip
from textual.widget import Widget

from passdown.ui.draw.panes import PaneContent
from passdown.ui.draw.spans import Block, Line, fit
from passdown.ui.widgets.pager import Lines, Position
from passdown.ui.widgets.pane_layout import MOST_COLUMNS, MOST_ROWS, Layout, lay_out
from passdown.ui.widgets.picker import Picker


class Pane(Picker):
    """Moving past either end calls `leave` with the direction. A cursor shows only while it has the focus."""

    def __init__(self, leave: Callable[[int], None]) -> None:
        super().__init__()
        self._leave, self.display = leave, False
        self.match: int | None = None  # The block that stays in view, whatever the size, until the person scrolls.

    def replace(self, blocks: Sequence[Block], top: Position, match: int | None) -> None:
        self.match = match
        self.top, self._view = top, []  # What was in view is no guide to where other blocks go.
        self.show(blocks, keep_place=True)
        self.on_resize()

    def on_resize(self) -> None:
        if self.match is not None and self.match < len(self.blocks):
            self.go(self.top)
            self.reveal_match(self.match)

    def scroll_lines(self, lines: int) -> None:
        self.match = None
        super().scroll_lines(lines)

    def render_line(self, y: int) -> Strip:
        if self.has_focus or y >= len(self.view):
            return super().render_line(y)
        return self.paint([(" ", ""), *self.lines_of(self.view[y][0])[self.view[y][1]]])

    def action_move(self, direction: int) -> None:
        self._or_leave(super().action_move, direction)

    def action_page(self, direction: int) -> None:
        self._or_leave(super().action_page, direction)

    def _or_leave(self, move: Callable[[int], None], direction: int) -> None:
        before = (self.view[:1], self.cursor)
        move(direction)
        if (self.view[:1], self.cursor) == before:
            self._leave(direction)


class Panes(Widget):
    """`contents` are the sections that have something to show, and `current` has the focus or would get it."""

    def __init__(self) -> None:
        super().__init__(id="panes")
        self.sections: Sequence[PaneContent] = ()
        self.contents: Sequence[PaneContent] = ()
        self.current = 0
        self.zoomed = False
        self.subject: Hashable = None
        self._tabs, self._grid = Lines(id="tabs"), Container(id="grid")
        self._panes: list[Pane] = []
        self._shown: dict[int, Pane] = {}
        self._places: dict[str, tuple[Position, int | None]] = {}
        self._needs: dict[int, int] = {}
        self._shape: object = None

    def on_mount(self) -> None:
        self._tabs.display = False
        self.call_after_refresh(self._add_panes)

    async def _add_panes(self) -> None:
        """After the first paint, which they would hold up."""
        panes = [Pane(self._read_on) for _ in range(MOST_COLUMNS * MOST_ROWS)]
        await self.mount(self._tabs, self._grid)
        await self._grid.mount_all(panes)
        self._panes = panes
        self.arrange_panes()

    @property
    def content(self) -> PaneContent | None:
        return self.contents[self.current] if self.contents else None

    @property
    def pane(self) -> Pane | None:
        return self._shown.get(self.current)

    def show(self, subject: Hashable, sections: Sequence[PaneContent]) -> None:
        """The same `subject` keeps its scroll. Another opens at the same section, if it can."""
        if sections is self.sections:
            return
        tab = self.content and self.content.tab
        self._remember_places()
        if subject != self.subject:
            self.subject, self._places = subject, {}
        self.sections, self.contents = sections, [section for section in sections if section.blocks]
        self._shown, self._needs = {}, {}
        self.current = next((n for n, content in enumerate(self.contents) if content.tab == tab), 0)
        self.arrange_panes()

    def go_to(self, index: int) -> None:
        """Bring a section on show and focus it."""
        self.current = index
        self.arrange_panes(focus=True)

    def reveal(self, pattern: re.Pattern[str]) -> None:
        """Scroll the current pane to the pattern's first match."""
        pane = self.pane
        if pane and (found := next((n for n, b in enumerate(pane.blocks) if pattern.search(b.text)), None)) is not None:
            pane.match = found
            pane.reveal_match(found)

    def arrange_panes(self, *, focus: bool = False) -> None:
        if not (self.contents and self._panes and self.size.height):
            return
        focus = focus or self.screen.focused in self._panes
        self._remember_places()
        layout = self._lay_out()
        self._reshape(layout)
        self._shown = dict(zip(layout.shown, self._panes, strict=False))
        for index, pane in self._shown.items():
            content = self.contents[index]
            pane.entitle(f"{content.digit} {content.title}{f' · {content.count}' if content.count else ''}".strip())
            if pane.blocks is not content.blocks:
                pane.replace(content.blocks, *self._places.get(_identity(content), ((content.start, 0), None)))
        if layout.tabbed:
            self._tabs.show([Block(lambda width: [self._tab_line(width)])])
        if focus:
            self.screen.set_focus(self.pane, scroll_visible=False)

    def on_resize(self) -> None:
        self._needs = {}
        self.arrange_panes()

    def on_descendant_focus(self) -> None:
        index = next((index for index, pane in self._shown.items() if pane is self.screen.focused), self.current)
        if index != self.current:
            self.go_to(index)

    def _read_on(self, direction: int) -> None:
        """Into the next section at its start, or the one before at its end."""
        if 0 <= self.current + direction < len(self.contents):
            self.go_to(self.current + direction)
            if self.pane:
                (self.pane.action_top if direction > 0 else self.pane.action_bottom)()

    def _remember_places(self) -> None:
        self._places |= {_identity(self.contents[n]): (pane.top, pane.match) for n, pane in self._shown.items()}

    def _lay_out(self) -> Layout:
        tabbed = len(self.sections) > (1 if self.zoomed else len(self.contents))
        if self.zoomed:
            return Layout(range(self.current, self.current + 1), 1, (self.size.height - tabbed,), tabbed)
        return lay_out(len(self.contents), self.current, self.size, self._need, tabbed=tabbed)

    def _need(self, index: int) -> int:
        if index not in self._needs:
            width, height = self.size
            lines = (line for block in self.contents[index].blocks for line in block.draw(max(4, width - 4)))
            self._needs[index] = len(list(islice(lines, height))) + (1 if self.screen.has_class("-short") else 2)
        return self._needs[index]

    def _reshape(self, layout: Layout) -> None:
        """Styles are touched only when the shape changes, since each change costs a layout."""
        count = len(layout.shown)
        if (shape := (count, *layout[1:])) == self._shape:
            return
        self._shape, self._tabs.display = shape, layout.tabbed
        self._grid.styles.grid_size_columns, self._grid.styles.grid_rows = layout.columns, layout.heights
        for number, pane in enumerate(self._panes):
            pane.display = number < count
            pane.styles.column_span = 1 + (len(layout.heights) * layout.columns - count if number == count - 1 else 0)

    def _tab_line(self, width: int) -> Line:
        """With as many names as fit: the current one's, then those on show, then the rest. An empty one is dimmed."""
        places = [n for n, section in enumerate(self.sections) if section.blocks]
        current, shown = places[self.current], [places[index] for index in self._shown]
        room, named = width + 2 - 3 * len(self.sections), set[int]()
        for n in dict.fromkeys((current, *shown, *places, *range(len(self.sections)))):
            if (room := room - 1 - cell_len(self.sections[n].tab)) < 0 and named:
                break
            named.add(n)
        gap = " " if 3 * len(self.sections) + cell_len(self.sections[current].tab) > width else "  "
        line: Line = []
        for n, section in enumerate(self.sections):
            role = "accent bold underline" if n == current else "accent" if n in shown else "muted"
            click = f"@pane({places.index(n)})" if section.blocks else f"@section('{section.digit}')"
            text = f"{section.digit} {section.tab}" if n in named else section.digit
            line += [(text, f"{role if section.blocks else 'faint strike'} {click}"), (gap, click)]
        return fit(line[:-1], width)


def _identity(content: PaneContent) -> str:
    return f"{content.digit} {content.title}"
