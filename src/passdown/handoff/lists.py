"""A section's body as a list: each entry with the lines nested under it."""

from dataclasses import dataclass

from passdown.text.fences import Fence, lines_and_fences
from passdown.text.sentences import unbulleted


@dataclass(frozen=True, slots=True)
class Entry:
    """`bulleted` is false for a line of prose."""

    text: str
    bulleted: bool
    children: tuple["Entry", ...] = ()

    @property
    def details(self) -> tuple[str, ...]:
        return tuple(line for child in self.children for line in (child.text, *child.details))


def list_entries(body: str) -> tuple[Entry, ...]:
    rows: list[tuple[int, str, bool]] = []
    for line in lines_and_fences(body.expandtabs(4)):
        if isinstance(line, Fence):
            depth = rows[-1][0] + 1 if rows else 0
            rows += [(depth, text, False) for text in map(str.strip, line.code.split("\n")) if text]
        elif (text := line.strip()).strip("-*_= "):
            depth = len(line) - len(line.lstrip())
            rows.append((depth, unbulleted(text), unbulleted(text) != text))
    return _nest(rows, levels=8)


def _nest(rows: list[tuple[int, str, bool]], levels: int) -> tuple[Entry, ...]:
    entries, index = [], 0
    while index < len(rows):
        depth, text, bulleted = rows[index]
        end = index + 1
        while levels and end < len(rows) and rows[end][0] > depth:
            end += 1
        entries.append(Entry(text, bulleted, _nest(rows[index + 1 : end], levels - 1)))
        index = end
    return tuple(entries)
