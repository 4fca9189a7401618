"""A handoff's Standing section, checked against the person's words. The summariser finds, and this verifies."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from passdown.handoff.sections import body_of, split_sections
from passdown.handoff.standing import StandingItem, standing_items
from passdown.ledger.rules import Rule, Waiver, forbids, rulings_in
from passdown.progress.request_cues import CHORES
from passdown.text.fences import lines_and_fences
from passdown.text.quotations import essence, pieces_of, spans_of
from passdown.text.secrets.masking import masked
from passdown.text.words import terms, words_of
from passdown.transcript.events import Place, Summarized, UserMessage

_CLAUSE_START = re.compile(r".*(?:[.!?;,]\s|[\n。！？；，])", re.DOTALL)
_SENTENCE_START = re.compile(r".*(?:[.!?]\s|[\n\0。！？])", re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?]\s|[\n\0。！？]|\Z")
# After these, the rest of a sentence is no plain order: it has a condition, or is a question, or is someone else's.
_QUALIFIES = re.compile(
    r"\b(?:if|when(?:ever)?|unless|until|once|only|before|after(?! all)|whether|(?:should|shall) (?:we|i)"
    r"|(?<!i )(?:said|says|wrote))\b|如果|除非|只有|もし|場合|만약",
    re.IGNORECASE,
)
_ONE_OFF = CHORES | terms("run tests build deploy continue")
_REASON = re.compile(r",? (?:because|since|as|for|due to|so that|to avoid)\b|\s[—–-]\s|[:;(]")
_QUOTED_LINE = re.compile(r"\s*>")
_ALTERNATIVE = re.compile(r" (?:instead of|rather than|over|not) ")
_LONGEST_CLAUSE, _LONGEST_ONE_OFF = 120, 3


class Decision(NamedTuple):
    """The agent's account, from the handoff at `at`. Nothing verifies it."""

    at: Place
    text: str
    rejected: bool = False

    @property
    def labelled(self) -> str:
        return f"{'Rejected' if self.rejected else 'Decided'}: {self.text}"

    @property
    def choice(self) -> str:
        """The text less its reason."""
        return _REASON.split(self.text, maxsplit=1)[0]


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
            # One word is a part of too many rules.
            if len(words_of(lifted := _lifted(item, sources))) > 1:
                rulings.append(Waiver(lifted, False, summary.at, listed=True))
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
    """What it is for and what it is against."""
    first, *rest = _ALTERNATIVE.split(decision.choice, maxsplit=1)
    return terms(first), terms("".join(rest))


def _sources(messages: Iterable[UserMessage]) -> Iterator[_Source]:
    """What the person pasted, fenced or quoted is their material, but not their own words."""
    for message in messages:
        lines = lines_and_fences(message.typed)
        own = "\n".join(line if isinstance(line, str) and not _QUOTED_LINE.match(line) else "\0" for line in lines)
        yield _Source(message.at, own, essence(own), True)
        if own != message.text:
            yield _Source(message.at, message.text, essence(message.text), False)


def _verified(quotation: str, sources: Sequence[_Source]) -> Rule | None:
    """The rule is in the person's own spelling. A message that takes a rule back repeats it, but does not renew it."""
    pieces = pieces_of(quotation) if len(words_of(quotation)) > 1 else ()
    retracted = None
    for source in sources if pieces else ():
        if pieces[0] in source.essence and (span := next(spans_of(quotation, source.text), None)):
            text, sentence = _in_context(source.text, *span)
            if "\0" in text:
                continue
            rulings = rulings_in(UserMessage(source.at, sentence))
            one_off = not rulings and len(words_of(sentence)) <= _LONGEST_ONE_OFF and terms(sentence) <= _ONE_OFF
            sure = source.own and not one_off
            rule = Rule(text, sure, source.at, verified=sure, pasted=not source.own)
            if not any(isinstance(ruling, Waiver) and not ruling.permission for ruling in rulings):
                return rule if source.own else retracted or rule
            retracted = retracted or rule
    return retracted


def _in_context(source: str, start: int, end: int) -> tuple[str, str]:
    """The span with whatever it left off that changes its sense or shows it to be a secret, and its whole sentence."""
    quoted, after = source[start:end], source[end : end + _LONGEST_CLAUSE]
    before = _SENTENCE_START.sub("", source[max(0, start - _LONGEST_CLAUSE) : start], count=1)
    stop = _SENTENCE_END.search(after)
    sentence = before + quoted + after[: stop.end() if stop else 0].rstrip("\0")
    clause = _CLAUSE_START.sub("", before, count=1)
    if _QUALIFIES.search(before) or masked(quoted) not in masked(sentence):
        quoted = sentence
    elif forbids(clause):
        quoted = clause + quoted
    return " ".join(quoted.split()), sentence


def _lifted(item: StandingItem, sources: Sequence[_Source]) -> str:
    """A second quotation on the line is usually the words that lifted the first."""
    if item.whole and _verified(item.whole, sources):
        return item.whole
    return item.quotations[0] if item.quotations else item.text
