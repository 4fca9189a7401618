"""What the work is for: a `/goal`, the approved plan, or the session's first request."""

from dataclasses import replace

from passdown.ledger.session import Session
from passdown.ledger.titles import plan_title
from passdown.ledger.turns import between, called, last_passed, report
from passdown.progress.requests import Request, called_off, intent_of, quoted, requests_after
from passdown.text.excerpts import excerpt, quotable
from passdown.text.words import covered
from passdown.transcript.events import END, UserMessage

PLAN = "approved plan"
GOAL_COMMAND = "your /goal"

# After more requests than this, the work is taken to have moved on.
_MOST_FOLLOW_UPS = 4
_FEWEST_TERMS = 2
# A request with less than this share of its terms from the goal is on another subject.
_RELATED = 0.25
# A request that repeats this share of the goal's terms is a new version of it.
_RESTATED = 0.6
_LONGEST_TITLE = 160


def goal_of(session: Session) -> Request | None:
    """The goal is `sure` while the work is still about it."""
    stated = [message for message in session.messages if message.about == "/goal"]
    # `/goal clear` has no text.
    if stated and stated[-1].text and _is_current(session, stated[-1].at.line):
        return replace(quoted(stated[-1]._replace(via="prompt")), source=GOAL_COMMAND)
    if plan := session.plan:
        title = excerpt(quotable(plan_title(plan.text)), _LONGEST_TITLE)
        return Request(title, PLAN, plan.at, _is_current(session, plan.at.line)) if title else None
    first = next((said for said in session.messages if said.via == "prompt" and intent_of(said).subject), None)
    return first and quoted(first, sure=_is_current(session, first.at.line) and _is_unchanged(session, first))


def is_delivered(session: Session, line: int) -> bool:
    """Whether the work asked for at that line was committed or pushed and then reported, with no task left."""
    if any(task.open and task.at.line > line for task in session.tasks):
        return False
    shipped = max(last_passed(session, "commit"), last_passed(session, "push"))
    end = next((message.at.line for message in requests_after(session, shipped)), END)
    return shipped > line and not between(session.edits, shipped, end) and bool(report(session, shipped, end))


def _is_current(session: Session, line: int) -> bool:
    moved_on = len(requests_after(session, line)) > _MOST_FOLLOW_UPS
    return not (moved_on or called_off(session, line) or is_delivered(session, line))


def _is_unchanged(session: Session, first: UserMessage) -> bool:
    """Whether the first request names a piece of work that no later one has changed or displaced."""
    goal, later = intent_of(first), requests_after(session, first.at.line)
    if goal.is_question or len(goal.subject) < _FEWEST_TERMS:
        return False
    # A request that led to no edit before the next one was only an aside.
    if later and not between(session.edits, first.at.line, later[0].at.line):
        return False
    for message, end in zip(later, [*(other.at.line for other in later[1:]), END], strict=False):
        intent, line = intent_of(message), message.at.line
        restates = not intent.adds and covered(goal.words, intent.subject) >= _RESTATED
        taken_up = between(session.edits, line, end) or (called(session, line, end) and not intent.is_question)
        if intent.amends or restates or (taken_up and covered(intent.words, goal.subject) < _RELATED):
            return False
    return True
