"""What a handoff should carry: pins, rules, open tasks, long messages, open requests and earlier decisions."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from passdown.audit.losses import (
    has_list,
    keeps_request,
    keeps_rule,
    keeps_task,
    lost_sentences,
    sentences_of,
    subject_of,
)
from passdown.audit.model import FindingKind
from passdown.audit.summary import Summary
from passdown.ledger.segment import Segment
from passdown.progress.long_messages import still_needed
from passdown.progress.open_work import open_tasks
from passdown.progress.requests import open_requests
from passdown.text.quotations import pieces_of
from passdown.text.words import covered, terms
from passdown.transcript.events import Place, UserMessage

# A shorter request, such as "fix that too", has too few words to look for.
_FEWEST_TERMS = 4


class Expected(NamedTuple):
    """One such thing. `noun` counts it among what was checked, and `origin` opens the reason if it is lost."""

    kind: FindingKind
    noun: str
    text: str
    at: Place | None
    origin: str

    def lost_from(self, summary: Summary) -> list[str]:
        """The parts of the text that the summary lacks: some of its sentences, all of it, or nothing."""
        if self.noun == "long message":
            return lost_sentences(summary, self.text)
        keeps = {"rule": keeps_rule, "message": keeps_request}.get(self.kind, keeps_task)
        return [] if keeps(summary, self.text) else [self.text]


def expected_pins(pins: Iterable[str]) -> list[Expected]:
    return [Expected("rule", "pin", pin, None, "You had pinned this") for pin in pins]


def expected_of(segment: Segment, whole: Callable[[UserMessage], UserMessage]) -> list[Expected]:
    """What the summary replaced, less what stayed beside it word for word and what an earlier handoff had dropped."""
    session, before = segment.session, segment.before
    earlier = Summary(before.text) if before and segment.summary.direction != "from" else None
    # The places of all that the summary's author saw at first hand.
    seen = {message.at for message in segment.messages}
    if before is None or any(task.at > before.at for task in session.tasks):
        seen.update(task.at for task in session.tasks)
    found = [
        *(Expected("rule", "rule", rule.text, rule.at, "You wrote this") for rule in session.rules),
        *_tasks(segment),
        *(Expected("decision", "decision", d.text, d.at, "An earlier handoff had this") for d in session.decisions),
    ]
    found = [one for one in found if one.at in seen or (earlier and not one.lost_from(earlier))]
    found += (one for one in _messages(segment, whole) if one.at in seen and all(one.text != o.text for o in found))
    return [one for one in found if one.at and one.at.record not in segment.summary.preserved]


def is_revisited(rule: Expected, segment: Segment) -> bool:
    """Whether the person later spoke of the rule's subject in other words, and so may have changed it."""
    subject = subject_of(rule.text)
    later = (message for message in segment.session.messages if rule.at and message.at >= rule.at)
    sentences = [sentence for message in later for sentence in sentences_of(message.typed)]
    wordings = list(map(pieces_of, sentences))
    # Only what follows the last time that it was said counts.
    start = max((n + 1 for n, wording in enumerate(wordings) if wording == pieces_of(rule.text)), default=0)
    others = (sentence for sentence in sentences[start:] if sentence not in rule.text and rule.text not in sentence)
    return any(len(subject & terms(sentence)) * 2 >= len(subject) > 0 for sentence in others)


def _tasks(segment: Segment) -> Iterator[Expected]:
    """The task list's entries that are surely open, whole, as the tool had them."""
    sure = [task for task in open_tasks(segment.session) if task.source == "task list"]
    for task in segment.session.tasks:
        own = terms(task.text)
        if task.open and len(own) > 1 and any(one.at == task.at and covered(one.text, own) >= 0.8 for one in sure):
            yield Expected("task", "open task", task.text, task.at, "Still open in the task list")


def _messages(segment: Segment, whole: Callable[[UserMessage], UserMessage]) -> Iterator[Expected]:
    requests = {request.at: request.text for request in open_requests(segment.session)}
    lists = (whole(message) for message in segment.messages if message.at in requests and has_list(message.text))
    long = {message.at: message.text for message in (*still_needed(segment.session, whole), *lists)}
    for at, text in long.items():
        yield Expected("message", "long message", text, at, "You wrote this")
    for at, text in requests.items():
        if at not in long and len(terms(" ".join(sentences_of(text)))) >= _FEWEST_TERMS:
            yield Expected("message", "open request", text, at, "Claude had not yet reported on this")
