"""The turns in a window of a transcript."""

from collections.abc import Callable

from passdown.transcript.conversation import Window
from passdown.transcript.events import END
from passdown.ui.draw.spans import note
from passdown.ui.widgets.picker import Picker

_MARGIN_BLOCKS = 30


class TurnList(Picker):
    """Its keys are each turn's offset and part. `slide` is called near an end of the window that is not the file's."""

    def __init__(self, title: str, slide: Callable[[], None], jump: Callable[[int], None]) -> None:
        super().__init__([note("Reading…")], title=title)
        self._slide, self._jump = slide, jump
        self.window: Window | None = None
        self.following = False

    @property
    def offset_in_view(self) -> int:
        keys = (self.blocks[index].key for index, _ in self.view)
        return next((key[0] for key in keys if isinstance(key, tuple)), 0)

    def follow(self) -> None:
        """Rest on the last turn, and stay with it as the transcript grows."""
        self.following, self.cursor = True, self._selectable(len(self.blocks) - 1, -1)
        self.go((len(self.blocks) - 1, len(self.lines_of(len(self.blocks) - 1))))

    def footnote(self) -> str:
        if self.following:
            return "following the end"
        return f"{self.offset_in_view / self.window.size:.0%}" if self.window and self.window.size else ""

    def cursor_role(self, line: int) -> str:
        return "" if line else super().cursor_role(line)

    def scroll_lines(self, lines: int) -> None:
        self.following = self.following and lines > 0
        super().scroll_lines(lines)
        self._mind_edges()

    def on_picker_moved(self) -> None:
        self.following = self.following and self.cursor == len(self.blocks) - 1
        self.subtitle(self.footnote())
        self._mind_edges()

    def action_top(self) -> None:
        self._jump(0)

    def action_bottom(self) -> None:
        self._jump(END)

    def _mind_edges(self) -> None:
        if self.window and self.view:
            early = self.view[0][0] < _MARGIN_BLOCKS and not self.window.at_start
            late = self.view[-1][0] >= len(self.blocks) - _MARGIN_BLOCKS and not self.window.at_end
            if early or late:
                self._slide()
