"""Text to select by hand, when no copy is known to have worked."""

from functools import partial
from typing import ClassVar

from rich.cells import chop_cells
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from passdown.ui.draw.spans import BLANK, Block, Line, paragraph, shown
from passdown.ui.internals import write_raw
from passdown.ui.widgets.pager import Pager

_MOUSE_MODES = (1000, 1003, 1015, 1006)


class Selectable(Screen[None], inherit_bindings=False):
    """It has no borders, and leaves the mouse to the terminal."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,backspace,enter,q", "dismiss")]

    def __init__(self, text: str, reason: str) -> None:
        super().__init__()
        self._text = text
        self._notice = paragraph(
            (f"{reason}Offered to the terminal by OSC 52, which cannot be confirmed. ", "warn"),
            ("If it does not paste, select it below. Esc goes back.", "muted"),
        )
        rows = [Block(partial(_chopped, line)) for line in text.split("\n")]
        self._pager = Pager([self._notice, BLANK, *rows])

    def compose(self) -> ComposeResult:
        yield self._pager

    def on_screen_resume(self) -> None:
        write_raw(self.app, "".join(f"\x1b[?{mode}l" for mode in _MOUSE_MODES))
        self.on_resize()

    def on_unmount(self) -> None:
        if self.app.is_running:
            write_raw(self.app, "".join(f"\x1b[?{mode}h" for mode in _MOUSE_MODES))

    def on_resize(self) -> None:
        self.call_after_refresh(self._rewrap)

    def _rewrap(self) -> None:
        """Write a single line again and let the terminal wrap it, so that it is selected without line breaks.

        Claude Code does not run a paste with more than two as a command.
        """
        width, height = self.size
        above = len(self._notice.draw(width)) + 1
        if self.is_current and "\n" not in self._text and above + len(_chopped(self._text, width)) <= height:
            write_raw(self.app, f"\x1b[{above + 1};1H\x1b[?7h{shown(self._text)}\x1b[?7l")


def _chopped(line: str, width: int) -> list[Line]:
    return [[(part, "")] for part in chop_cells(shown(line), max(2, width))]
