"""How the panes share the screen's rows. They run down a column and on into the next, as in a newspaper.

A pane that has no room for text keeps its title. Where even titles would crowd out the text that matters most,
neighbours share a row of names.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from passdown.ui.draw.panes import NAME_GAP

# The narrowest column that is worth reading, with its margins.
_COLUMN_WIDTH = 59
# A pane that is not shown whole gets this many rows before any other gets more. The next to be read gets more.
_FEW_ROWS = 3
_NEXT_ROWS = 8
# In a column shorter than this, names do not run on into a second row.
_SHORT_COLUMN = 11


class Slot(NamedTuple):
    """What one row of one column shows. `line` counts the rows of a pane's text."""

    kind: Literal["title", "continued", "text", "names", "blank"]
    panes: Sequence[int] = ()
    line: int = 0


class Layout(NamedTuple):
    """`heights` are each pane's rows of text."""

    heights: dict[int, int]
    columns: list[list[Slot]]


class Outline(NamedTuple):
    """`lines` counts a pane's lines up to a limit. A `leading` pane is shown whole before others get any rows."""

    name_width: int
    leading: bool
    lines: Callable[[int], int]

    def is_whole_in(self, rows: int) -> bool:
        return self.lines(rows + 1) <= rows


_BLANK = Slot("blank")


def column_count(width: int, panes: int) -> int:
    return max(1, min(width // _COLUMN_WIDTH, panes))


def lay_out(panes: Sequence[Outline], current: int | None, columns: int, width: int, height: int) -> Layout:
    """The `current` pane unfolds as far as the room allows. If it is whole already, nothing moves."""
    everything = dict(enumerate(panes))
    leading = [index for index, pane in everything.items() if pane.leading] or [0]
    layout = _fill(everything, leading, columns, width, height)
    if current is None or panes[current].is_whole_in(layout.heights[current]):
        return layout
    # With a column to spare, open work stays in view. Otherwise only what is still to be read does.
    beside = [index for index in leading if index > current or (columns > 1 and index < current)]
    return _fill(everything, [current, *beside], columns, width, height)


def _fill(panes: Mapping[int, Outline], whole: Sequence[int], columns: int, width: int, height: int) -> Layout:
    """A pane is split between two columns only if one that is to be `whole` would otherwise be cut."""
    # Each further column may need a row to say whose text goes on there.
    shares = _Shares(panes, columns * height - (columns - 1), width, short=height < _SHORT_COLUMN)
    shares.deal([index for index in whole if index in panes])
    slots = shares.slots()
    if all(map(shares.is_whole, panes)) and (spread := _spread(slots, columns, height)):
        return Layout(shares.heights, spread)
    flowed = _flow(slots, height)
    split = flowed[1][0].panes[0] if columns > 1 and flowed[1:] and flowed[1][0].kind == "continued" else None
    for first_beyond in () if split is None else (split, split + 1):
        left = {index: pane for index, pane in panes.items() if index < first_beyond}
        right = {index: pane for index, pane in panes.items() if index >= first_beyond}
        if left and right:
            first, rest = _fill(left, whole, 1, width, height), _fill(right, whole, columns - 1, width, height)
            heights = first.heights | rest.heights
            if all(panes[index].is_whole_in(heights[index]) for index in whole if index in panes):
                return Layout(heights, [*first.columns, *rest.columns])
    return Layout(shares.heights, flowed)


class _Shares:
    """The rows of text that each pane gets, out of `room` rows in all."""

    def __init__(self, panes: Mapping[int, Outline], room: int, width: int, *, short: bool) -> None:
        self._panes, self._room, self._width, self._short = panes, room, width, short
        self.heights = dict.fromkeys(panes, 0)
        self._names_only = True

    def deal(self, whole: Sequence[int]) -> None:
        """First those that are to be `whole`, then a title for each, then a few rows for each, then the rest."""
        for index in whole:
            self._open(index, self._room)
        if whole:
            self.heights[whole[0]] = max(1, self.heights[whole[0]])
        self._names_only = sum(self.heights.values()) + len(self._panes) > self._room
        start = whole[0] if whole else 0
        others = sorted((index for index in self._panes if index not in whole), key=lambda index: index < start)
        for place, index in enumerate(others):
            self._open(index, _FEW_ROWS if place else _NEXT_ROWS)
        for _ in range(self._spare()):
            if growing := [index for index in (*whole, *others) if self.heights[index] and not self.is_whole(index)]:
                self.heights[min(growing, key=self.heights.__getitem__)] += 1

    def is_whole(self, index: int) -> bool:
        return self._panes[index].is_whole_in(self.heights[index])

    def slots(self) -> list[Slot]:
        slots: list[Slot] = []
        for has_text, run in groupby(self._panes, lambda index: self.heights[index] > 0):
            if self._names_only and not has_text:
                slots += self._name_rows(list(run))
                continue
            for index in run:
                slots += [Slot("title", [index]), *(Slot("text", [index], n) for n in range(self.heights[index]))]
        return slots

    def _open(self, index: int, most: int) -> None:
        """One row of a longer text is not worth its title."""
        self.heights[index] = 1
        free = self._spare() + 1
        wanted = self._panes[index].lines(max(2, min(most, free)))
        self.heights[index] = wanted if wanted <= free else 0

    def _spare(self) -> int:
        return self._room - len(self.slots())

    def _name_rows(self, run: list[int]) -> list[Slot]:
        rows: list[list[int]] = []
        used = 0
        for index in run:
            used += self._panes[index].name_width + NAME_GAP
            if not rows or (used > self._width and not self._short):
                rows.append([])
                used = self._panes[index].name_width + NAME_GAP
            rows[-1].append(index)
        return [Slot("names" if len(run) > 1 else "title", row) for row in rows]


def _flow(slots: list[Slot], height: int) -> list[list[Slot]]:
    """Fill each column in turn. A title never stands apart from its text."""
    columns: list[list[Slot]] = [[]]
    for slot in slots:
        if len(columns[-1]) >= max(2, height):
            if slot.kind != "text":
                columns.append([])
            else:
                columns.append([Slot("continued", slot.panes) if slot.line else columns[-1].pop()])
        columns[-1].append(slot)
    return columns


def _spread(slots: list[Slot], count: int, height: int) -> list[list[Slot]] | None:
    """Columns of about equal height, with a blank row between panes. None if that would split a pane."""
    panes = [list(run) for _, run in groupby(slots, lambda slot: slot.panes)]
    for tallest in range(max(map(len, panes)), height + 1):
        columns = [list(panes[0])]
        for pane in panes[1:]:
            if len(columns[-1]) + 1 + len(pane) <= tallest:
                columns[-1] += [_BLANK, *pane]
            else:
                columns.append(list(pane))
        if len(columns) <= count:
            return columns
    return None
