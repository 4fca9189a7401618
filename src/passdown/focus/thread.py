"""The current thread of work: the request that opened it, and what the person has asked since."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from passdown.focus.handoffs import intent_of
from passdown.focus.model import Candidate, Item, Part
from passdown.focus.requests import Request, request_in
from passdown.focus.wording import clause, passage, plain, sentences, size
from passdown.session.model import Session
from passdown.session.prose import terms
from passdown.session.titles import plan_title
from passdown.transcript.events import Planned, Replied

_CHANGE_OF_SUBJECT = re.compile(
    r"(?:new (?:task|topic|feature)|next (?:task|up|thing)|moving on|switching|different (?:topic|thing|task)"
    r"|something (?:else|different)|separately)\b|下一个任务|新任务|换个|次のタスク",
    re.IGNORECASE,
)
_OFFER = re.compile(
    r"(?:(?:do you |would you )?(?:want|like) me to|shall (?:i|we)|should (?:i|we)|i (?:can|could|suggest|recommend|propose)"
    r"(?: that)?|i'd (?:suggest|recommend))\s+(?:go ahead and |proceed (?:to|with) )?",
    re.IGNORECASE,
)
_MOST_LOOKED_BACK = 40


@dataclass(frozen=True, slots=True)
class Thread:
    """`start` is the line where it opened. `since` are the person's later messages in it."""

    goal: Request | None
    since: tuple[Request, ...]
    start: int


def thread_of(session: Session) -> Thread:
    plan = _plan_request(session.plan) if session.plan else None
    said = [said for said in session.said if not plan or said.at.line > plan.at.line]
    recent = [request_in(one) for one in said[-_MOST_LOOKED_BACK:]]
    before = [plan] if plan and plan.sentences else []
    goal = next((r for i, r in reversed(list(enumerate(recent))) if _opens(r, before + recent[:i], session)), None)
    if goal is None:
        goal = before[0] if before else _old_opener(session, len(said) - len(recent), recent)
    if goal is None and session.summary and (intent := intent_of(session.summary)):
        goal = Request(session.summary.at, "last handoff", intent, terms(intent[0]))
    start = goal.at.line if goal else 0
    return Thread(goal, tuple(request for request in recent if request.at.line >= start and request != goal), start)


def thread_items(session: Session, thread: Thread) -> Iterator[Candidate]:
    if thread.goal:
        yield _quoted(thread.goal, "goal", 100)
    done = max((c.at.line for c in session.checks if c.kind in ("commit", "push") and c.outcome == "passed"), default=0)
    asked = [r for r in thread.since if r.says_something or r.approval or (r.chore and r.at.line > done)]
    if asked and asked[-1].approval and (proposal := _proposal(session.replies, asked[-1])):
        yield proposal
    spoken = [request for request in asked if not request.approval and size(request.sentences[0]) >= 2]
    for age, request in enumerate(reversed(spoken[-3:])):
        if age == 0:
            yield _quoted(request, "latest", 90 if request is asked[-1] else 70)
        elif not request.chore and len(request.terms) >= 3:
            yield _quoted(request, "earlier", 52 - 12 * age, ticked=request.at.line > done)


def _quoted(request: Request, part: Part, weight: float, *, ticked: bool = True) -> Candidate:
    text, fuller = passage(request.sentences, 150), passage(request.sentences, 400)
    item = Item("goal" if part == "goal" else "latest", text, request.source, request.at, ticked)
    return Candidate(item, part, weight, fuller)


def _opens(request: Request, before: Sequence[Request], session: Session) -> bool:
    """Whether the request turns to something new, which the agent then took up or has yet to."""
    before = [earlier for earlier in before if earlier.says_something]
    if not request.says_something or not before or request.source in ("your answer", "your refusal"):
        return False
    if _CHANGE_OF_SUBJECT.match(request.sentences[0]):
        return True
    line = request.at.line
    known = frozenset().union(
        *(earlier.terms for earlier in before[-3:]), *map(_about, _before(session.replies, line, 2))
    )
    new = len(request.terms - known) / len(request.terms)
    last_edit = max((edit.at.line for edit in session.edits if edit.at.line < line), default=0)
    after = max(last_edit, before[-1].at.line)
    if any(c.kind == "commit" and c.outcome == "passed" and after < c.at.line < line for c in session.checks):
        return len(request.terms) >= 3 and new >= (0.4 if request.order else 0.7)
    following = next((said.at.line for said in session.said if said.at.line > line and said.via == "prompt"), 1 << 62)
    work = sum(line < edit.at.line < following for edit in session.edits)
    return request.order and len(request.terms) >= 4 and new >= 0.6 and work >= 3


def _old_opener(session: Session, older: int, recent: Sequence[Request]) -> Request | None:
    """With no turn to something new in sight: the first request since the last commit before that, or of all."""
    horizon = session.said[older].at.line if older else 0
    commit = max((c.at.line for c in session.checks if c.kind == "commit" and c.at.line < horizon), default=0)
    later = [said for said in session.said if said.at.line > commit][:8]
    requests = [request for request in (*map(request_in, later), *recent) if request.says_something]
    return next((request for request in requests[:3] if len(request.terms) >= 2), requests[0] if requests else None)


@lru_cache(maxsize=8)
def _plan_request(plan: Planned) -> Request:
    title = plain(plan_title(plan.text))
    body = [
        part for part in sentences(plan.text[:3000])[:3] if size(part) > 5 and part[-1] in ".。" and title not in part
    ]
    parts = tuple(filter(None, (title, *body[:1])))
    return Request(plan.at, "approved plan", parts, terms(plan.text[:3000]) or frozenset([title]), order=True)


def _proposal(replies: Sequence[Replied], approval: Request) -> Candidate | None:
    """What "go ahead" answered. An offer that only says "this" leaves it to the agent's next words."""
    for reply in _before(replies, approval.at.line, 1):
        for sentence in reversed(sentences(reply.text)[-4:]):
            offer = _OFFER.search(sentence)
            offered = sentence[offer.end() :].rstrip("?") if offer else sentence if sentence[-1] == "？" else ""
            if len(terms(offered)) >= 3 and " or " not in offered and (text := clause(offered, 150)):
                item = Item("latest", text, "proposal you approved", approval.at)
                return Candidate(item, "approved", 88, clause(offered, 400))
    return None


def _before(replies: Sequence[Replied], line: int, count: int) -> Sequence[Replied]:
    end = bisect_left(replies, line, key=lambda reply: reply.at.line)
    return replies[max(0, end - count) : end]


def _about(reply: Replied) -> frozenset[str]:
    return terms(reply.text[:1500])
