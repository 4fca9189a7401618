"""Asking for a line of text."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.widgets import TextArea

from passdown.text.display import one_line, utf16_length
from passdown.ui.dialogs.dialog import Dialog


class Ask(Dialog):
    """With a `limit`, it shows the length of the text as `finish` would leave it, and takes none that is longer."""

    def __init__(
        self,
        title: str,
        then: Callable[[str], object],
        text: str = "",
        *,
        limit: int = 0,
        finish: Callable[[str], str] = str,
    ) -> None:
        super().__init__()
        self._title, self._limit, self._finish, self._then = title, limit, finish, then
        self._field = TextArea(text, highlight_cursor_line=False)

    def compose(self) -> ComposeResult:
        self._field.cursor_blink = False
        yield self.boxed(self._title, self._field)

    def on_mount(self) -> None:
        self._field.move_cursor(self._field.document.end)
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        box, length = self.query_one("#dialog"), utf16_length(self._finished())
        over = length - self._limit if self._limit else 0
        counter = f"{length}/{self._limit} · " if self._limit else ""
        box.set_class(over > 0, "-over")
        box.border_subtitle = f"{counter}{f'{over} too long' if over > 0 else 'enter done'} · esc cancel"

    def action_accept(self) -> None:
        if not self._limit or utf16_length(self._finished()) <= self._limit:
            self.action_close(partial(self._then, self._finished()))

    def _finished(self) -> str:
        return self._finish(one_line(self._field.text))
