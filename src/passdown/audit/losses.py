"""Tasks, rules, pins and messages of which a summary keeps no trace. A paraphrase is a trace."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from passdown.audit.model import Finding, FindingKind
from passdown.audit.summary import Summary, language_of
from passdown.ledger.segment import Segment
from passdown.text.display import shorten
from passdown.text.prose import prose_lines
from passdown.text.sentences import split_sentences
from passdown.text.words import terms, words_of
from passdown.transcript.events import Place, UserMessage

_LEAST_WORDS, _LEAST_TERMS = 8, 5
# A list that nobody has touched for this many prompts was left behind, whatever it says.
_LEFT_BEHIND = 6
_LONGEST_KEPT = 400
# The words that a paraphrase swaps first.
_INTERCHANGEABLE = terms(
    "add write create implement update change edit modify touch fix run keep remember file folder directory code"
)
_BINDS = re.compile(
    r"\b(?:never|always|not?|must|should|only|avoid\w*|prefer\w*|off[ -]limits|forbid\w*|requir\w+|rules?|instead"
    r"|constraints?|conventions?|leave|un(?:touched|changed)|without|user)\b|n['’]t\b|[不禁勿别別]|必[须須ず]|始终|ない",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?<!\S)\S*/\S*/\S*")


class Item(NamedTuple):
    """Something that the summary should carry. `origin` opens the reason given if it does not."""

    noun: str
    kind: FindingKind
    text: str
    at: Place | None
    origin: str


def pinned(pins: Iterable[str]) -> list[Item]:
    return [Item("pin", "rule", pin, None, "You had pinned this") for pin in pins]


def items_of(segment: Segment) -> list[Item]:
    """What was in the context that the summary replaced, and did not stay there word for word."""
    rules = list(_rules(segment))
    stated = {rule.at for rule in rules}
    messages = (item for said in segment.messages if said.at not in stated and (item := _message(said)))
    kept = set(segment.summary.preserved)
    items = (item for item in (*rules, *_tasks(segment), *messages) if not (item.at and item.at.record in kept))
    return list({(item.kind, item.text): item for item in items}.values())


def keeps(summary: Summary, text: str, kind: FindingKind) -> bool:
    wanted = terms(text)
    if kind == "message":
        # People talk around their point, so a faithful paraphrase has few of their words.
        sentences = (sentence for sentence in split_sentences(text) if len(words_of(sentence)) > 3)
        return summary.share(wanted) >= 0.45 or any(map(summary.repeats, sentences))
    if summary.repeats(text):
        return True
    subject = wanted - _INTERCHANGEABLE or wanted
    if kind == "rule":
        # To speak of a rule's subject is not to state the rule.
        return summary.share_together(wanted) > 0.5 or summary.share_in_a_line(subject, _BINDS) >= 0.5
    return summary.share_together(subject) >= 0.5 or summary.share(subject) >= 0.75


def may_be_translated(summary: Summary, text: str) -> bool:
    return language_of(text) != summary.language


def lost(item: Item) -> Finding:
    line, offset = (item.at.line, item.at.offset) if item.at else (None, None)
    reason = f"{item.origin}, and few of its words are in the handoff."
    text = shorten(item.text, _LONGEST_KEPT)
    return Finding(item.kind, "missing", text, line, offset, reason, keep=item.text if item.at is None else text)


def _rules(segment: Segment) -> Iterator[Item]:
    # A rule that an earlier handoff dropped is that one's gap.
    before = Summary(segment.before.text) if segment.before and segment.summary.direction != "from" else None
    said = {said.at for said in segment.messages}
    for rule in segment.session.rules:
        if rule.clear and (rule.at in said or (before and keeps(before, rule.text, "rule"))):
            yield Item("rule", "rule", rule.text, rule.at, "You gave this as a standing instruction")


def _tasks(segment: Segment) -> Iterator[Item]:
    touched = max((task.at.line for task in segment.session.tasks), default=0)
    if sum(said.via == "prompt" and said.at.line > touched for said in segment.messages) >= _LEFT_BEHIND:
        return
    before = Summary(segment.before.text) if segment.before and touched < segment.before.at.line else None
    for task in segment.session.tasks:
        if task.open and len(terms(task.text)) > 1 and (before is None or _still_pending(before, task.text)):
            yield Item("open task", "task", task.text, task.at, "Still open in the task list")


def _still_pending(before: Summary, task: str) -> bool:
    wanted = terms(task)
    return any(key == "pending" and len(wanted & terms(line)) * 2 > len(wanted) for key, line in before.prose())


def _message(said: UserMessage) -> Item | None:
    """A message that says enough to be missed. Of one that is mostly pasted, only the first line counts."""
    if said.via == "answer":
        return None
    lines = list(prose_lines(said.text))
    text = " ".join(lines if sum(map(len, lines)) * 5 > len(said.text) * 4 else lines[:1])[:_LONGEST_KEPT]
    plain = _ADDRESS.sub("", text)
    if len(words_of(plain)) < _LEAST_WORDS or len(terms(plain)) < _LEAST_TERMS:
        return None
    return Item("message", "message", text, said.at, "You typed this")
