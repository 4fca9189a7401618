"""What a new session takes over from a brief, so that its own compactions give it back. This is a stored format."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import orjson

from passdown.ledger.rules import Rule
from passdown.ledger.standing import Decision
from passdown.restore.items import ANSWERED, ASKED, PASTE_CLOSES, PASTE_OPENS
from passdown.restore.model import NoteItem
from passdown.transcript.events import Place, UserMessage

_PASTE = re.compile(rf"{re.escape(PASTE_OPENS)}\n(.*?)(?:\n{re.escape(PASTE_CLOSES)}|\Z)", re.DOTALL)


class Inheritance(NamedTuple):
    rules: list[Rule]
    messages: list[UserMessage]
    decisions: list[Decision]


def encode(items: Iterable[NoteItem]) -> str:
    """Also a message for which the brief had no room. A session's own pin goes on as a rule."""
    rows = [
        ("rule" if item.kind == "pin" else item.kind, item.given or item.text, item.sure, item.at and item.at.timestamp)
        for item in items
        if item.ticked and (item.kind in ("rule", "message", "decision") or item.source == "session pin")
    ]
    return orjson.dumps(rows).decode()


def decode(stored: str) -> Inheritance:
    """Raises ValueError or TypeError for one that is damaged. Each stands before the transcript's first line."""
    found = Inheritance([], [], [])
    for number, (kind, text, sure, timestamp) in enumerate(orjson.loads(stored), 1):
        at, text = Place(0, -number, "", str(timestamp or "")), str(text)
        if kind == "rule":
            found.rules.append(Rule(text, bool(sure), at, likely=True))
        elif kind == "decision":
            label, _, rest = text.partition(": ")
            found.decisions.append(Decision(at, rest, rejected=label == "Rejected"))
        elif text.startswith(ASKED):
            question, _, answer = text.removeprefix(ASKED).partition(ANSWERED)
            found.messages.insert(0, UserMessage(at, answer, "answer", question))
        else:
            pastes, beside = tuple(_PASTE.findall(text)), _PASTE.sub("", text)
            found.messages.insert(0, UserMessage(at, _PASTE.sub(r"\1", text), pastes=pastes, beside=beside))
    return found
