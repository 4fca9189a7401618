"""The last row: the keys that matter here, or for a moment a notice."""

from collections.abc import Sequence

from passdown.ui.draw.spans import Block, Line, Span, width_of, wrap
from passdown.ui.widgets.pager import Lines

# A key, its word, and the action that a click on them runs.
Hint = tuple[str, str, str]

_MOST_ROWS = 4


class KeyBar(Lines):
    def take(self, hints: Sequence[Hint], notice: Span | None) -> None:
        if self.changed(hints, notice, width := self.app.size.width - 2):
            lines = wrap([notice], width) if notice else [_hints(hints, width)]
            self.styles.height = min(_MOST_ROWS, len(lines))
            self.show([Block(lambda _: lines)])


def _hints(hints: Sequence[Hint], width: int) -> Line:
    """As many as fit, and always the last."""
    spans = [
        [(key, f"accent bold @{action}"), (f" {word}", f"muted @{action}"), ("  ", "")] for key, word, action in hints
    ]
    while len(spans) > 1 and sum(map(width_of, spans)) - 2 > width:
        del spans[-2]
    return [span for hint in spans for span in hint][:-1]
