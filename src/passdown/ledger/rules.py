"""Standing instructions in the person's own words."""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from passdown.ledger import rule_cues as cues
from passdown.ledger.cues import Cues, Sentence
from passdown.progress.request_cues import ORDERS
from passdown.text.display import one_line
from passdown.text.prose import prose_lines
from passdown.text.quotations import pieces_of
from passdown.text.secrets.masking import masked
from passdown.text.sentences import split_sentences
from passdown.text.words import fold, length_of, terms, words_of
from passdown.transcript.events import Place, UserMessage

_LONGEST_RULE, _LONGEST_GUESS = 400, 260
_SURE = Cues(*cues.CLEAR.all, *cues.RETRACTS.all, *cues.ALLOWS.all)
_BULLET = re.compile(r"\n[\s*+•\d.)、-]++")
_LONGEST_TESTED = 20_000
_SHORTEST_QUOTED = 8
_MOST_SENTENCES = 200
_MOST_IN_A_MESSAGE = 12


@dataclass(frozen=True, slots=True)
class Rule:
    """`text` is word for word. A rule is `clear` when it can hardly be anything else.

    A `verified` one was quoted by a handoff's Standing section. So was a `pasted` one, but from pasted text.
    One that is `likely` is worth giving back, with a doubt; one that is not is only suggested.
    """

    text: str
    clear: bool
    at: Place
    times: int = 1
    verified: bool = False
    pasted: bool = False
    likely: bool = False
    # The keys of its other wordings.
    aliases: frozenset[str] = frozenset()

    @property
    def shown(self) -> str:
        """As the composer lists it, which is also what its tick goes by."""
        return one_line(masked(self.text))

    @property
    def key(self) -> str:
        """What a dropped rule is stored under. It gives none of the words away."""
        return f"{zlib.crc32('|'.join(pieces_of(self.text)).encode(errors='replace')):08x}"


@dataclass(frozen=True, slots=True)
class Waiver:
    """A sentence that takes a rule back. A mere permission lifts only a rule that forbids.

    A `listed` one is a handoff's quotation of the rule itself.
    """

    text: str
    permission: bool
    at: Place
    listed: bool = False


def rules_in(said: UserMessage) -> list[Rule]:
    return [found for found in rulings_in(said) if isinstance(found, Rule)]


def may_be_sure(said: UserMessage) -> bool:
    """A quick test for a clear rule or a waiver, which most messages fail."""
    if len(said.typed) > _LONGEST_TESTED:
        return True
    if not (patterns := _SURE.by_line(text := fold(said.typed))):
        return False
    text = _BULLET.sub(
        "\n", "\n" + text.replace(". ", "\n").replace("! ", "\n").replace("? ", "\n").replace("。", "\n")
    )
    return any(pattern.search(text) for pattern in patterns)


def rulings_in(said: UserMessage) -> list[Rule | Waiver]:
    """The rules that a message lays down or takes back."""
    found: list[Rule | Waiver] = []
    budget = _MOST_SENTENCES
    for line in prose_lines(said.typed):
        sentences = split_sentences(line)[:budget]
        budget -= len(sentences)
        found += _rulings_of(line, sentences, said)
        if not budget:
            break
    surest = sorted(found, key=lambda ruling: isinstance(ruling, Rule) and (2 - ruling.clear - ruling.likely))
    return [ruling for ruling in found if ruling in surest[:_MOST_IN_A_MESSAGE]]


def standing(rulings: Iterable[Rule | Waiver]) -> tuple[tuple[Rule, ...], tuple[Waiver, ...]]:
    """The rules still in force, and the words of those that are not, with the place where each was lifted.

    A repeated rule keeps its first wording, and a contradicted one gives way.
    """
    rules: list[Rule] = []
    lifted: list[Waiver] = []
    for new in rulings:
        before = rules
        if isinstance(new, Waiver):
            rules = _after_waiver(rules, new)
            lifted += [new] * new.listed
        elif (old := next((rule for rule in rules if _same_rule(rule, new)), None)) is None:
            rules.append(new)
        elif old.at != new.at and forbids(old.text) != forbids(new.text):
            rules = [*(rule for rule in rules if rule is not old), new]
        else:
            kept = new if (new.verified and not old.verified) or old.pasted else old
            times = old.times + (old.at != new.at)
            rules[rules.index(old)] = replace(
                kept,
                clear=old.clear or new.clear,
                likely=old.likely or new.likely,
                times=times,
                aliases=old.aliases | {old.key, new.key},
            )
        if rules is not before:
            lifted += [Waiver(rule.text, False, new.at, listed=True) for rule in before if rule not in rules]
    return tuple(rules), tuple(lifted)


def least_needed(rulings: Sequence[Rule | Waiver]) -> Rule | Waiver:
    """What to forget first: a repeat, a waiver with nothing to lift, a doubtful rule, and only then the oldest."""
    seen: set[frozenset[str]] = set()
    for ruling in rulings:
        subject = _subject(ruling.text)
        if isinstance(ruling, Waiver):
            untouched = {earlier for earlier in seen if earlier.isdisjoint(subject)}
            if subject and untouched == seen and not ruling.listed:
                return ruling
            seen = untouched
        elif subject in seen and not ruling.verified:
            return ruling
        else:
            seen.add(subject)
    return min(rulings, key=lambda ruling: ruling.clear + ruling.likely if isinstance(ruling, Rule) else 2)


