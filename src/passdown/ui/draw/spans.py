"""Styled text, and fitting it to a width."""

import re
from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len, get_character_cell_size

from passdown.text.display import harmless

# Text, and the space-separated roles that the theme styles. A role `@name` runs that action when clicked.
Span = tuple[str, str]
Line = list[Span]

# Terminals disagree on the width of emoji sequences, and agree on that of their parts.
_JOINERS = dict.fromkeys((0x200D, 0xFE0F, *range(0x1F3FB, 0x1F400)))
# Where a long word may break, the best places first.
_JOINTS = ("/\\", "-_.,=(")


class Block(NamedTuple):
    """Lines that are drawn only when they come into view. One with a `key` can take the cursor."""

    draw: Callable[[int], list[Line]]
    key: Hashable = None
    text: str = ""


def shown(text: str) -> str:
    """The text as it may reach the terminal: one line, with no controls."""
    if not text.isprintable():
        text = harmless(text).expandtabs(4).replace("\n", " ")
    return text if text.isascii() else text.translate(_JOINERS)


def width_of(line: Sequence[Span]) -> int:
    return sum(cell_len(text) for text, _ in line)


def wrap(
    spans: Sequence[Span], width: int, first: Sequence[Span] = (), rest: Sequence[Span] | None = None
) -> list[Line]:
    """Break between words, behind the prefix `first` and then `rest`, which is by default as many spaces."""
    spans = [(shown(text), role) for text, role in spans]
    indent = width_of(first)
    text = "".join(text for text, _ in spans)
    cut = _cutter(spans)
    lines: list[Line] = []
    start, room, prefix = 0, max(2, width - indent), list(first)
    while start < len(text) or not lines:
        end = _fitting(text, start, room)
        following = end
        if end < len(text):
            space = text.rfind(" ", start + 1, end + 1)
            # A line of CJK can break anywhere, and so can a word that no line would hold.
            if space > start and cell_len(text[end - 1 : end + 1]) < 3 and not _overlong(text, space + 1, room):
                end, following = space, space + 1
            elif text[end - 1 : end + 1].isascii():
                end = following = _joint(text, max(space + 1, start + 1), end)
        lines.append(prefix + cut(start, end))
        while rest is None and first and text[following : following + 1] == " ":
            following += 1
        start, prefix = following, [(" " * indent, "")] if rest is None else list(rest)
    return lines


def fit(spans: Sequence[Span], width: int) -> Line:
    """One line, ending in an ellipsis if it had to be cut."""
    line = [(shown(text), role) for text, role in spans]
    if width_of(line) <= width:
        return line
    if width <= 0:
        return []
    kept = _cutter(line)(0, _fitting("".join(text for text, _ in line), 0, width - 1))
    return [*kept, ("…", kept[-1][1] if kept else "")]


def spread(left: Sequence[Span], right: Sequence[Span], width: int, filler: Span = (" ", "")) -> Line:
    """`left` and `right` at the two ends of a line. `left` gives way."""
    right = fit(right, width)
    room = width - width_of(right)
    left = fit(left, room - (1 if right else 0))
    return [*left, (filler[0] * (room - width_of(left)), filler[1]), *right]


def joined(parts: Sequence[Span]) -> Line:
    """The parts that have text, with a quiet separator between them."""
    return [span for part in parts if part[0] for span in ((" · ", "muted"), part)][1:]


def highlighted(spans: Sequence[Span], pattern: re.Pattern[str] | None, role: str = "match") -> Line:
    if pattern is None:
        return list(spans)
    line: Line = []
    position, text, cut = 0, "".join(text for text, _ in spans), _cutter(spans)
    for found in pattern.finditer(text):
        line += cut(position, found.start())
        line += [(part, role) for part, _ in cut(found.start(), found.end())]
        position = found.end()
    return line + cut(position, len(text))


def paragraph(*spans: Span | str, first: Sequence[Span] = (), key: Hashable = None) -> Block:
    line = [(span, "") if isinstance(span, str) else span for span in spans]
    return Block(lambda width: wrap(line, width, first), key)


def note(text: str) -> Block:
    return paragraph((text, "muted"))


BLANK = Block(lambda _: [[]])


def _fitting(text: str, start: int, room: int) -> int:
    """The end of the longest text from `start` that fits."""
    end = min(len(text), start + room)
    if text[start : end + 1].isascii():
        return end
    for index in range(start, len(text)):
        room -= get_character_cell_size(text[index])
        if room < 0:
            return index
    return len(text)


def _joint(text: str, start: int, end: int) -> int:
    """Where to break a word that is longer than a line: after a part of the path or name, or else before the word."""
    for joints in _JOINTS:
        if (found := max(text.rfind(joint, start, end) for joint in joints)) >= 0:
            return found + 1
    return start if text[start - 1] == " " else end


def _overlong(text: str, start: int, room: int) -> bool:
    return len(text) - start > room and text.find(" ", start, start + room + 1) < 0


def _cutter(spans: Sequence[Span]) -> Callable[[int, int], Line]:
    """A function from two offsets to the spans between them, in time that does not depend on the others."""
    starts = [0, *accumulate(len(text) for text, _ in spans)]

    def cut(start: int, end: int) -> Line:
        line, index = [], bisect_right(starts, start) - 1
        while index < len(spans) and starts[index] < end:
            text, role = spans[index]
            line.append((text[max(0, start - starts[index]) : end - starts[index]], role))
            index += 1
        return line

    return cut
