"""The person's long messages, which a handoff is most apt to reduce to a phrase."""

from functools import lru_cache

from passdown.ledger.exchanges import Whole
from passdown.ledger.session import Session
from passdown.ledger.turns import between, in_context
from passdown.progress.goal import is_delivered
from passdown.progress.open_work import open_tasks
from passdown.progress.requests import LOOKED_BACK, called_off, requests_after
from passdown.text.fences import lines_and_fences
from passdown.text.output import is_output
from passdown.text.prose import prose_lines
from passdown.text.words import covered, length_of, terms
from passdown.transcript.events import UserMessage

# A long message has this many characters of words, or half as many if it is laid out as a list.
_LONG = 560
_SHORTEST_LIST = 4
# Many lines of a log are words. With a smaller share of prose among those lines, a message is taken for a log.
_LEAST_PROSE = 0.5
# A later message that starts with as many of the same characters is a new version of it.
_SAME_START = 40
# The share of its terms that a task or a request has from the long message that it comes from.
_DRAWN_FROM = 0.7
# A message with this many lines is a specification, which one turn seldom finishes.
_SPECIFICATION_LINES = 8
_MOST_OTHER_REQUESTS = 2


def long_in_context(session: Session, whole: Whole = lambda message: message) -> list[UserMessage]:
    """The long messages that the next summary's author can see, oldest first. It would have to invent any other.

    The ledger keeps only both ends of a very long message. `whole` reads the rest.
    """
    recent = (said for said in session.messages[-LOOKED_BACK:] if said.via != "answer" and in_context(session, said.at))
    return [said for said in map(whole, recent) if _is_long(said.text)]


def still_needed(session: Session, whole: Whole = lambda message: message) -> list[UserMessage]:
    """The long messages in the context that the work in hand is still built from, oldest first."""
    return [message for message in long_in_context(session, whole) if _is_needed(session, message)]


def _is_needed(session: Session, message: UserMessage) -> bool:
    line, subject = message.at.line, terms(message.text)
    later = requests_after(session, line)
    if session.plan and session.plan.at.line > line:
        return False
    if called_off(session, line) or any(other.text.startswith(message.text[:_SAME_START]) for other in later):
        return False
    work = [*(task.text for task in open_tasks(session)), *(said.text for said in between(session.messages, line)[-1:])]
    if any(covered(text, subject) >= _DRAWN_FROM for text in work):
        return True
    others = [other for other in later if other.via != "queue" and covered(other.text, subject) < _DRAWN_FROM]
    is_specification = sum(bool(row.strip()) for row in message.text.split("\n")) >= _SPECIFICATION_LINES
    if others and not is_specification and between(session.edits, line):
        return False
    return len(others) <= _MOST_OTHER_REQUESTS and not is_delivered(session, line)


@lru_cache(maxsize=LOOKED_BACK)
def _is_long(text: str) -> bool:
    if length_of(text) < _LONG // 2:
        return False
    outside_code = (line for line in lines_and_fences(text) if isinstance(line, str))
    lines = [line for line in outside_code if line.strip() and not is_output(line)]
    untabled = [line for line in lines if not line.lstrip().startswith("|")]
    if length_of(*prose_lines("\n".join(untabled))) < _LEAST_PROSE * length_of(*map(str.strip, untabled)):
        return False
    return length_of(*lines) >= (_LONG // 2 if len(lines) >= _SHORTEST_LIST else _LONG)
