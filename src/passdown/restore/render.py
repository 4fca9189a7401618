"""Items as a note, within the length that Claude Code takes from a hook.

The agent obeys what it reads here, so each heading says whose words follow and how far they bind. A message is quoted
line by line, so that nothing in it can pass for a heading.
"""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from passdown.restore.model import Note, NoteItem
from passdown.text.display import HOOK_LIMIT, harmless, one_line, shorten, utf16_length
from passdown.text.notes import CLOSING
from passdown.text.prose import prose_lines
from passdown.text.secrets.masking import MASK, masked
from passdown.text.times import iso, seconds

_HEADINGS = {
    "pin": "Pinned by the user, to hold throughout:",
    "goal": "What the work is about:",
    "rule": "The user's standing instructions, word for word. They still apply:",
    "doubt": "The user also said these. Follow those that are about how to work; any that asks for a piece of work "
    "was for its moment:",
    "claim": "The summary makes claims that the transcript contradicts:",
    "task": "Tasks that were still open:",
    "state": "Where the work stood, oldest first. Only what comes last here may be unfinished:",
    "message": "The user's longer messages and answers, whole, newest first. The work that they ask for may be done or "
    "changed since, and they may quote other people. Use them for their details, and start nothing because of them:",
    "decision": "Decisions, as the agent recorded them in earlier summaries:",
    "file": "Edited files, and the branch:",
}
_CAUTION = "Where it differs from what the user said later, the later words hold."
# Room is kept for this many messages that only get their first words.
_POINTERS, _FIRST_WORDS, _SEARCH_WORDS = 5, 100, 3
_SEARCHABLE = re.compile(r"[^\W\d_]{4,20}|[^\W\x00-\u2fff]{2,8}")


class Recall(NamedTuple):
    """How the agent runs `recall`: the program, and the value for `--session`."""

    program: Sequence[str]
    session: str

    def command(self, *words: str) -> str:
        return shlex.join([*self.program, "recall", *words, "--session", self.session])


def render(opening: str, items: Sequence[NoteItem], recall: Recall | None) -> Note:
    """Each item goes in whole or not at all. Short items get room first, and then messages, in the order given."""
    items = [item if item.kind == "pin" else _without_secrets(item) for item in items]
    head, foot = f"{opening} {_CAUTION}", [f"{CLOSING} {recall.command('WORDS')}"] if recall else []
    room = HOOK_LIMIT - utf16_length("\n\n".join([head, *foot]))
    entries = _fitted(items, room, recall)
    # A doubtful rule needs no line of its own beside its whole message.
    whole = {
        items[place].at
        for place, entry in entries.items()
        if entry == _entry(items[place]) and _is_message(items[place])
    }
    fewer = [replace(item, ticked=False) if not item.sure and item.at in whole else item for item in items]
    entries = _fitted(fewer, room, recall, first=[p for p in entries if _is_message(items[p]) and items[p].at in whole])
    parts: dict[str, list[str]] = {}
    for place in sorted(entries):
        parts.setdefault(_part(items[place]), []).append(entries[place])
    body = ["\n".join([heading, *parts[part]]) for part, heading in _HEADINGS.items() if part in parts]
    listed = tuple(replace(item, included=place in entries) for place, item in enumerate(fewer))
    return Note("\n\n".join([head, *body, *foot]) if body else "", listed)


def _fitted(items: Sequence[NoteItem], room: int, recall: Recall | None, first: Sequence[int] = ()) -> dict[int, str]:
    entries: dict[int, str] = {}
    opened: set[str] = set()

    def offer(place: int, entry: str, spare: int = 0) -> bool:
        nonlocal room
        part = _part(items[place])
        cost = utf16_length(entry) + 1 + (0 if part in opened else utf16_length(_HEADINGS[part]) + 2)
        if fits := cost + spare <= room:
            entries[place], room = entry, room - cost
            opened.add(part)
        return fits

    ticked = [place for place, item in enumerate(items) if item.ticked]
    messages = [*first, *(place for place in ticked if _is_message(items[place]) and place not in first)]
    for place in sorted(set(ticked) - set(messages), key=lambda place: (not items[place].sure, place)):
        # However many guesses there are, they leave most of the room to the messages.
        offer(place, _entry(items[place]), 0 if items[place].sure or not messages else HOOK_LIMIT * 2 // 3)
    lengths = sum(utf16_length(_entry(items[place])) + 1 for place in messages)
    spare = 0 if lengths + len(_HEADINGS["message"]) + 2 <= room else 500
    left = [place for place in messages if not offer(place, _entry(items[place]), spare)]
    for place in left[:_POINTERS]:
        if recall:
            offer(place, _pointer(items[place], recall))
    return entries


def _is_message(item: NoteItem) -> bool:
    return item.kind == "message"


def _part(item: NoteItem) -> str:
    return item.kind if item.sure else "doubt"


def _without_secrets(item: NoteItem) -> NoteItem:
    return replace(item, text=masked(harmless(item.text)), given=item.given and masked(harmless(item.given)))


def _entry(item: NoteItem) -> str:
    text = item.given or item.text
    if _is_message(item):
        return "\n".join([f"\n{_label(item)}:", *(f"> {line}" if line else ">" for line in text.split("\n"))])
    return f'- "{one_line(text)}"' if item.kind == "rule" else "- " + harmless(text).replace("\n", "\n  ")


def _label(item: NoteItem) -> str:
    when = iso(moment)[:16].replace("T", " ") if item.at and (moment := seconds(item.at.timestamp)) else ""
    return f"{item.source.capitalize()}{f' ({when} UTC)' if when else ''}"


def _pointer(item: NoteItem, recall: Recall) -> str:
    """The words to search for are the longest, which are the least likely to be in another message."""
    prose = " ".join(prose_lines(item.text[:4000])).replace(MASK, " ") or item.text[:4000]
    words = sorted(dict.fromkeys(_SEARCHABLE.findall(prose)), key=len, reverse=True)[:_SEARCH_WORDS]
    opening = shorten(item.given or item.text, _FIRST_WORDS)
    where = ("--line", str(item.at.line), "--limit", "1") if item.at and item.at.line else ("--limit", "3")
    return f"\n{_label(item)}, with no room here:\n> {opening}\nTo read it, run: {recall.command(*words, *where)}"
