"""Which long messages the work no longer needs, because something later has taken their place."""

import re
from collections.abc import Sequence

from passdown.audit.files import Names
from passdown.audit.losses import subject_of
from passdown.audit.summary import Summary
from passdown.ledger.session import Session
from passdown.ledger.turns import last_passed
from passdown.progress.goal import goal_of, is_delivered, latest_request, open_requests
from passdown.progress.open_work import open_tasks
from passdown.text.words import terms
from passdown.transcript.events import UserMessage

# A README or a changelog tells of the result, not of what was asked.
_DOCUMENT = re.compile(r"(?<!readme)(?<!changelog)\.(?:mdx?|rst|adoc|org)$", re.IGNORECASE)
_SAID_AGAIN, _DRAWN_FROM = 0.6, 0.75
_LATER_COMPARED = 20


def still_needed(messages: Sequence[UserMessage], session: Session, summary: Summary) -> list[UserMessage]:
    """An approved plan or a newer wording replaces a message. So does a commit, or a document that the summary names,
    unless the open work is still built from it."""
    lines = {message.at: message.at.line for message in messages}
    messages = [message for message in messages if not session.plan or lines[message.at] > session.plan.at.line]
    if not messages:
        return []
    names = Names(summary)
    written = (edit.at.line for edit in session.files if _DOCUMENT.search(edit.path) and edit.path in names)
    recorded = max([last_passed(session, "commit"), *written])
    in_hand, said = _in_hand(session), [terms(message.text) for message in messages]
    ahead = [*summary.lines_of("pending"), *(task.text for task in open_tasks(session))]
    work = [subject for subject in map(subject_of, ahead) if len(subject) > 1]
    return [
        message
        for place, (message, own) in enumerate(zip(messages, said, strict=True), 1)
        if not any(len(own & later) >= _SAID_AGAIN * len(own) for later in said[place : place + _LATER_COMPARED])
        if lines[message.at] >= recorded
        or lines[message.at] in in_hand
        or any(len(task & own) >= _DRAWN_FROM * len(task) for task in work)
    ]


def _in_hand(session: Session) -> set[int]:
    """The lines of the goal, the open requests, and the last request if it has not been delivered."""
    goal, last = goal_of(session), latest_request(session)
    lines = {request.at.line for request in (goal, *open_requests(session)) if request and request.sure}
    return lines | {last.at.line} if last and not is_delivered(session, last.at.line) else lines
