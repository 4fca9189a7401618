"""Standing instructions in the person's own words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from passdown.ledger import rule_cues as cues
from passdown.text.prose import prose_lines
from passdown.text.sentences import split_sentences
from passdown.text.words import fold, terms
from passdown.transcript.events import Place, UserMessage

_WORD = re.compile(r"[a-z]+")
_LONGEST_RULE = 320
_MOST_SENTENCES = 60
_MOST_IN_A_MESSAGE = 8


@dataclass(frozen=True, slots=True)
class Rule:
    """`text` is word for word. A rule is `clear` when it can hardly be anything else."""

    text: str
    clear: bool
    at: Place
    times: int = 1


@dataclass(frozen=True, slots=True)
class Waiver:
    """A sentence that takes a rule back. A mere permission lifts only a rule that forbids."""

    text: str
    permission: bool
    at: Place


def rules_in(said: UserMessage) -> list[Rule]:
    return [found for found in rulings_in(said) if isinstance(found, Rule)]


def rulings_in(said: UserMessage) -> list[Rule | Waiver]:
    """The rules that a message lays down or takes back."""
    found: list[Rule | Waiver] = []
    if not _hinted(fold(said.text)):
        return found
    budget = _MOST_SENTENCES
    for line in prose_lines(said.text):
        for sentence in split_sentences(line)[:budget]:
            budget -= 1
            if len(sentence) <= _LONGEST_RULE and (ruling := _ruling(sentence, said)):
                found.append(ruling)
        if not budget:
            break
    return found[:_MOST_IN_A_MESSAGE]


def standing(rulings: Iterable[Rule | Waiver]) -> tuple[Rule, ...]:
    """The rules still in force. A repeated one keeps its first wording, and a contradicted one gives way."""
    rules: list[Rule] = []
    for new in rulings:
        if isinstance(new, Waiver):
            rules = _after_waiver(rules, new)
            continue
        old = next((rule for rule in rules if _same_subject(rule.text, new.text)), None)
        if old is None:
            rules.append(new)
        elif _forbids(old.text) != _forbids(new.text):
            rules = [*(rule for rule in rules if rule is not old), new]
        elif old.at != new.at:
            rules[rules.index(old)] = replace(old, clear=old.clear or new.clear, times=old.times + 1)
    return tuple(rules)


def least_needed(rulings: Sequence[Rule | Waiver]) -> Rule | Waiver:
    """What to forget first: a repeat, a waiver with nothing to lift, a doubtful rule, and only then the oldest."""
    seen: set[frozenset[str]] = set()
    for ruling in rulings:
        subject = _subject(ruling.text)
        if isinstance(ruling, Waiver):
            untouched = {earlier for earlier in seen if earlier.isdisjoint(subject)}
            if subject and untouched == seen:
                return ruling
            seen = untouched
        elif subject in seen:
            return ruling
        else:
            seen.add(subject)
    return next((rule for rule in rulings if isinstance(rule, Rule) and not rule.clear), rulings[0])


def _hinted(lower: str) -> bool:
    return not lower.isascii() or not cues.HINTS.isdisjoint(_WORD.findall(lower))


def _ruling(sentence: str, said: UserMessage) -> Rule | Waiver | None:
    lower = fold(sentence)
    if not _hinted(lower):
        return None
    asked = lower.endswith(("?", "？", "吗", "嗎"))
    if lower.startswith("#") or (asked and not re.search(cues.ASKED, lower)):
        return None
    if re.search(cues.RETRACTS, lower):
        return Waiver(sentence, False, said.at)
    if re.search(cues.ALLOWS, lower) and not re.search(cues.FORBIDS, lower):
        return None if re.search(cues.FOR_NOW, lower) else Waiver(sentence, True, said.at)
    clear = bool(re.search(cues.CLEAR, lower))
    if (
        not (clear or asked or re.search(cues.LIKELY, lower))
        or not _subject(sentence)
        or sentence.endswith((":", "："))
    ):
        return None
    # An answer may be an option that the agent worded.
    return Rule(sentence, clear and not asked and said.via != "answer" and not re.search(cues.FOR_NOW, lower), said.at)


def _after_waiver(rules: list[Rule], waiver: Waiver) -> list[Rule]:
    subject = _subject(waiver.text)
    if not subject:
        return rules if waiver.permission else rules[:-1]

    def lifted(rule: Rule) -> bool:
        share = len(subject & _subject(rule.text)) / min(len(subject), len(_subject(rule.text)))
        return share > 0.6 and _forbids(rule.text) if waiver.permission else share >= 0.5

    return [rule for rule in rules if not lifted(rule)]


def _same_subject(one: str, other: str) -> bool:
    return len(_subject(one) & _subject(other)) >= 0.75 * len(_subject(one) | _subject(other))


@lru_cache(maxsize=256)
def _subject(sentence: str) -> frozenset[str]:
    return terms(re.sub(cues.WORDING, " ", sentence, flags=re.IGNORECASE))


def _forbids(text: str) -> bool:
    return bool(re.search(cues.FORBIDS, fold(text)))
