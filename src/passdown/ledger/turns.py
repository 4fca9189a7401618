"""What the agent did between two lines, and whether it had come to an end."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import TypeVar

from passdown.ledger.segment import Placed
from passdown.ledger.session import Session
from passdown.text.sentences import split_sentences, unbulleted
from passdown.transcript.events import END, Replied

_P = TypeVar("_P", bound=Placed)
_ANNOUNCES = re.compile(
    r"(?:(?:now|next|first|then|so|ok(?:ay)?),? )*(?:let me(?! know)|let's|i'll|i will|i'm going to|i need to"
    r"|starting|waiting)\b(?!.*\b(?:if|when|once|whenever) you)|(?:現在|现在|接下来|接下來)?[讓让]我",
    re.IGNORECASE,
)


def between(values: Sequence[_P], start: int, end: int = END) -> Sequence[_P]:
    """Those after the one line and before the other. The values are in file order."""
    return values[bisect_right(values, start, key=_line) : bisect_left(values, end, key=_line)]


def called(session: Session, start: int, end: int = END) -> bool:
    """Whether the agent called a tool between the lines."""
    return bisect_right(session.calls, start) < bisect_left(session.calls, end)


def report(session: Session, start: int, end: int = END) -> Replied | None:
    """The reply with which the agent ended its turn between the lines. None while it works, or if it was stopped."""
    replies = between(session.replies, start, end)
    if not replies or called(session, replies[-1].at.line - 1, end):
        return None
    last = "".join(last_sentences(replies[-1])[-1:])
    return None if last.endswith((":", "：", "...", "…")) or _ANNOUNCES.match(last) else replies[-1]


def last_sentences(reply: Replied) -> list[str]:
    """Those of its last line."""
    return split_sentences(unbulleted(reply.text.rpartition("\n")[2]).replace("**", ""))


def last_passed(session: Session, kind: str) -> int:
    """The line of the last check of that kind that passed, or 0."""
    return max((c.at.line for c in session.checks if c.kind == kind and c.outcome == "passed"), default=0)


def _line(value: Placed) -> int:
    return value.at.line
