"""A section's body as a list: each entry with the lines nested under it."""

import re
from dataclasses import dataclass

_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+|\d{1,3}、")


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
    fence_depth: int | None = None
    for line in body.expandtabs(4).split("\n"):
        text = line.strip()
        depth = len(line) - len(line.lstrip())
        if text.startswith(("```", "~~~")) and text.count("```") < 2:
            fence_depth = (rows[-1][0] + 1 if rows else 0) if fence_depth is None else None
        elif fence_depth is not None and text:
            rows.append((fence_depth, text, False))
        elif text.strip("-*_= "):
            bullet = _BULLET.match(text)
            rows.append((depth, text[bullet.end() :] if bullet else text, bool(bullet)))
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