def _rulings_of(line: str, sentences: Sequence[str], said: UserMessage) -> Iterator[Rule | Waiver]:
    """A rule takes in the sentence that completes it, and the one before it that names its "it"."""
    end, free = 0, 0
    for index, sentence in enumerate(sentences):
        before, start = end - len(sentences[index - 1]), line.find(sentence, end)
        end = start + len(sentence)
        if index < free or len(sentence) > _LONGEST_RULE or not (ruling := _ruling(sentence, said)):
            continue
        first, last, following = start, end, "".join(sentences[index + 1 : index + 2])
        if isinstance(ruling, Rule):
            if index > free and _needs_the_last(sentence, sentences[index - 1]):
                first = before
            if following and (re.search(cues.HALF, fold(sentence)) or re.match(cues.COMPLETES, fold(following))):
                last = line.find(following, end) + len(following)
            if last - first <= _LONGEST_RULE:
                ruling = replace(ruling, text=line[first:last])
            else:
                ruling, last = replace(ruling, clear=False), end
        free = index + 1 + (last > end)
        yield ruling


def _needs_the_last(rule: str, last: str) -> bool:
    """An order before it is a request of its own, which must not become lasting."""
    unnamed = len(_subject(rule)) <= 2 and re.search(cues.UNNAMED, fold(rule))
    return bool(unnamed) and not last.endswith("?") and not re.search(ORDERS, fold(last))


def _ruling(text: str, said: UserMessage) -> Rule | Waiver | None:
    sentence = Sentence.of(lower := " ".join(fold(text).split()))
    asked = lower.endswith(("?", "？", "吗", "嗎"))
    if lower.startswith("#") or (asked and not re.search(cues.ASKED, lower)):
        return None
    if cues.RETRACTS.weigh(sentence):
        return Waiver(text, False, said.at)
    if cues.ALLOWS.weigh(sentence) and not forbids(lower):
        return None if re.search(cues.FOR_NOW, lower) else Waiver(text, True, said.at)
    clear = bool(cues.CLEAR.weigh(sentence))
    cued, worth = clear or asked or cues.LIKELY.weigh(sentence), cues.TRAITS.weigh(sentence)
    if not (cued or worth >= cues.SUGGESTED) or text.endswith((":", "：")):
        return None
    worth -= sum(weight for weight, doubt in cues.DOUBTS if re.search(doubt, lower))
    if not (cued or worth >= cues.SUGGESTED) or not _subject(text):
        return None
    # An answer may be an option that the agent worded.
    lasts = said.via != "answer" and not re.search(cues.FOR_NOW, lower)
    stands_alone = len(text) <= _LONGEST_GUESS and len(_subject(text)) > 1 and not re.search(cues.POINTS, lower)
    clear = clear and lasts and not asked
    return Rule(
        text, clear, said.at, likely=clear or (lasts and stands_alone and worth >= (0 if cued else cues.GIVEN_BACK))
    )


def _after_waiver(rules: list[Rule], waiver: Waiver) -> list[Rule]:
    subject = _subject(waiver.text)
    if waiver.listed:
        return [rule for rule in rules if not (_overlap(rule.text, waiver.text) or _is_about(rule, waiver))]
    if not subject:
        return rules if waiver.permission else rules[:-1]

    def lifted(rule: Rule) -> bool:
        share = len(subject & _subject(rule.text)) / (min(len(subject), len(_subject(rule.text))) or 1)
        return share > 0.6 and forbids(rule.text) if waiver.permission else share >= 0.5

    return [rule for rule in rules if not lifted(rule) or _differ(rule.text, waiver.text)]


def _is_about(rule: Rule, waiver: Waiver) -> bool:
    own = _subject(rule.text)
    return len(own & _subject(waiver.text)) > 0.6 * len(own) > 0 and not _differ(rule.text, waiver.text)


def _differ(one: str, other: str) -> bool:
    """Whether each narrows the same word in its own way: the production database, and the test database."""
    return bool(_narrowed(one, other) & _narrowed(other, one))


def _narrowed(text: str, other: str) -> set[str]:
    """The words that follow a term which the other lacks. The first term may be just another verb for the same act."""
    own, pairs = _subject(text) - _subject(other), [(a, b) for a, b in pairwise(words_of(text)) if _subject(a)]
    return {
        following
        for place, (word, following) in enumerate(pairs)
        if _subject(word) <= own and (following in ("must", "should") or (place and _subject(following)))
    }


def _overlap(one: str, other: str) -> bool:
    """Whether either is a quotation from the other. A few letters occur anywhere, so they must be all of it."""
    short, long = sorted(("".join(pieces_of(one)), "".join(pieces_of(other))), key=len)
    return bool(short) and (short in long if length_of(short) >= _SHORTEST_QUOTED else short == long)


def _same_rule(old: Rule, new: Rule) -> bool:
    if old.at == new.at:
        return _overlap(old.text, new.text)
    one, other = _subject(old.text), _subject(new.text)
    alike = len(one & other) >= 0.75 * len(one | other) > 0
    return not new.pasted and (old.text == new.text or (alike and not _differ(old.text, new.text)))


@lru_cache(maxsize=256)
def _subject(sentence: str) -> frozenset[str]:
    return terms(re.sub(cues.WORDING, " ", sentence, flags=re.IGNORECASE))


def forbids(text: str) -> bool:
    return bool(re.search(cues.FORBIDS, fold(text)))
