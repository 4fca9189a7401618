"""The command palette."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.command import CommandPalette


class Palette(CommandPalette):
    """The page keys go to the ends of the list. Textual's own paging crashes on a list that is not yet laid out."""

    CSS_PATH = "palette.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pagedown", "command_list('last')", show=False),
        Binding("pageup", "command_list('first')", show=False),
    ]
