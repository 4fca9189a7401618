"""A handoff's Standing section, checked against the person's words. The summariser finds, and this verifies."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from passdown.handoff.sections import body_of, split_sections
from passdown.handoff.standing import StandingItem, standing_items
from passdown.ledger.rules import Rule, Waiver, forbids
from passdown.text.fences import lines_and_fences
from passdown.text.quotations import essence, locate, pieces_of
from passdown.text.words import terms, words_of
from passdown.transcript.events import Place, Summarized, UserMessage

_CLAUSE_START = re.compile(r".*(?:[.!?;,]\s|[\n。！？；，])", re.DOTALL)
_REASON = re.compile(r",? (?:because|since|as|for|due to|so that|to avoid)\b|\s[—–-]\s|[:;(]")
_ALTERNATIVE = re.compile(r" (?:instead of|rather than|over|not) ")
_LONGEST_CLAUSE = 120


class Decision(NamedTuple):
    """The agent's account, from the handoff at `at`. Nothing verifies it."""

    at: Place
    text: str
    rejected: bool = False

    @property
    def labelled(self) -> str:
        return f"{'Rejected' if self.rejected else 'Decided'}: {self.text}"


class Standing(NamedTuple):
    """`unmatched` are the quotations that nobody typed."""

    rulings: tuple[Rule | Waiver, ...] = ()
    decisions: tuple[Decision, ...] = ()
    unmatched: tuple[str, ...] = ()


class _Source(NamedTuple):
    at: Place
    text: str
    essence: str
    own: bool


def may_have_standing(summary: Summarized) -> bool:
    return "tanding" in summary.text or "TANDING" in summary.text


def check_standing(
    summary: Summarized, messages: Sequence[UserMessage], whole: Callable[[UserMessage], UserMessage]
) -> Standing:
    """`whole` reads a clipped message. The newest message that has a quotation is its source."""
    items = standing_items(body_of(split_sections(summary.text), "standing"))
    if not items:
        return Standing()
    sources = sorted(_sources(map(whole, reversed(messages))), key=lambda source: not source.own)
    rulings: list[Rule | Waiver] = []
    unmatched: list[str] = []
    for item in items:
        if item.kind == "lifted":
            rulings.append(Waiver(_lifted(item, sources), False, summary.at, listed=True))
        elif item.kind == "instruction" and (rule := _verified(item.whole, sources)):
            rulings.append(rule)
        elif item.kind == "instruction":
            # A later quotation on the line is often a name in the summariser's own remark.
            wanted = [*item.quotations[:1], *(q for q in item.quotations[1:] if len(words_of(q)) > 3)]
            found = {quotation: _verified(quotation, sources) for quotation in wanted or [item.text]}
            rulings += filter(None, found.values())
            unmatched += [quotation for quotation in wanted if not found[quotation] and len(words_of(quotation)) > 1]
    decided = (Decision(summary.at, i.text, i.kind == "rejected") for i in items if i.kind in ("decided", "rejected"))
    return Standing(tuple(rulings), tuple(decided), tuple(unmatched))


def decisions_in_force(earlier: Iterable[Decision], later: Sequence[Decision]) -> tuple[Decision, ...]:
    """One gives way to a later handoff's on the same subject, whether that repeats it or overturns it."""
    return (*(old for old in earlier if not any(_replaces(new, old) for new in later)), *later)


def _replaces(new: Decision, old: Decision) -> bool:
    (chosen, passed_over), (earlier, _) = _subjects(new), _subjects(old)

    def shares(subject: frozenset[str], share: float) -> bool:
        return len(subject & earlier) >= share * min(len(subject), len(earlier)) > 0

    if new.rejected == old.rejected:
        return shares(chosen, 0.6) or (not old.rejected and shares(passed_over, 0.5)) or new.text == old.text
    return shares(chosen, 0.6)


def _subjects(decision: Decision) -> tuple[frozenset[str], frozenset[str]]:
    """What it is for and what it is against, less its reason."""
    first, *rest = _ALTERNATIVE.split(_REASON.split(decision.text, maxsplit=1)[0], maxsplit=1)
    return terms(first), terms("".join(rest))


def _sources(messages: Iterable[UserMessage]) -> Iterator[_Source]:
    """What the person pasted, fenced or quoted is their material, but not their own words."""
    for message in messages:
        lines = lines_and_fences(message.typed)
        own = "\n".join(line if isinstance(line, str) and not line.startswith(">") else "\0" for line in lines)
        yield _Source(message.at, own, essence(own), True)
        if own != message.text:
            yield _Source(message.at, message.text, essence(message.text), False)


def _verified(quotation: str, sources: Sequence[_Source]) -> Rule | None:
    """The rule is in the person's own spelling. A denial that the quotation left off is put back."""
    pieces = pieces_of(quotation) if len(words_of(quotation)) > 1 else ()
    for source in sources if pieces else ():
        if pieces[0] in source.essence and (span := locate(quotation, source.text)):
            start, end = span
            before = _CLAUSE_START.sub("", source.text[max(0, start - _LONGEST_CLAUSE) : start], count=1).lstrip()
            text = " ".join(source.text[start - len(before) * forbids(before) : end].split())
            if "\0" not in text:
                return Rule(text, source.own, source.at, verified=source.own, pasted=not source.own)
    return None


def _lifted(item: StandingItem, sources: Sequence[_Source]) -> str:
    """A second quotation on the line is usually the words that lifted the first."""
    if item.whole and _verified(item.whole, sources):
        return item.whole
    return item.quotations[0] if item.quotations else item.text
