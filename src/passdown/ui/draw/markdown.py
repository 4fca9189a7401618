"""Markdown, a source line at a time.

A full parser would drop `<Tags>`, the underscores of `__init__.py` and the backslashes of a Windows path, take
indented prose for code, and lay out the whole text to show its first lines. This one removes only the marks that it
turns into style.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby

from passdown.text.display import harmless
from passdown.text.fences import Fence, lines_and_fences
from passdown.text.patterns import lazy
from passdown.ui.draw.code import Code
from passdown.ui.draw.spans import Block, Line, Span, highlighted, width_of, wrap

# What a line opens with: "  - ", "1. ", "## " or "> ".
_START = lazy(r"( *)(?:(?P<bullet>[-*+•]) +|(?P<number>\d{1,3}[.)]) +|(?P<heading>#{1,6}) +|(?P<quote>>) ?)?")
# `code`, **bold**, *italic*, ~~struck~~ and [a link](https://example.com).
_INLINE = lazy(
    r"``(?P<quoted>.{1,500}?)``|`(?P<code>[^`]{1,500})`"
    r"|\*\*(?![\s/*])(?P<bold>.{1,500}?)(?<![\s/])\*\*"
    r"|(?<![\w*/.])\*(?=\w)(?P<italic>[^*`]{1,200}?)(?<![\s/])\*(?![\w*])"
    r"|~~(?P<strike>[^~]{1,500})~~"
    r"|\[(?P<link>[^\[\]]{1,200})\](?P<address>\((?:https?:|\.{0,2}/)[^\s()]{1,500}\))"
)
# "---"
_RULE = lazy(r" *(?:-{3,}|\*{3,}|_{3,}) *")
# "|---|:-:|"
_TABLE_RULE = lazy(r"[ |:-]+")
# A wider table is drawn as plain text, and a longer one without aligning its columns.
_MOST_COLUMNS = 100
_LONGEST_ALIGNED = 20_000


@dataclass(frozen=True, slots=True)
class Marks:
    """What to point out: matches of a search, and a tag after each line that holds a quote."""

    pattern: re.Pattern[str] | None = None
    tags: tuple[tuple[str, Span], ...] = ()

    def on(self, spans: Sequence[Span], source: str) -> Line:
        tags = dict.fromkeys(tag for quote, tag in self.tags if quote in source)
        return [*highlighted(spans, self.pattern), *(span for tag in tags for span in ((" ", ""), tag))]


NO_MARKS = Marks()


def markdown(text: str, marks: Marks = NO_MARKS) -> list[Block]:
    blocks: list[Block] = []
    spaced = True
    for is_table, run in groupby(lines_and_fences(harmless(text).expandtabs(4)), _is_row):
        if is_table:
            blocks += _Table(list(map(str, run)), marks).blocks()
            spaced = False
            continue
        for line in run:
            blank = isinstance(line, str) and not line.strip()
            if isinstance(line, Fence):
                blocks += _code(line.label, line.code.split("\n") if line.code else [], line.indent, marks)
            elif not (blank and spaced):
                blocks.append(Block(partial(_prose, line, marks), text=line))
            spaced = blank
    return blocks


def verbatim(text: str, marks: Marks = NO_MARKS, role: str = "") -> list[Block]:
    """Every character as it is."""

    def draw(line: str, width: int) -> list[Line]:
        return wrap(marks.on([(line, role)], line), width)

    return [Block(partial(draw, line), text=line) for line in harmless(text).expandtabs(4).split("\n")]


def inline(text: str, role: str = "") -> Line:
    spans: Line = []
    position = 0
    for found in _INLINE.finditer(text):
        spans.append((text[position : found.start()], role))
        kind, position = found.lastgroup or "", found.end()
        if kind in ("code", "quoted"):
            spans.append((found[kind], f"{role} code"))
        elif kind == "address":
            spans += [*inline(found["link"], f"{role} underline"), (f" {found['address']}", "muted")]
        else:
            spans += inline(found[kind], f"{role} {kind}")
    return [*spans, (text[position:], role)]


def _is_row(line: str | Fence) -> bool:
    return isinstance(line, str) and line.lstrip().startswith("|") and 2 < line.count("|") <= _MOST_COLUMNS


def _margin(depth: int, width: int) -> str:
    return " " * min(depth, width // 4)


def _prose(line: str, marks: Marks, width: int) -> list[Line]:
    if _RULE.fullmatch(line):
        return [[("─" * width, "faint")]]
    start = _START.match(line)
    assert start
    margin, rest, role = _margin(len(start[1]), width), None, ""
    first: Line = [(margin, "")]
    if start["bullet"] or start["number"]:
        first.append((f"{start['number'] or ('◦' if margin else '•')} ", "accent"))
    elif start["quote"]:
        first = rest = [(f"{margin}▎", "muted")]
        role = "italic"
    elif start["heading"]:
        role = "bold accent"
    return wrap(marks.on(inline(line[start.end() :].rstrip(), role), line), width, first, rest)


def _code(label: str, source: list[str], depth: int, marks: Marks) -> list[Block]:
    indent = min((len(line) - len(line.lstrip()) for line in source if line.strip()), default=0)
    source = [line[min(indent, depth) :] for line in source]
    code = Code(label.partition(" ")[0], source)

    def draw(index: int, width: int) -> list[Line]:
        margin = _margin(depth, width // 2)
        spans = marks.on(code.lines[index], source[index]) if index >= 0 else [(label, "muted")]
        return wrap(spans, width, [(f"{margin}│ ", "faint")], [(f"{margin}┆ ", "faint")])

    labelled = [Block(partial(draw, -1), text=label)] if label else []
    return [*labelled, *(Block(partial(draw, index), text=line) for index, line in enumerate(source))]


class _Table:
    """In columns when they fit, else a row at a time. Only the rows in view are styled."""

    def __init__(self, source: list[str], marks: Marks) -> None:
        self._rows, self._marks = [line for line in source if not _TABLE_RULE.fullmatch(line)], marks
        self._header = self._rows[:1] == source[:1]

    def blocks(self) -> list[Block]:
        return [Block(partial(self._draw, number), text=row) for number, row in enumerate(self._rows)]

    def _cells(self, number: int) -> list[Line]:
        role = "bold" if self._header and not number else ""
        return [self._marks.on(inline(c.strip(), role), c) for c in self._rows[number].strip().strip("|").split("|")]

    @cached_property
    def _widths(self) -> list[int] | None:
        """None for a table that is too large to measure before a row is shown."""
        if sum(map(len, self._rows)) > _LONGEST_ALIGNED:
            return None
        rows = ([width_of(cell) for cell in self._cells(number)] for number in range(len(self._rows)))
        widths: dict[int, int] = {}
        for row in rows:
            widths |= {column: max(cell, widths.get(column, 0)) for column, cell in enumerate(row)}
        return list(widths.values())

    def _draw(self, number: int, width: int) -> list[Line]:
        widths = self._widths if self._widths and sum(self._widths) + 3 * (len(self._widths) - 1) <= width else None
        spans: Line = []
        for column, cell in enumerate(self._cells(number)):
            spans += [*cell, (" " * (widths[column] - width_of(cell)) if widths else "", ""), (" │ ", "faint")]
        return wrap(spans[:-1], width, () if widths else [("• ", "accent")])
