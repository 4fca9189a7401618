"""Which panes are on show together, and how they share the room."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

MOST_COLUMNS, MOST_ROWS = 3, 4
# The least in which a pane is readable, borders included.
_WIDTH, _TIGHT_WIDTH, _HEIGHT, _STACKED_HEIGHT = 38, 30, 7, 6


class Layout(NamedTuple):
    """`shown` are positions among the panes, and `heights` are those of the rows."""

    shown: range
    columns: int
    heights: tuple[int, ...]
    tabbed: bool


def lay_out(count: int, current: int, size: Sequence[int], need: Callable[[int], int], *, tabbed: bool) -> Layout:
    """`need` is the height in which a pane shows all it has, at full width. Tabs take a row when a pane is hidden."""
    width, height = size
    columns = MOST_COLUMNS if width >= MOST_COLUMNS * _TIGHT_WIDTH else max(1, width // _WIDTH)
    if columns == 1 or (count <= MOST_COLUMNS and height > count * _HEIGHT):
        return _stacked(count, current, height, need, tabbed)
    rows = max(1, min(MOST_ROWS, (height - 1) // _HEIGHT))
    if count == 4 and rows > 1:
        columns = 2
    first = current - current % (columns * rows)
    shown = range(first, min(first + columns * rows, count))
    tabbed, rows = tabbed or len(shown) < count, -(-len(shown) // columns)
    return Layout(shown, min(columns, len(shown)), _shares([height] * rows, height - tabbed), tabbed)


def _stacked(count: int, current: int, height: int, need: Callable[[int], int], tabbed: bool) -> Layout:
    """In one column a short pane takes only the rows that it needs, which leaves room for more."""
    first, end, used = 0, count, 0
    for index in range(count):
        least = min(need(index), _STACKED_HEIGHT)
        tabs = tabbed or first > 0 or index < count - 1
        if index > first and (used + least > height - tabs or index - first == MOST_COLUMNS * MOST_ROWS):
            if index > current:
                end = index
                break
            first, used = index, 0
        used += least
    shown = range(first, end)
    tabbed = tabbed or len(shown) < count
    return Layout(shown, 1, _shares([need(index) for index in shown], height - tabbed), tabbed)


def _shares(needs: list[int], total: int) -> tuple[int, ...]:
    """The height goes round the rows that have more to show. What is left over goes to the last."""
    shares = [0] * len(needs)
    for _ in range(total):
        wanting = [row for row, need in enumerate(needs) if shares[row] < need]
        shares[min(wanting, key=shares.__getitem__, default=-1)] += 1
    return tuple(shares)
