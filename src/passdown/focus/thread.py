"""The current thread of work: the request that opened it, and what the person has asked since."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from passdown.focus.handoffs import intent_of
from passdown.focus.model import Candidate, Item, Part
from passdown.focus.requests import QUOTED, Request, request_in
from passdown.focus.wording import clause, passage, plain, sentences, size
from passdown.ledger.session import Session
from passdown.ledger.titles import plan_title
from passdown.text.words import covered, terms
from passdown.transcript.events import Planned, Replied

_CHANGE_OF_SUBJECT = re.compile(
    r"(?:new (?:task|topic|feature)|next (?:task|up|thing)|moving on|switching|different (?:topic|thing|task)"
    r"|something (?:else|different)|separately)\b|下一个任务|新任务|换个|次のタスク",
    re.IGNORECASE,
)
_OFFER = re.compile(
    r"(?:(?:do you |would you )?(?:want|like) me to|shall (?:i|we)|should (?:i|we)|i (?:can|could|propose to))\s+"
    r"(?:go ahead and |proceed to )?|(?:要不要|需要|是否需要|要)我",
    re.IGNORECASE,
)
_MOST_LOOKED_BACK = 40


@dataclass(frozen=True, slots=True)
class Thread:
    """`start` is the line where it opened. `since` are the person's later messages in it.

    `context` is the line from which the agent's work bears on it: earlier than `start` if the goal says little itself.
    """

    goal: Request | None
    since: tuple[Request, ...]
    start: int
    context: int


def thread_of(session: Session) -> Thread:
    plan = _plan_request(session.plan) if session.plan else None
    said = [said for said in session.messages if not plan or said.at.line > plan.at.line]
    recent = [request_in(one) for one in said[-_MOST_LOOKED_BACK:]]
    before = [plan] if plan and plan.sentences else []
    goal = next((r for i, r in reversed(list(enumerate(recent))) if _opens(r, before + recent[:i], session)), None)
    if goal is None:
        goal = before[0] if before else _old_opener(session, recent[0].at.line if len(said) > len(recent) else 0)
    if goal:
        goal = _after_drift(goal, recent, session)
    if goal is None and session.summary and (intent := intent_of(session.summary)):
        goal = Request(session.summary.at, "last handoff", intent, terms(intent[0]))
    start = goal.at.line if goal else 0
    since = tuple(request for request in recent if request.at.line >= start and request != goal)
    leans = goal and (len(goal.terms) < 4 or goal.source == "your command")
    context = max((r.at.line for r in recent if r.at.line < start and r.says_something), default=0) if leans else start
    return Thread(goal, since, start, context)


def thread_items(session: Session, thread: Thread) -> Iterator[Candidate]:
    if thread.goal:
        yield _quoted(thread.goal, "goal", 100)
    done = max((c.at.line for c in session.checks if c.kind in ("commit", "push") and c.outcome == "passed"), default=0)
    asked = [r for r in thread.since if r.says_something or r.approval or (r.chore and r.at.line > done)]
    if asked and asked[-1].approval and (proposal := _proposal(session.replies, asked[-1])):
        yield proposal
    spoken = [request for request in asked if _adds_something(request, last=request is asked[-1])]
    if not spoken:
        return
    # A question that was answered many replies ago is no longer what the work is about.
    age = sum(reply.at.line > spoken[-1].at.line for reply in session.replies)
    yield _quoted(spoken[-1], "latest", 90 if age < 8 else 72 if spoken[-1].order else 48)
    present = _present(session)
    earlier = [request for request in spoken[-6:-1] if not request.chore]
    earlier.sort(key=lambda request: (-len(request.terms & present) - 2 * request.order, -request.at.line))
    for place, request in enumerate(earlier[:2]):
        current = request.at.line > done and len(request.terms & present) >= 2
        yield _quoted(request, "earlier", (46 if request.order else 32) - 14 * place, ticked=current)


def _adds_something(request: Request, *, last: bool) -> bool:
    """A short order does, and a short remark does not."""
    if request.approval or request.chore:
        return request.chore and last
    return len(request.terms) >= (1 if request.order and last else 3)


def _quoted(request: Request, part: Part, weight: float, *, ticked: bool = True) -> Candidate:
    brief = request.sentences[:1] if request.source == "approved plan" else request.sentences
    text, fuller = passage(brief, 240 if part == "latest" else QUOTED), passage(request.sentences, 450)
    name = passage(brief, QUOTED)
    item = Item("goal" if part == "goal" else "latest", text, request.source, request.at, ticked, name=name)
    return Candidate(item, part, weight, fuller)


def _present(session: Session) -> frozenset[str]:
    """What the agent has lately been talking about and editing."""
    names = " ".join(edit.path[-200:].replace("\\", "/").rpartition("/")[2] for edit in session.edits[-10:])
    return terms(names).union(*map(_about, session.replies[-10:]))


def _after_drift(goal: Request, since: Sequence[Request], session: Session) -> Request:
    """A long conversation wanders off with no clear turn. Then the goal is the first request that is still alive."""
    later = [request for request in since if request.at.line > goal.at.line and request.says_something]
    present = _present(session)

    def alive(request: Request) -> float:
        return len(request.terms & present) / (min(len(request.terms), 20) + 2)

    weak = len(goal.terms) < 3
    if goal.source == "your command" and not goal.order:
        return next((request for request in later[-8:] if request.order and not request.rule), goal)
    if len(later) < (2 if weak else 4) or alive(goal) >= 0.4:
        return goal
    later = [request for request in later if request.source in ("your prompt", "your command") and not request.rule]
    heirs = [
        request for request in later[-8:] if len(request.terms) >= 4 and alive(request) >= max(0.4, 2 * alive(goal))
    ]
    return next((request for request in heirs if request.order), heirs[0] if heirs else goal)


def _opens(request: Request, before: Sequence[Request], session: Session) -> bool:
    """Whether the request turns to something new, which the agent then took up or has yet to."""
    before = [earlier for earlier in before if earlier.says_something]
    if not request.says_something or not before or request.rule:
        return False
    if _CHANGE_OF_SUBJECT.match(request.sentences[0]):
        return True
    if request.source not in ("your prompt", "your command"):
        return False
    if request.source == "your command" and request.order and before[-1].source == "your command":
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
    following = next(
        (said.at.line for said in session.messages if said.at.line > line and said.via == "prompt"), 1 << 62
    )
    work = sum(line < edit.at.line < following for edit in session.edits)
    return request.order and len(request.terms) >= 4 and new >= 0.6 and work >= 3


def _old_opener(session: Session, horizon: int) -> Request | None:
    """With no turn to something new in sight: the last request out of sight that followed a commit, or the first."""
    for start in (*(line for line in reversed(session.openers) if line < horizon), 0):
        following = islice(
            (said for said in session.messages if said.at.line >= start), _MOST_LOOKED_BACK if start else None
        )
        requests = list(islice((r for r in map(request_in, following) if r.says_something), 3))
        if requests:
            return next((request for request in requests if len(request.terms) >= 2 and not request.rule), requests[0])
    return None


@lru_cache(maxsize=8)
def _plan_request(plan: Planned) -> Request:
    title = plain(plan_title(plan.text))
    body = [
        part
        for part in sentences(plan.text[:3000])[:3]
        if size(part) > 5 and part[-1] in ".。" and covered(title, terms(part)) < 0.8
    ]
    parts = tuple(filter(None, (title, *body[:1])))
    return Request(plan.at, "approved plan", parts, terms(plan.text[:3000]) or frozenset([title]), order=True)


def _proposal(replies: Sequence[Replied], approval: Request) -> Candidate | None:
    """What "go ahead" answered. An offer that only says "this" leaves it to the agent's next words."""
    for reply in _before(replies, approval.at.line, 1):
        for sentence in reversed(sentences(reply.text)[-4:]):
            offer = _OFFER.search(sentence)
            offered = sentence[offer.end() :].partition("?")[0] if offer else ""
            if (
                len(terms(offered)) >= 3
                and not re.search(r" or |^\w+ (?:this|that|it)\b", offered)
                and (text := clause(offered, 150))
            ):
                item = Item("latest", text, "proposal you approved", approval.at)
                return Candidate(item, "approved", 88, clause(offered, 400))
    return None


def _before(replies: Sequence[Replied], line: int, count: int) -> Sequence[Replied]:
    end = bisect_left(replies, line, key=lambda reply: reply.at.line)
    return replies[max(0, end - count) : end]


def _about(reply: Replied) -> frozenset[str]:
    return terms(reply.text[:1500])
