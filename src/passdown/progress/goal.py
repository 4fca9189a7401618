"""What the work is for, and what the person last asked."""

import re
from dataclasses import replace
from itertools import islice

from passdown.ledger.session import Session
from passdown.ledger.titles import plan_title
from passdown.ledger.turns import between, called, last_passed, last_sentences, report
from passdown.progress import request_cues as cues
from passdown.progress.requests import LOOKED_BACK, Request, quoted, read
from passdown.text.display import one_line
from passdown.text.excerpts import excerpt
from passdown.text.questions import closing_question
from passdown.text.secrets.masking import masked
from passdown.text.words import fold, terms, words_of
from passdown.transcript.events import END, Planned, Replied, UserMessage

PLAN, GOAL_COMMAND, APPROVAL = "approved plan", "your /goal", "proposal you approved"

# After more messages than this, a thread is taken to have wandered.
_MOST_FOLLOW_UPS = 4
# In terms. A longer question is no aside.
_WEIGHTY = 8
_RECENT_REPLIES = 12
_MOST_OPEN, _LONGEST_QUESTION = 3, 200
# A shorter reply, with no tool called, does not show that an order was carried out.
_SHORTEST_RESULT = 40


def goal_of(session: Session) -> Request | None:
    """A `/goal`, the approved plan, or the request that opened the thread. `sure` while the work is still about it."""
    stated, plan = _stated_goal(session), session.plan
    if stated and stated.sure:
        return stated
    opener = _opener(session)
    if plan and (not opener or opener.at.line < plan.at.line):
        return _planned(session, plan)
    goal = opener and quoted(session, opener, sure=_still_the_goal(session, opener), briefly=True)
    return goal or stated


def latest_request(session: Session) -> Request | None:
    """The last message that asks for something. It is `sure` while it is open."""
    if requests := open_requests(session):
        return requests[-1]
    asking = (message for message in reversed(session.messages[-LOOKED_BACK:]) if read(message).asks)
    return next(filter(None, (quoted(session, message, sure=False) for message in asking)), None)


def open_requests(session: Session) -> list[Request]:
    """What the agent has yet to report on: the prompt that it is working on, and what was typed since. Oldest first."""
    found: list[Request] = []
    # A commit does not close the prompt of the turn in which the rest was typed.
    end, commit, prompted = END, last_passed(session, "commit"), False
    for message in reversed(between(session.messages, session.plan.at.line if session.plan else -1)[-LOOKED_BACK:]):
        reading, line = read(message), message.at.line
        if message.via == "answer" or _is_local(session, message, end):
            continue
        if _is_closed(session, message, end) or (prompted and line < commit):
            break
        if message.via == "queue" and found and line < commit:
            continue
        if message.via in ("queue", "refusal") and reading.act == "question" and between(session.replies, line):
            continue
        undone = reading.act == "chore" and max(commit, last_passed(session, "push")) < line
        request = quoted(session, message) if reading.asks or undone else _approved(session, message)
        if request and all(request.text != later.text for later in found):
            found.append(request)
            prompted = prompted or message.via != "queue"
        only_rules = reading.asks and not request
        if reading.amends or not (message.via == "queue" or reading.adds or only_rules):
            break
        if message.via != "queue":
            end = line
    return [*found[:-1][: _MOST_OPEN - 1], *found[-1:]][::-1]


def leaned_on(session: Session, request: Request) -> Request | None:
    """What a request that says too little by itself is about: the agent's offer, or a message only talked about."""
    line = request.at.line
    before = between(session.messages, session.plan.at.line if session.plan else -1, line)[-1:]
    own = between(session.messages, line - 1, line + 1)
    if not (before and own and own[0].via == "prompt") or request.source == APPROVAL:
        return None
    if read(own[0]).agrees and (offer := _offer(session, before[0], line)):
        return offer
    if not read(own[0]).leans:
        return None
    # A short order after another may well replace it.
    repeats = "again" in words_of(own[0].text) and read(before[0]).asks
    meant = repeats or read(before[0]).act in ("question", "remark")
    return quoted(session, before[0]) if meant and _only_discussed(session, before[0], line) else None


def _question(reply: Replied) -> str:
    """The question that it ends in. One that names too little comes with the sentence before it."""
    sentences = last_sentences(reply)
    quotations = (one_line(masked(" ".join(sentences[-count:]))) for count in (1, 2))
    question = next((text for text in quotations if len(terms(text) - cues.CHORES) >= 3), "")
    return question if question.endswith(("?", "？")) and len(question) <= _LONGEST_QUESTION else ""


def _is_local(session: Session, message: UserMessage, end: int) -> bool:
    """A command that the agent has not taken up is the client's own."""
    line = message.at.line
    return message.via == "command" and not (between(session.replies, line, end) or called(session, line, end))


def _is_closed(session: Session, message: UserMessage, end: int) -> bool:
    line = message.at.line
    if not (reply := report(session, line, end)):
        return False
    if read(message).act != "order" or between(session.edits, line, end):
        return True
    if len(reply.text) < 400 and closing_question(reply.text):
        return bool(between(session.checks, line, end))
    return called(session, line, end) or len(reply.text) >= _SHORTEST_RESULT


def _approved(session: Session, message: UserMessage) -> Request | None:
    """What a plain yes set going: the one thing that the agent offered, or the request that it had only discussed."""
    line = message.at.line
    before = between(session.messages, -1, line)[-1:] if read(message).act == "assent" else ()
    if not before or not report(session, before[0].at.line, line):
        return None
    if offer := _offer(session, before[0], line):
        return replace(offer, at=message.at)
    discussed = read(before[0]).asks and _only_discussed(session, before[0], line)
    return quoted(session, before[0]) if discussed and between(session.edits, line) else None


