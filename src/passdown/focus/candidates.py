"""Every item that a line could hold, best first, each said once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from passdown.focus.model import Candidate, Choices, Item, Pin
from passdown.focus.state import branch_items, state_items
from passdown.focus.tasks import task_items
from passdown.focus.thread import thread_items, thread_of
from passdown.focus.wording import bare
from passdown.focus.work import file_items, problem_items, unchecked_items
from passdown.ledger.session import Session
from passdown.text.display import one_line
from passdown.text.secrets import masked
from passdown.text.words import fold, terms

NOTE = "Keep decisions, their reasons and rejected approaches; mark what is unverified"
_PINNED = {"session": "pinned to this session", "project": "pinned to this project", "global": "pinned everywhere"}
_PROSE = ("goal", "latest", "state", "task")
_FIRST_RULES = 4
# The weight of whatever the person chose.
_OWN = 200


def candidates(session: Session, pins: Sequence[Pin], choices: Choices) -> list[Candidate]:
    """Pins, the heading, what the person ticked, what is ticked by default, and then the rest."""
    thread = thread_of(session)
    found = [
        *thread_items(session, thread),
        *_rule_items(session),
        *task_items(session, thread),
        *state_items(session, thread),
        *problem_items(session, thread),
        *unchecked_items(session, thread),
        *file_items(session, thread),
        *branch_items(session),
        Candidate(Item("note", NOTE, "standing wording"), "note", 45),
    ]
    found += _outlived(choices, {candidate.item.key for candidate in found})
    found.sort(key=lambda c: (not choices.ticks.get(c.item.key), not c.item.ticked, -c.weight))
    ranked = list(_own_items(pins, choices.heading))
    for candidate in found:
        if candidate.item.text and not any(_repeats(candidate, earlier, choices) for earlier in ranked):
            ranked.append(candidate)
    return [_with_tick(candidate, choices) for candidate in ranked]


def _own_items(pins: Sequence[Pin], heading: str) -> Iterator[Candidate]:
    for pin in pins:
        if text := one_line(pin.text):
            yield Candidate(Item("pin", text, _PINNED[pin.scope], pin=pin), "pin", _OWN)
    if text := one_line(heading):
        yield Candidate(Item("heading", text, "your heading"), "heading", _OWN)


def _outlived(choices: Choices, keys: set[str]) -> Iterator[Candidate]:
    """A request or a file that the person ticked stays when newer ones push it out. Its key holds its text."""
    for key, ticked in choices.ticks.items():
        kind, _, text = one_line(key).partition(":")
        if ticked and key not in keys and kind == "file":
            yield Candidate(Item("file", text, "you ticked it"), "file", _OWN)
        elif ticked and key not in keys and kind == "latest":
            yield Candidate(Item("latest", text, "you ticked it"), "earlier", _OWN)


def _rule_items(session: Session) -> Iterator[Candidate]:
    """The newest few outrank the latest request. A long list of rules must not crowd the work out."""
    rules = sorted(session.rules, key=lambda rule: (not rule.clear, -rule.at.line))
    for place, rule in enumerate(rules):
        source = f"you said it {rule.times} times" if rule.times > 1 else "you said"
        item = Item("rule", bare(masked(one_line(rule.text))), source, rule.at, rule.clear)
        yield Candidate(item, "rule", 95 if place < _FIRST_RULES else 64 - place / 10)


def _repeats(candidate: Candidate, earlier: Candidate, choices: Choices) -> bool:
    item, other = candidate.item, earlier.item
    if item.key == other.key:
        return True
    if other.kind == "pin":
        pinned = fold(bare(other.text))
        return pinned in (fold(bare(item.text)), fold(candidate.fuller)) or f" {fold(item.text)} " in f" {pinned} "
    if (
        item.kind not in _PROSE
        or other.kind not in _PROSE
        or choices.ticks.get(item.key)
        or candidate.part in ("branch", "unchecked")
    ):
        return False
    own, others = terms(item.text), terms(other.text)
    if item.kind == "task":
        # Tasks of one list often differ by a word, and a goal that names a task does not say that it is open.
        return other.kind == "task" and item.source != other.source and len(own & others) >= 0.7 * len(own) > 0
    return item.kind != "goal" and len(own & others) >= 0.7 * len(own) > 0


def _with_tick(candidate: Candidate, choices: Choices) -> Candidate:
    item = candidate.item
    if (ticked := choices.ticks.get(item.key)) is None:
        return candidate
    return replace(candidate, item=replace(item, ticked=ticked), weight=_OWN)
