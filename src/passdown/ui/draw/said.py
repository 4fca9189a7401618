"""You said: a note, item by item, as the agent gets it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from passdown.text.display import counted, shorten
from passdown.text.times import seconds, when
from passdown.ui.draw.panes import YOU_SAID, PaneContent
from passdown.ui.draw.spans import (
    BLANK,
    Block,
    Line,
    Span,
    highlighted,
    joined,
    note,
    paragraph,
    spread,
    width_of,
    wrap,
)

if TYPE_CHECKING:
    from passdown.restore.model import Note, NoteItem

_SIGNS = {"pin": ("◆ ", "keyword"), "decision": ("◦ ", "muted"), "state": ("! ", "warn bold")}
_MESSAGE_SIGN = ("› ", "accent bold")
# What the handoff has of a message's wording.
_KEPT = {"whole": ("✓ ", "good"), "part": ("~ ", "warn"), "none": ("○ ", "warn")}
_KEPT_WORDS = {"whole": "whole", "part": "in part", "none": "not at all"}
# Of an item that does not go to the agent, this many characters are shown.
_GLIMPSE = 240


class Said(NamedTuple):
    """`kept` is what a handoff has of each message, by `key_of`. `restored` is the note that followed it."""

    note: Note
    kept: Mapping[Hashable, str]
    restored: str = ""

    def item(self, key: Hashable) -> NoteItem | None:
        return next((item for item in self.note.items if key_of(item) == key), None)

    def message_of(self, item: NoteItem) -> NoteItem | None:
        """The message that a saved sentence is from. For a message, that is the message itself."""
        return next((other for other in self.note.items if other.kind == "message" and other.at == item.at), None)

    @property
    def went_back(self) -> bool:
        """Whether the note that followed the handoff had every message just as this one does."""
        messages = (item for item in self.note.items if item.kind == "message" and item.included)
        return bool(self.restored) and all(item.given in self.restored for item in messages)

    @property
    def messages(self) -> str:
        return counted(self.note.count("message"), "message")


def key_of(item: NoteItem) -> Hashable:
    """It stays the same when the item is left out, so that the cursor stays with it."""
    return item.kind, item.key, item.at


def said_pane(said: Said, key: str, facts: str, remarks: Sequence[str]) -> PaneContent:
    """The items that go to the agent, then the `remarks`, then the items that the note has no room for."""
    blocks = [paragraph((trouble, "warn")) for trouble in said.note.troubles]
    if said.kept:
        blocks.append(_legend(Counter(said.kept.values())))
    items = [item for item in said.note.items if item.given or item.left_out]
    blocks += _blocks(items, said) or [note("There is nothing of yours to give back.")]
    blocks += [BLANK, note(" ".join(remarks))] if items else []
    if without_room := [item for item in said.note.items if not (item.given or item.left_out)]:
        blocks += [BLANK, paragraph(("The note has no room for these:", "warn")), *_blocks(without_room, said)]
        facts = " · ".join(filter(None, (facts, f"{len(without_room):,} without room")))
    return PaneContent(key, YOU_SAID, YOU_SAID, blocks, said.note.text, facts=facts)


def _legend(counts: Mapping[str, int]) -> Block:
    """`The handoff quotes ✓ 9 whole, ~ 2 in part, ○ 3 not at all`"""
    spans = [
        span
        for kept, words in _KEPT_WORDS.items()
        if kept in counts
        for span in ((", ", "muted"), _KEPT[kept], (f"{counts[kept]} {words}", "muted"))
    ]
    return paragraph(("The handoff quotes ", "muted"), *spans[1:])


def _blocks(items: Sequence[NoteItem], said: Said) -> list[Block]:
    """A time is shown where it differs from the one before."""
    blocks, before = [], ""
    for item in items:
        time = when(seconds(item.at.timestamp), brief=True) if item.at else ""
        sign = _KEPT.get(said.kept.get(key_of(item), "")) or _SIGNS.get(item.kind, _MESSAGE_SIGN)
        blocks.append(
            Block(partial(_draw, item, sign, _facts(item, said.restored), time if time != before else ""), key_of(item))
        )
        before = time
    return blocks


def _draw(item: NoteItem, sign: Span, facts: list[Span], time: str, width: int) -> list[Line]:
    """Its words, and after them a few facts. The time is not worth a row of its own."""
    margin = [("  ", "")]
    rows = enumerate(_rows(item))
    lines = [line for number, row in rows for line in wrap(row, width, margin if number else [sign], margin)]
    for end in (joined([*facts, (time, "muted")]), joined(facts)):
        if width_of(lines[-1]) + width_of(end) + 2 <= width or not end:
            return [*lines[:-1], spread(lines[-1], end, width)]
    return [*lines, spread([], joined(facts), width)]


def _rows(item: NoteItem) -> list[Line]:
    """Its lines in the note, less their two columns of `> ` or `- `. Those in square brackets are passdown's own."""
    if not item.included:
        return [[(shorten(item.text, _GLIMPSE), "muted strike" if item.left_out else "muted")]]
    rules = "|".join(r"\s+".join(map(re.escape, rule.split())) for rule in item.rules)
    pattern = re.compile(rules) if rules else None
    return [
        [(line, "muted italic")] if line.startswith("[") else highlighted([(line[2:], "")], pattern, "warn")
        for line in item.given.split("\n")
    ]


def _facts(item: NoteItem, restored: str) -> list[Span]:
    # The note itself says how a message was typed, in a line above it.
    label = item.label if item.kind != "message" or item.session or not item.included else ""
    return [
        ("left out" if item.left_out else "a sentence left out" if item.dropped else "", "warn bold"),
        ("" if item.given or item.left_out else "no room", "warn"),
        ("likely rule" if item.rules and item.included else "", "warn"),
        (label, "muted"),
        ("not in the note then" if restored and item.kind != "message" and item.given not in restored else "", "warn"),
    ]
