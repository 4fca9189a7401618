"""What the agent did between two lines, and whether it had come to an end."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Protocol, TypeVar

from passdown.ledger.session import Session
from passdown.text.patterns import lazy
from passdown.text.questions import closing_question
from passdown.text.sentences import split_sentences, unbulleted
from passdown.transcript.events import END, Place, Replied


class _Placed(Protocol):
    @property
    def at(self) -> Place: ...


_P = TypeVar("_P", bound=_Placed)
# The agent is about to go on: "Now let me run the tests.", but not "I'll push it when you say so."
_ANNOUNCES = lazy(
    r"(?:(?:now|next|first|then|so|ok(?:ay)?),? )*(?:let me(?! know)|let's|i'll|i will|i'm going to|i need to"
    r"|starting|waiting)\b(?!.*\b(?:if|when|once|whenever) you)|(?:現在|现在|接下来|接下來)?[讓让]我",
    re.IGNORECASE,
)


def between(values: Sequence[_P], start: int, end: int = END) -> Sequence[_P]:
    """The values after line `start` and before line `end`. They must be in file order."""
    return values[bisect_right(values, start, key=_line) : bisect_left(values, end, key=_line)]


def called(session: Session, start: int, end: int = END) -> bool:
    """Whether the agent called a tool between the lines."""
    return bisect_right(session.calls, start) < bisect_left(session.calls, end)


def report(session: Session, start: int, end: int = END) -> Replied | None:
    """The reply with which the agent ended its turn between the lines. None while it works, or if it was stopped."""
    replies = between(session.replies, start, end)
    if not replies or called(session, replies[-1].at.line - 1, end):
        return None
    reply = replies[-1]
    last_line = unbulleted(reply.text.rpartition("\n")[2]).replace("**", "")
    last = "".join(split_sentences(last_line)[-1:])
    goes_on = last.endswith((":", "：", "...", "…")) or _ANNOUNCES.match(last)
    return None if goes_on and not closing_question(reply.text) else reply


def closing_reply(session: Session) -> Replied | None:
    """The reply that ended the last turn, if no message, approved plan or compaction has come after it."""
    latest = (*session.messages[-1:], session.plan, session.summary)
    return report(session, max((event.at.line for event in latest if event), default=0))


def turn_ended(session: Session) -> bool:
    """Whether the agent has finished its turn. False while it works, and if it was stopped."""
    return closing_reply(session) is not None


def in_context(session: Session, at: Place) -> bool:
    """Whether the agent still sees that record, and so all that came after it."""
    summary = session.summary
    return summary is None or at.line > summary.at.line or at.line in summary.queued or at.record in summary.preserved


def last_passed(session: Session, kind: str) -> int:
    """The line of the last check of that kind that passed, or 0."""
    return max((c.at.line for c in session.checks if c.kind == kind and c.outcome == "passed"), default=0)


def _line(value: _Placed) -> int:
    return value.at.line
