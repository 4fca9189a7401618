"""A small box over a page."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from passdown.ui.draw.spans import shown


class Dialog(ModalScreen[None], inherit_bindings=False):
    """Enter accepts it, and Escape cancels."""

    CSS_PATH = "dialog.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", priority=True),
        Binding("escape", "close", priority=True),
    ]

    def boxed(self, title: str, *widgets: Widget) -> Container:
        box = Container(*widgets, id="dialog")
        box.border_title, box.border_subtitle = Content(shown(title)), "enter choose · esc cancel"
        return box

    def action_close(self, then: Callable[[], object] | None = None) -> None:
        if self.is_active:  # Two clicks can come before the first has closed it.
            self.dismiss()
            if then:
                self.app.call_later(then)
