"""What a handoff should carry: pins, rules, open tasks, long messages, open requests and decisions."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from passdown.audit.losses import keeps
from passdown.audit.model import FindingKind
from passdown.audit.summary import Summary
from passdown.audit.superseded import still_needed
from passdown.ledger.segment import Segment
from passdown.progress.goal import open_requests
from passdown.progress.long_messages import long_messages
from passdown.progress.open_work import open_tasks
from passdown.text.done import tells_done
from passdown.text.prose import prose_lines
from passdown.text.quotations import essence
from passdown.text.secrets.masking import masked
from passdown.text.sentences import split_sentences
from passdown.text.words import covered, terms
from passdown.transcript.events import Place, UserMessage

# "Drafts are removed" says what is wanted, not what was done.
_WANTED = re.compile(r"\b(?:is|are|be|gets?|must|shall) ", re.IGNORECASE)
_FEWEST_TERMS = 4


class Item(NamedTuple):
    """`origin` opens the reason that is given if it is lost."""

    noun: str
    kind: FindingKind
    text: str
    at: Place | None
    origin: str


def pinned(pins: Iterable[str]) -> list[Item]:
    return [Item("pin", "rule", pin, None, "You had pinned this") for pin in pins]


def items_of(
    segment: Segment, summary: Summary, whole: Callable[[UserMessage], UserMessage], restored: str
) -> list[Item]:
    """What the summary replaced and what did not stay beside it word for word.

    What an earlier handoff dropped is that one's loss, unless it is in `restored`, the note given after this one.
    """
    before = _before(segment)
    heard, note = {message.at for message in segment.messages}, essence(restored).replace(">", "")

    def is_due(text: str, at: Place, kind: FindingKind) -> bool:
        if at in heard or (note and essence(masked(text[:400])).replace(">", "")[:60] in note):
            return True
        return before is not None and kind != "message" and keeps(before, text, kind)

    session = segment.session
    rules = (rule for rule in session.rules if rule.clear)
    items = [
        Item("rule", "rule", rule.text, rule.at, "You gave this as a standing instruction")
        for rule in rules
        if is_due(rule.text, rule.at, "rule")
    ]
    items += task_items(segment)
    long = [whole(m) for m in long_messages(session) if is_due(m.text, m.at, "message")]
    long = still_needed(long, session, summary)
    items += [Item("long message", "message", m.text, m.at, "You wrote this") for m in long if not _is_a_report(m)]
    told = {item.at for item in items}
    items += (item for item in _requests(segment) if item.at in heard and item.at not in told)
    items += [
        Item("decision", "decision", d.text, d.at, "An earlier handoff had this under Standing")
        for d in session.decisions
        if (segment.before and d.at == segment.before.at) or is_due(d.text, d.at, "decision")
    ]
    kept = set(segment.summary.preserved)
    return list({(i.kind, i.text): i for i in items if not (i.at and i.at.record in kept)}.values())


def _before(segment: Segment) -> Summary | None:
    return Summary(segment.before.text) if segment.before and segment.summary.direction != "from" else None


def task_items(segment: Segment) -> Iterator[Item]:
    """The ledger says which are open. They are taken as the tool had them, with their numbers and details."""
    sure = [task for task in open_tasks(segment.session) if task.source == "task list"]
    touched = max((task.at.line for task in segment.session.tasks), default=0)
    inherited = _before(segment) if segment.before and touched < segment.before.at.line else None
    for task in segment.session.tasks:
        own = terms(task.text)
        is_open = task.open and len(own) > 1 and any(o.at == task.at and covered(o.text, own) >= 0.8 for o in sure)
        stays = task.at.record in segment.summary.preserved
        if is_open and not stays and (inherited is None or keeps(inherited, task.text, "task")):
            yield Item("open task", "task", task.text, task.at, "Still open in the task list")


def _requests(segment: Segment) -> Iterator[Item]:
    for request in open_requests(segment.session):
        if request.sure and len(terms(request.text)) >= _FEWEST_TERMS:
            yield Item("open request", "message", request.text, request.at, "You asked this, it was still open")


def _is_a_report(message: UserMessage) -> bool:
    """Whether much of it tells of finished work, as the closing words of another session do."""
    sentences = [s for line in prose_lines(message.text) for s in split_sentences(line) if len(terms(s)) > 2]
    return sum(len(s) for s in sentences if tells_done(s) and not _WANTED.search(s)) * 3 > sum(map(len, sentences))
