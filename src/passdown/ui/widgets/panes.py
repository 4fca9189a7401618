"""A pane for each content, as many at once as stay readable, under a strip of tabs."""

import re
from collections.abc import Hashable, Sequence
from itertools import islice

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from passdown.ui.draw.panes import PaneContent
from passdown.ui.draw.spans import Block, Line, fit
from passdown.ui.widgets.pager import Lines, Pager, Position

_MOST_COLUMNS, _MOST_ROWS = 3, 3
# The least in which a pane is readable, borders included.
_PANE_WIDTH, _TIGHT_PANE_WIDTH, _PANE_HEIGHT = 38, 30, 7


class Panes(Widget):
    """`current` is the content that has the focus, or would get it. The page that holds it is the one on show."""

    def __init__(self) -> None:
        super().__init__(id="panes")
        self.contents: Sequence[PaneContent] = ()
        self.current = 0
        self.zoomed = False
        self.subject: Hashable = None
        self._tabs, self._grid = Lines(id="tabs"), Container(id="grid")
        self._panes: list[Pager] = []
        self._shown: dict[int, Pager] = {}
        self._places: dict[int, Position] = {}
        self._shape: object = None

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield self._grid

    def on_mount(self) -> None:
        self._tabs.display = False
        self.call_after_refresh(self._add_panes)

    async def _add_panes(self) -> None:
        """After the first paint, which they would hold up."""
        panes = [Pager() for _ in range(_MOST_COLUMNS * _MOST_ROWS)]
        for pane in panes:
            pane.display = False
        await self._grid.mount_all(panes)
        self._panes = panes
        self.arrange_panes()

    @property
    def content(self) -> PaneContent | None:
        return self.contents[self.current] if self.contents else None

    def show(self, subject: Hashable, contents: Sequence[PaneContent]) -> None:
        """The same `subject` keeps its scroll. Another opens at the same section, if it can."""
        if contents is self.contents:
            return
        tab = self.content and self.content.tab
        if subject != self.subject:
            self.subject, self._shown, self._places = subject, {}, {}
        self.contents = contents
        self.current = next((n for n, content in enumerate(contents) if content.tab == tab), 0)
        self.arrange_panes()

    def go_to(self, index: int) -> None:
        """Bring a content on show and focus it."""
        self.current = index
        self.arrange_panes(focus=True)

    def reveal(self, pattern: re.Pattern[str]) -> None:
        """Scroll the current pane to the pattern's first match."""
        pane = self._shown.get(self.current)
        if pane and (found := next((n for n, b in enumerate(pane.blocks) if pattern.search(b.text)), None)) is not None:
            pane.reveal_match(found)

    def arrange_panes(self, *, focus: bool = False) -> None:
        if not (self.contents and self._panes and self.size.height):
            return
        focus = focus or self.screen.focused in self._panes
        self._places |= {index: pane.top for index, pane in self._shown.items()}
        page, columns, needs = self._page()
        tabbed = len(page) < len(self.contents)
        self._reshape(page, columns, needs, tabbed)
        self._shown = dict(zip(page, self._panes, strict=False))
        for index, pane in self._shown.items():
            content = self.contents[index]
            pane.entitle(f"{content.digit} {content.title}{f' · {content.count}' if content.count else ''}".strip())
            if pane.blocks is not content.blocks:
                pane.top = self._places.get(index, (0, 0))
                pane.show(content.blocks, keep_place=True)
        if tabbed:
            self._tabs.show([Block(lambda width: [_tabs(self.contents, page, self.current, width)])])
        if focus:
            self.screen.set_focus(self._shown[self.current], scroll_visible=False)

    def on_resize(self) -> None:
        self.arrange_panes()

    def on_descendant_focus(self) -> None:
        index = next((index for index, pane in self._shown.items() if pane is self.screen.focused), self.current)
        if index != self.current:
            self.go_to(index)

    def _page(self) -> tuple[range, int, list[int]]:
        """The contents on show, in how many columns, and the height that each row could use."""
        width, height = self.size
        count = len(self.contents)
        columns = _MOST_COLUMNS if width >= _MOST_COLUMNS * _TIGHT_PANE_WIDTH else max(1, width // _PANE_WIDTH)
        if self.zoomed:
            return range(self.current, self.current + 1), 1, [height]
        if columns == 1:
            return self._stacked_page()
        rows = max(1, min(_MOST_ROWS, (height - 1) // _PANE_HEIGHT))
        if count == 4 and rows > 1:
            columns = rows = 2
        first = self.current - self.current % (columns * rows)
        page = range(first, min(first + columns * rows, count))
        return page, min(columns, len(page)), [height] * -(-len(page) // columns)

    def _stacked_page(self) -> tuple[range, int, list[int]]:
        """In one column a short content takes only the rows that it needs, which leaves room for more."""
        width, height = self.size
        first, used = 0, 0
        for index, content in enumerate([*self.contents, None]):
            used += _height(content, width, content.least) if content else height + 1
            tabs = first > 0 or index < len(self.contents) - 1
            if used > height - tabs and index > first:
                if index > self.current:
                    break
                first, used = index, _height(self.contents[index], width, self.contents[index].least)
        page = range(first, min(index, first + len(self._panes)))
        page = page if self.current in page else range(self.current, self.current + 1)
        return page, 1, [_height(self.contents[index], width, height) for index in page]

    def _reshape(self, page: range, columns: int, needs: list[int], tabbed: bool) -> None:
        """Styles are touched only when the shape changes, since each change costs a layout."""
        least = [min(self.contents[index].least + 2, need) for index, need in zip(page, needs, strict=False)]
        rows, shape = len(needs), (len(page), columns, tabbed, _shares(least, needs, self.size.height - tabbed))
        if shape == self._shape:
            return
        self._shape, self._tabs.display = shape, tabbed
        self._grid.styles.grid_size_columns, self._grid.styles.grid_rows = columns, shape[-1]
        for number, pane in enumerate(self._panes):
            pane.display = number < len(page)
            pane.styles.column_span = 1 + (rows * columns - len(page) if number == len(page) - 1 else 0)


def _height(content: PaneContent, width: int, most: int) -> int:
    """Of a pane with up to `most` lines of the content."""
    return len(list(islice((line for block in content.blocks for line in block.draw(max(4, width - 4))), most))) + 2


def _shares(least: list[int], needs: list[int], total: int) -> tuple[int, ...]:
    """Each row gets its least. The rest goes round the rows that have more to show, or else round all."""
    shares = list(least) if sum(least) <= total else [total // len(needs)] * len(needs)
    for _ in range(total - sum(shares)):
        wanting = [row for row, need in enumerate(needs) if shares[row] < need] or range(len(needs))
        shares[min(wanting, key=lambda row: shares[row] - least[row])] += 1
    return tuple(shares)


def _tabs(contents: Sequence[PaneContent], page: range, current: int, width: int) -> Line:
    """With as many names as fit: the current one's, then those on show, then the rest."""
    room, named = width + 2 - 3 * len(contents), set[int]()
    for index in dict.fromkeys((current, *page, *range(len(contents)))):
        if (room := room - 1 - cell_len(contents[index].tab)) < 0 and named:
            break
        named.add(index)
    gap = " " if len(named) == 1 and 3 * len(contents) + cell_len(contents[current].tab) > width else "  "
    line: Line = []
    for index, content in enumerate(contents):
        role = "accent bold underline" if index == current else "accent" if index in page else "muted"
        text = f"{content.digit} {content.tab}" if index in named else content.digit
        line += [(text, f"{role} @pane({index})"), (gap, f"@pane({index})")]
    return fit(line[:-1], width)
