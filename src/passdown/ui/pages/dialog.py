"""A small box over a page."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from passdown.ui.draw.spans import shown


class Dialog(ModalScreen[str | None], inherit_bindings=False):
    """It closes with the answer, or with None when it is cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", priority=True),
        Binding("escape", "cancel", priority=True),
    ]

    def boxed(self, title: str, *widgets: Widget) -> Container:
        box = Container(*widgets, id="dialog")
        box.border_title, box.border_subtitle = Content(shown(title)), "enter choose · esc cancel"
        return box

    def answer(self, answer: str | None) -> None:
        if self.is_active:  # Two clicks can come before the first has closed it.
            self.dismiss(answer)

    def action_cancel(self) -> None:
        self.answer(None)
