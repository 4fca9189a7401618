"""Picking one of a few options."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from passdown.ui.dialogs.dialog import Dialog
from passdown.ui.draw.spans import Block, paragraph
from passdown.ui.widgets.pager import Pager
from passdown.ui.widgets.picker import Picker


class Choose(Dialog):
    """`options` maps each label to what it does. The `about` blocks stand above them, and scroll when they are many."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space,pagedown", "page(1)", priority=True),
        Binding("pageup", "page(-1)", priority=True),
    ]
    AUTO_FOCUS = "Picker"

    def __init__(self, title: str, options: Mapping[str, Callable[[], object] | None], about: Sequence[Block]) -> None:
        super().__init__()
        self._title, self._about, self._options = title, Pager(about), Picker()
        self._labels = options

    def compose(self) -> ComposeResult:
        self._about.can_focus = False
        self._box = self.boxed(self._title, self._about, self._options)
        self.on_resize()
        yield self._box

    def on_mount(self) -> None:
        self._options.show([paragraph(f" {label}", key=label) for label in self._labels])

    def on_resize(self) -> None:
        width, height = self.app.size
        needed = sum(len(block.draw(min(76, width) - 4)) for block in self._about.blocks) + 1
        room = height - len(self._labels) - 2
        self._about.styles.height, self._options.styles.height = min(needed, room), len(self._labels)
        if needed > room + 1:
            self._box.border_subtitle = "space more · enter choose · esc cancel"

    def on_picker_clicked(self) -> None:
        self.action_accept()

    def action_page(self, direction: int) -> None:
        self._about.action_page(direction)

    def action_accept(self) -> None:
        self.action_close(self._labels[str(self._options.key)])
