"""A message of the person's, with as much of the agent's side as it takes to understand it later."""

import zlib
from collections.abc import Callable
from typing import NamedTuple

from passdown.text.questions import closing_question
from passdown.transcript.events import Place, UserMessage

# Gives a message with all of its text, where the ledger keeps only both ends.
Whole = Callable[[UserMessage], UserMessage]

# A longer reply says by itself what it is about.
_SHORT_REPLY = 160
# A shorter question, such as "Shall I go ahead?", needs the line before it.
_TERSE_QUESTION = 60
# More than a note shows, so that a secret at the edge is still whole when it is masked.
_KEPT = 600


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
    return Exchange(message, _question_in(last_words) if is_short and last_words else "")


def message_key(message: UserMessage) -> str:
    """What a message that the person left out is stored under. It gives none of the words away."""
    identity = f"{message.at.record or message.at.timestamp} {message.about}"
    return f"m{zlib.crc32(identity.encode(errors='replace')):08x}"


def _question_in(reply: str) -> str:
    """From the question's line to the end of the reply, where any choices stand."""
    if not (question := closing_question(reply)):
        return ""
    lines = [line for line in reply.replace("**", "").split("\n") if line.strip()]
    first = max((place for place, line in enumerate(lines) if question in line), default=len(lines) - 1)
    if first and first == len(lines) - 1 and len(lines[first]) < _TERSE_QUESTION:
        first -= 1
    text = "\n".join(lines[first:])
    return text if len(text) <= _KEPT else question[-_KEPT:]
