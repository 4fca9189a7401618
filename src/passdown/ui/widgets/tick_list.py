"""Items to tick."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from passdown.focus.model import Item
from passdown.ui.draw.now import age_of
from passdown.ui.draw.spans import Block, Line, fit, wrap
from passdown.ui.widgets.picker import Picker

if TYPE_CHECKING:
    from passdown.restore.model import NoteItem

_LABEL, _NARROW = 9, 50
_MOST_LINES = 4


class TickList(Picker):
    """The lower border says where the item under the cursor came from, and when."""

    _captions: Mapping[object, str] = {}

    def show_items(self, items: Sequence["Item | NoteItem"], above: Sequence[Block] = ()) -> None:
        self._captions = {item.key: _caption(item) for item in items}
        self.show([*above, *(Block(partial(_draw, item), item.key) for item in items)], keep_place=True)

    def footnote(self) -> str:
        return " · ".join(filter(None, (self._captions.get(self.key), super().footnote())))


def _caption(item: "Item | NoteItem") -> str:
    source = item.source if isinstance(item, Item) else item.label
    return " · ".join(filter(None, ("no room" * (item.ticked and not item.included), source, age_of(item.at))))


def _draw(item: "Item | NoteItem", width: int) -> list[Line]:
    box = ("[x] ", "good") if item.included else ("[-] ", "warn") if item.ticked else ("[ ] ", "muted")
    text = " ".join(item.text[: 2 * width * _MOST_LINES].split())
    label = [box, (f"{item.kind:{_LABEL}}" if width >= _NARROW else f"{item.kind} ", "accent")]
    spans = [(text, "" if item.ticked else "muted")]
    lines = wrap(spans, width, label) if width >= _NARROW else wrap([label[1], *spans], width, [box])
    if lines[_MOST_LINES:]:
        lines[_MOST_LINES - 1 :] = [fit([*lines[_MOST_LINES - 1], (" …", "muted")], width)]
    return lines
