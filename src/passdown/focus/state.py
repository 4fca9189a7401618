"""Where the agent says it is, from its last words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from passdown.focus.model import Candidate, Item, Part
from passdown.focus.thread import Thread
from passdown.focus.wording import VERB, clause, passage, plain, runs, size
from passdown.ledger.session import Session
from passdown.text.words import terms

_INTENT = re.compile(
    r"(?:(?:now|next|first|then|finally|so),? )*(?:let me|let's|i'll|i will|i'm going to|(?:(?:i"
    r"|we) (?:\w+ )?)?need to)"
    r" (?:(?:now|also|just|first|quickly|actually|then) )*"
    rf"|now,? (?={VERB})|(?:現在|现在|接下来|接下來|首先)[，,]?(?:讓我|让我|我(?:將|将|来|來|需要))|(?:讓我"
    rf"|让我)(?:首先)?",
    re.IGNORECASE,
)
_TURNING = re.compile(r"now,? (?:for |on to )?(?=the |\S+(?: \w+)?(?::| [—–-]) )", re.IGNORECASE)
_AFTER_LABEL = re.compile(rf"(?::| [—–-]) (?={VERB})")
_AFTERTHOUGHT = re.compile(r"(?:,| [—–-]) (?:but |so )?let me .*")
_FINITE = re.compile(r"\b(?:is|are|was|has|have|does|will|can|should|passes|pass|works|fails)\b")
_ASIDE = re.compile(r" [—–-] (?=I|we|it|this|that|there|the)")
_LOOKING = re.compile(r"(?:check|look|see|read|re-read|find|search|examine|view|understand|take a|think|get)\b", re.I)
_TROUBLE = re.compile(
    r"\b(?:issue|problem|root cause|bug|because|fail\w*|errors?|broken|missing|wrong|still|not yet|doesn't|isn't|never"
    r"|blocked|remaining|conflicts?|warnings?|next|ready to|the fix)\b|问题|問題|失败|失敗|错误|錯誤|原因|仍然"
    r"|エラー|오류",
    re.IGNORECASE,
)
_NAME = re.compile(r"[a-z][A-Z]|\w_\w|\w\.[a-z]{2,4}\b|#\d")
_UNDER_WAY = re.compile(r"^#{1,6} (.{0,30}(?:\bin progress|进行中|進行中)\W{0,4}[:：].{3,200})$", re.I | re.M)
_EMPTY = re.compile(
    r"(?:now )?i (?:can |now )?(?:see|understand|have the|have a)\b|here(?:'s| is| are)\b|let me know|know |i apologi"
    rf"|i'm using|(?:where|unless|or|starting with|found|they) |now (?!it |i |we |all )|{VERB}",
    re.IGNORECASE,
)
_REFERS_BACK = re.compile(
    r"(?:this|that|it|these|those|they|which)(?:'s|'re| (?:is|are|was|should|will|would|way|can|could|\w+s))\b"
    r"|(?:none|both|all) of (?:these|those|them)\b",
    re.IGNORECASE,
)
_LEADS_IN = re.compile(
    r"\b(?:for|to|of|in|by|with|as|like|be|is|are|was|were|has|have|that|this|these|because|when|if|\w+ing|reads|shows"
    r"|says|follows|includes?|would|will|should|(?:two|three|four|several|\d+) (?:\w+ )?\w+):$|：$|\b(?:and|or)$",
    re.IGNORECASE,
)
_LAST_REPLIES = 8
_ANSWER_LASTS = 20


class _Statement(NamedTuple):
    part: Part
    text: str
    fuller: str
    worth: float


def state_items(session: Session, thread: Thread) -> Iterator[Candidate]:
    """The best few of each sort, among the last replies of this thread and this context."""
    floor = max(thread.context, session.summary.at.line if session.summary else 0)
    found: list[Candidate] = []
    reported = False
    replies = [reply for reply in session.replies if reply.at.line > floor]
    # The first answer to a request says how the agent understood it, and so it ages slowly.
    asked = next((request.at.line for request in reversed(thread.since) if request.says_something), thread.start)
    answer = next((reply for reply in replies if reply.at.line > asked), None)
    for age, reply in enumerate(reversed(replies[-_ANSWER_LASTS:])):
        if age >= _LAST_REPLIES and reply is not answer:
            continue
        turns = sum(said.at.line > reply.at.line and said.via != "queue" for said in session.messages[-4:])
        fading = (min(6 * age, 6 + age) if reply is answer else 6 * age) + 10 * turns
        statements = _statements(reply.text)
        for order, (part, text, fuller, worth) in enumerate(statements):
            # A question has been answered, and a step taken, once the person has spoken or the agent has reported.
            if part == "finding" or not (turns or reported or (part == "question" and age)):
                item = Item("state", text, "Claude's last words", reply.at)
                found.append(Candidate(item, part, worth - fading, fuller, order))
        reported |= len(reply.text) > 300 and all(statement.part != "step" for statement in statements)
    found.sort(key=lambda candidate: -candidate.weight)
    for wanted, most in (("question", 1), ("step", 3), ("finding", 4)):
        best = [candidate for candidate in found if candidate.part == wanted and candidate.weight > 28][:most]
        yield from (replace(candidate, weight=candidate.weight - 6 * place) for place, candidate in enumerate(best))


def branch_items(session: Session) -> Iterator[Candidate]:
    request = f"PR #{session.pull_request}" if session.pull_request else ""
    branch = f"branch {plain(session.branch)}" if 0 < len(session.branch) <= 100 else ""
    if text := ", ".join(filter(None, (branch, request))):
        telling = bool(request) or session.branch not in ("main", "master")
        item = Item("state", text, "git", session.last, ticked=telling, name=branch or request)
        yield Candidate(item, "branch", 50 if request else 33)


@lru_cache(maxsize=64)
def _statements(reply: str) -> tuple[_Statement, ...]:
    """Each sentence that can stand alone, with what it is worth. A long reply sums up at its ends."""
    placed = [(run, index) for run in runs(reply) for index in range(len(run))]
    found = [_Statement("finding", plain(heading), "", 84) for heading in _UNDER_WAY.findall(reply)]
    for number, (run, index) in enumerate(placed):
        sentence, last = run[index], number >= len(placed) - 2
        if step := _step(sentence):
            worth = 70 + _detail(step) - 14 * bool(_LOOKING.match(step)) - 8 * (not last)
            found.append(_Statement("step", clause(step, 150), clause(step, 300), worth))
        elif sentence.endswith(("?", "？")):
            if last:
                found.append(_question(run[: index + 1]))
        elif _stands_alone(sentence):
            fragment, buried = sentence[-1] not in ".!。！", number > 1 and not last
            worth = 66 + _detail(sentence) + 12 * bool(_TROUBLE.search(sentence)) - 14 * (fragment + buried)
            explained = [sentence, *filter(_REFERS_BACK.match, run[index + 1 : index + 2])]
            if text := clause(_AFTERTHOUGHT.sub("", sentence), 160):
                found.append(_Statement("finding", text, passage(explained, 320), worth))
    return tuple(statement for statement in found if len(terms(statement.text)) >= 2)


def _step(sentence: str) -> str:
    """What the agent says it is about to do, as words that can follow "to"."""
    if intent := _INTENT.match(sentence):
        step = _ASIDE.split(sentence[intent.end() :], maxsplit=1)[0]
        return "" if step.startswith("know") else step
    if not (turning := _TURNING.match(sentence)) or _FINITE.search(sentence):
        return ""
    order = _AFTER_LABEL.search(sentence)
    return sentence[order.end() :] if order else f"turn to {sentence[turning.end() :]}"


def _question(run: Sequence[str]) -> _Statement:
    """A short one, such as "Want me to fix them?", needs the sentence before it."""
    text = clause(run[-1], 220)
    if (
        len(terms(text)) < 4
        and len(run) > 1
        and run[-2][-1] in ".。"
        and len(whole := passage(run[-2:], 260)) > len(run[-2])
    ):
        text = whole
    return _Statement("question", text, "", 86)


def _stands_alone(sentence: str) -> bool:
    """Not a mere lead-in, a list's label or a remark on something unnamed."""
    if len(terms(sentence)) < 4 or size(sentence) < (5 if sentence[-1] in ".!。！" else 6):
        return False
    leads_in = _LEADS_IN.search(sentence[-40:])
    return not (leads_in or _EMPTY.match(sentence) or _REFERS_BACK.match(sentence) or _INTENT.match(sentence))


def _detail(sentence: str) -> int:
    """Names from the code are what a summary most needs and most easily loses."""
    return min(len(terms(sentence)), 10) + 4 * min(len(_NAME.findall(sentence)), 2)
