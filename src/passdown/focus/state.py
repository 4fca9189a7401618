"""Where the agent says it is, from its last words."""

import re
from collections.abc import Iterator
from functools import lru_cache

from passdown.focus.model import Candidate, Item, Part
from passdown.focus.thread import Thread
from passdown.focus.wording import clause, sentences, size
from passdown.session.model import Session
from passdown.session.prose import terms

_INTENT = re.compile(
    r"(?:(?:now|next|first|then|finally|so),? )*(?:(?:let me|let's|i'll|i will|i'm going to|(?:(?:i|we) (?:\w+ )?)?need to)"
    r" (?:(?:now|also|just|first|quickly|actually|then) )*)"
    r"|now,? (?=(?:add|apply|build|check|commit|create|fix|implement|remove|run|update|verify|wire|write) )"
    r"|(?:現在|现在|接下来|接下來)[，,]?(?:讓我|让我|我(?:將|将|来|來|需要))|讓我|让我",
    re.IGNORECASE,
)
_LOOKING = re.compile(
    r"(?:check|look|see|read|re-read|find|search|examine|view|understand|take a|think|try|get)\b", re.I
)
_TROUBLE = re.compile(
    r"\b(?:issue|problem|root cause|bug|because|fail\w*|errors?|broken|missing|wrong|still|not yet|doesn't|isn't|never"
    r"|blocked|remaining|conflicts?|warnings?|next|ready to)\b|问题|問題|失败|失敗|错误|錯誤|原因|仍然|进行中|進行中|エラー|오류",
    re.IGNORECASE,
)
_EMPTY = re.compile(
    r"(?:now )?i (?:can |now )?(?:see|understand|have|found)\b|here(?:'s| is| are)\b|(?:let me know|sorry|i apologi)"
    r"|(?:this|that|it|these|those|they|both|which)(?:'s|'re| (?:is|are|was|means|should|will|would|way|looks|makes))\b",
    re.IGNORECASE,
)
_LAST_REPLIES = 8


def state_items(session: Session, thread: Thread) -> Iterator[Candidate]:
    """The two or three best of each sort, among the last replies of this thread and this context."""
    floor = max(thread.start, session.summary.at.line if session.summary else 0)
    replies = [reply for reply in session.replies[-_LAST_REPLIES:] if reply.at.line > floor]
    found: list[Candidate] = []
    for age, reply in enumerate(reversed(replies)):
        turns = sum(said.at.line > reply.at.line for said in session.said[-4:])
        for part, sentence, worth in _statements(reply.text):
            # A question has been answered, and a step taken, once the person has spoken again.
            if (part == "question" and (turns or age)) or (part == "step" and turns):
                continue
            if text := clause(sentence, 150):
                weight = worth - 7 * age - 14 * turns
                item = Item("state", text, "Claude's last words", reply.at)
                found.append(Candidate(item, part, weight, clause(sentence, 300)))
    found.sort(key=lambda candidate: -candidate.weight)
    for wanted, most in (("question", 1), ("step", 3), ("finding", 3)):
        best = [candidate for candidate in found if candidate.part == wanted and candidate.weight > 25][:most]
        yield from (Candidate(c.item, c.part, c.weight - 6 * place, c.fuller) for place, c in enumerate(best))


def branch_items(session: Session) -> Iterator[Candidate]:
    request = f"PR #{session.pull_request}" if session.pull_request else ""
    branch = f"branch {session.branch}" if 0 < len(session.branch) <= 100 else ""
    if text := ", ".join(filter(None, (branch, request))):
        telling = bool(request) or session.branch not in ("main", "master")
        item = Item("state", text, "git", session.last, ticked=telling, name=f"branch {session.branch[:100]}")
        yield Candidate(item, "branch", 50 if request else 30)


@lru_cache(maxsize=64)
def _statements(reply: str) -> tuple[tuple[Part, str, float], ...]:
    """Each sentence that can stand alone, with what it is worth. A long reply sums up at its ends."""
    parts = sentences(reply)
    found: list[tuple[Part, str, float]] = []
    for index, sentence in enumerate(parts):
        count = len(terms(sentence))
        last = index >= len(parts) - 2
        if intent := _INTENT.match(sentence):
            step = sentence[intent.end() :]
            if len(terms(step)) >= 2 and not _EMPTY.match(step):
                found.append(("step", step, 76 + min(count, 8) - 18 * bool(_LOOKING.match(step)) - 10 * (not last)))
        elif sentence.endswith(("?", "？")):
            if last and count >= 3:
                found.append(("question", sentence, 86))
        elif count >= 4 and size(sentence) >= 5 and _stands_alone(sentence, alone=len(parts) <= 2):
            worth = 56 + min(count, 10) + 12 * bool(_TROUBLE.search(sentence)) - 14 * (index > 1 and not last)
            found.append(("finding", sentence, worth))
    return tuple(found)


def _stands_alone(sentence: str, *, alone: bool) -> bool:
    """Not a lead-in to what follows, a list's fragment or a remark on something unnamed."""
    return (sentence[-1] in ".!。！" or (alone and sentence[-1] not in ":：")) and not _EMPTY.match(sentence)
