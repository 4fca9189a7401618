"""A message of the person's, with as much of the agent's side as it takes to understand it later."""

import zlib
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from passdown.text.patterns import lazy
from passdown.text.questions import closing_question
from passdown.text.secrets.masking import masked
from passdown.text.sentences import unbulleted
from passdown.transcript.events import Place, UserMessage

# Gives a message with all of its text, where the ledger keeps only both ends.
Whole = Callable[[UserMessage], UserMessage]

# A longer reply says by itself what it is about.
_SHORT_REPLY = 160
# A shorter question, such as "Shall I go ahead?", needs the line before it.
_TERSE_QUESTION = 60
_CHOICE_LENGTH = 90
_MOST_CHOICES = 5
# More than a note shows, so that a secret at the edge is still whole when it is masked.
_KEPT = 600
# `B) Keep it`, `2. Keep it` or `Option B: keep it`
_CHOICE = lazy(r"(?i)[\s#*-]*+(?:option |approach )?\(?([a-f1-9])(?:[.):]| [—–-] )")
# `b`, `2.`, `I think B` or `option 2`: the reply may name a choice.
_NAMES_CHOICE = lazy(r"^\W*(?:[b-f1-9]\b|a(?=\W*$|[,.)]))|\b[A-F]\b|(?i:option|with) \(?[1-9a-f]\b")


class Exchange(NamedTuple):
    """`question` is the agent's, which the message answers. `reply` is the start of the agent's last reply to it.

    One that was inherited has the id of the `session` that it was said in, and its `line` there.
    """

    message: UserMessage
    question: str = ""
    reply: str = ""
    session: str = ""
    line: int = 0

    @property
    def at(self) -> Place:
        return self.message.at

    def with_reply(self, reply: str) -> "Exchange":
        return self._replace(reply=reply[:_KEPT])


def exchange_of(message: UserMessage, last_words: str) -> Exchange:
    """`last_words` is the reply that ended the turn before the message, if one did."""
    if message.via == "answer":
        return Exchange(message, message.about)
    is_short = message.via == "prompt" and len(message.text) <= _SHORT_REPLY
    return Exchange(message, _question_in(last_words, message.text) if is_short and last_words else "")


def message_key(message: UserMessage) -> str:
    """What a message that the person left out is stored under. It gives none of the words away."""
    identity = f"{message.at.record or message.at.timestamp} {message.about}"
    return f"m{zlib.crc32(identity.encode(errors='replace')):08x}"


def _question_in(reply: str, answer: str) -> str:
    """The line with which the reply asks. A terse question gets what it refers to, and "B" gets the choices."""
    if not closing_question(reply):
        return ""
    reply = masked(reply)  # Before lines are picked, since a secret's name may stand on another.
    question = closing_question(reply)
    lines = [line.strip() for line in reply.replace("**", "").split("\n") if any(map(str.isalnum, line))]
    asking = max((place for place, line in enumerate(lines) if question in line), default=len(lines) - 1)
    chosen = {asking: lines[asking] if len(lines[asking]) <= _KEPT else question}
    named = _NAMES_CHOICE.search(answer)
    if label := named[0][-1] if named else (own := _CHOICE.match(lines[asking])) and own[1]:
        chosen = {place: _start_of(lines[place]) for place in _last_choices(lines, label)} | chosen
    if len(chosen) == 1 and len(lines[asking]) < _TERSE_QUESTION:
        chosen |= _referred_to(lines[:asking])
    return "\n".join(filter(None, (chosen[place] for place in sorted(chosen))))


def _referred_to(lines: list[str]) -> dict[int, str]:
    """By their places, the entries of the short list that the lines end in, or else the last line."""
    entries = list(takewhile(lambda place: unbulleted(lines[place]) != lines[place], reversed(range(len(lines)))))
    if entries:
        return {place: _start_of(lines[place]) for place in entries} if len(entries) <= _MOST_CHOICES else {}
    return {len(lines) - 1: lines[-1]} if lines and len(lines[-1]) <= _KEPT // 2 and "|" not in lines[-1] else {}


def _last_choices(lines: list[str], label: str) -> list[int]:
    """The places of the last list that is labelled in that way, with digits or with letters, and has that label."""
    labels = "123456789" if label.isdigit() else "abcdef"
    places: list[int] = []
    for place, line in enumerate(lines):
        if (found := _CHOICE.match(line)) and (position := labels.find(found[1].lower())) in (0, len(places)):
            places = [*places[:position], place]
    return places if len(places) > max(1, labels.index(label.lower())) else []


def _start_of(line: str) -> str:
    return line if len(line) <= _CHOICE_LENGTH else f"{line[:_CHOICE_LENGTH].rpartition(' ')[0]}…"
