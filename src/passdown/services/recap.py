"""A session in a few lines: what was asked for, how it ended, and what it left open."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from passdown.catalog.model import SessionEntry
from passdown.handoff.pending import pending_items
from passdown.handoff.sections import body_of, split_sections
from passdown.ledger.session import Session
from passdown.ledger.turns import between, report
from passdown.progress.open_work import open_tasks
from passdown.progress.question import waiting_question
from passdown.services.library import Library
from passdown.services.live.needs import last_turn
from passdown.text.display import shorten
from passdown.text.excerpts import quotable
from passdown.text.fences import lines_and_fences
from passdown.text.secrets.masking import masked
from passdown.text.sentences import unbulleted
from passdown.transcript.events import UserMessage

_LONGEST = 400
_SHORT = 25
_MOST_OPENING = 3

Outcome = Literal["ended", "asked", "stopped", "unfinished", "unanswered", "archived"]


class Recap(NamedTuple):
    """`words` are the last that were said, or what stopped it. Each text is one line, with secrets masked."""

    request: str
    outcome: Outcome
    words: str
    open: tuple[str, ...]


def recap_of(library: Library, entry: SessionEntry, cancelled: Callable[[], bool]) -> Recap:
    """Reads the whole transcript. Of a session whose transcript is gone, only the last handoff can tell."""
    if entry.archived:
        pending = pending_items(body_of(split_sections(library.text(entry.handoffs[-1])), "pending"))
        return Recap("", "archived", "", tuple(_shortened(item.text) for item in pending if item.state == "open"))
    session = library.sessions.load(entry.path, cancelled)
    return Recap(_opening(session), *_ending(session, entry.path), tuple(task.text for task in open_tasks(session)))


def _opening(session: Session) -> str:
    """The first request. One as short as `hi` is followed by the next."""
    if (plan := session.plan) and not between(session.messages, 0, plan.at.line):
        return _shortened(f"With a plan: {_flattened(plan.text)}")
    opening = ""
    for said in session.messages[:_MOST_OPENING]:
        if len(opening) < _SHORT and said.via not in ("answer", "refusal"):
            opening += f"{' → ' if opening else ''}{_quoted(said)}"
    return opening


def _ending(session: Session, path: str) -> tuple[Outcome, str]:
    turn = last_turn(path)
    if turn.error:
        return "stopped", _shortened(f"{turn.error}: {turn.text}")
    if turn.interrupted:
        return "stopped", "interrupted by you"
    if question := waiting_question(session):
        return "asked", question
    heard = session.messages[-1].at.line if session.messages else 0
    if ended := turn.text or ((reply := report(session, heard)) and reply.text):
        return "ended", _flattened(ended)
    if replies := between(session.replies, heard):
        return "unfinished", _flattened(replies[-1].text)
    return "unanswered", _quoted(session.messages[-1]) if session.messages else ""


def _quoted(said: UserMessage) -> str:
    return _shortened(f"{said.about if said.via == 'command' else ''} {said.typed or said.text}")


def _flattened(reply: str) -> str:
    """Its prose and list items on one line, without code, tables and the marks of headings."""
    lines = (unbulleted(line.strip()).lstrip("# ") for line in lines_and_fences(masked(reply)) if isinstance(line, str))
    prose = [line for line in lines if any(map(str.isalnum, line)) and not line.startswith("|")]
    joined = " ".join(line if line.rstrip("*")[-1] in ".:?!。：" else f"{line} ·" for line in prose)
    return _shortened(joined.removesuffix(" ·") or reply)


def _shortened(text: str) -> str:
    return shorten(quotable(text), _LONGEST)