def _offer(session: Session, before: UserMessage, end: int) -> Request | None:
    """The question that ended the agent's turn, if a yes settles it."""
    reply = report(session, before.at.line, end)
    if reply and (question := _question(reply)) and not re.search(cues.OPEN_QUESTION, fold(question)):
        return Request(question, APPROVAL, reply.at)
    return None


def _only_discussed(session: Session, message: UserMessage, end: int) -> bool:
    """It led to no edit, and not because it forbade one."""
    return not between(session.edits, message.at.line, end) and not read(message).restrains


def _stated_goal(session: Session) -> Request | None:
    for message in reversed(session.messages):
        if message.via == "command" and message.about == "/goal":
            if not (message.text and read(message).asks):  # It was cleared.
                return None
            if goal := quoted(session, message._replace(via="prompt")):
                later = _follow_ups(session, message.at.line)
                sure = len(later) <= _MOST_FOLLOW_UPS and not any(read(other).cancels for other in later)
                sure = sure and not is_delivered(session, message.at.line)
                return replace(goal, source=GOAL_COMMAND, sure=sure)
    return None


def _planned(session: Session, plan: Planned) -> Request | None:
    title = one_line(masked(plan_title(plan.text)[:1000]))
    later = _follow_ups(session, plan.at.line)
    sure = len(later) <= _MOST_FOLLOW_UPS and not any(read(other).cancels for other in later)
    sure = sure and not is_delivered(session, plan.at.line)
    return Request(excerpt(title, 160), PLAN, plan.at, sure) if title else None


def _opener(session: Session) -> UserMessage | None:
    """The first request, the first order after a commit or a change of subject, or the first after a mere aside."""
    plan = session.plan.at.line if session.plan else -1
    opener: UserMessage | None = None
    previous = plan
    commits = [check for check in session.checks if check.kind == "commit" and check.outcome == "passed"]
    messages = between(session.messages, plan)
    first = islice((message for message in messages[:-LOOKED_BACK] if read(message).asks), 1)
    for message in (*first, *messages[-LOOKED_BACK:]):
        reading, line = read(message), message.at.line
        if not reading.asks or message.via == "queue" or message.about == "/goal":
            continue
        fresh = (
            reading.act == "order" and len(reading.terms) >= 3 and not reading.adds and between(commits, previous, line)
        )
        aside = opener and opener.at.line == previous and _was_aside(session, opener, message)
        if previous < 0 or reading.cancels or fresh or aside:
            opener = message
        previous = line
    return opener


def _was_aside(session: Session, request: UserMessage, following: UserMessage) -> bool:
    """It led to no edit, and the next request is about something else or lifts its restraint."""
    if between(session.edits, request.at.line, following.at.line):
        return False
    unrelated = read(request).terms.isdisjoint(read(following).terms)
    return unrelated or read(request).act == "question" or read(request).restrains


def _still_the_goal(session: Session, opener: UserMessage) -> bool:
    reading, line = read(opener), opener.at.line
    later = _follow_ups(session, line)
    if reading.act == "question" or len(reading.terms) < (4 if opener.via == "command" else 2):
        return False
    if len(later) > _MOST_FOLLOW_UPS or is_delivered(session, line):
        return False
    # A later request begins the work only if it is an order, and is followed up.
    first = not any(read(other).asks for other in between(session.messages, -1, line)[-LOOKED_BACK:])
    if not later or not (first or reading.act == "order"):
        return first
    ends = [*(other.at.line for other in later[1:]), END]
    for other, end in zip(later, ends, strict=True):
        shared = len(reading.terms & read(other).terms)
        strays = read(other).asks and shared * 4 < len(read(other).terms)
        # The same order with one thing changed.
        restates = read(other).act == "order" and not read(other).adds and shared >= max(3, 0.6 * len(reading.terms))
        weighty = read(other).act == "order" or len(read(other).terms) >= _WEIGHTY
        taken_up = between(session.edits, other.at.line, end) or (weighty and called(session, other.at.line, end))
        if read(other).amends or restates or (strays and taken_up):
            return False
    return is_in_hand(session, reading.terms, line)


def is_in_hand(session: Session, about: frozenset[str], line: int) -> bool:
    """Whether the agent's last replies and edits are still about this."""
    replies = between(session.replies, line)
    if len(replies) <= _RECENT_REPLIES:
        return True
    recent = [reply.text[:1500] for reply in replies[-_RECENT_REPLIES:]]
    recent += [edit.path[-80:] for edit in session.edits[-10:]]
    return len(about & terms(" ".join(recent))) >= max(2, min(len(about), 20) / 2)


def is_delivered(session: Session, line: int) -> bool:
    """Whether the work asked for at that line was committed or pushed and reported, with no task left."""
    if any(task.open and task.at.line > line for task in session.tasks):
        return False
    commit = max(last_passed(session, "commit"), last_passed(session, "push"))
    end = next((other.at.line for other in _follow_ups(session, commit)), END)
    return commit > line and not between(session.edits, commit, end) and bool(report(session, commit, end))


def _follow_ups(session: Session, line: int) -> list[UserMessage]:
    """The later messages that may have turned the work. Past a few, their number alone says that it has."""
    later = (message for message in between(session.messages, line) if read(message).act not in ("nudge", "chore"))
    return list(islice(later, _MOST_FOLLOW_UPS + 1))
