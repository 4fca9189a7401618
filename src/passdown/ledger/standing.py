"""A handoff's Standing section, checked against the person's words. The summariser finds, and this verifies."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from passdown.handoff.sections import STANDING, body_of, split_sections
from passdown.handoff.standing import read_standing
from passdown.ledger.exchanges import Whole
from passdown.ledger.rules import Rule, own_lines
from passdown.text.patterns import lazy
from passdown.text.quotations import essence, pieces_of, spans_of
from passdown.text.words import words_of
from passdown.transcript.events import Place, Summarized, UserMessage

# How far a sentence is followed to each side of a quotation.
_REACH = 200
# The end of "Use cents. " or of a line.
_SENTENCE_END = lazy(r"[.!?](?=\s)|[\n。！？]|\Z")


class Decision(NamedTuple):
    """A line of the agent's own, from the handoff at `at`. Nothing verifies it."""

    at: Place
    text: str


class CheckedStanding(NamedTuple):
    """`unmatched` are the quotations that are given as the person's, and that none of their messages holds."""

    rules: tuple[Rule, ...] = ()
    decisions: tuple[Decision, ...] = ()
    unmatched: tuple[str, ...] = ()


def check_standing(summary: Summarized, messages: Callable[[], Sequence[UserMessage]], whole: Whole) -> CheckedStanding:
    """`whole` reads a clipped message from the file. The newest message that holds a quotation is its source."""
    if STANDING not in summary.text.lower():  # Most summaries need not be split.
        return CheckedStanding()
    standing = read_standing(body_of(split_sections(summary.text), STANDING))
    newest_first = reversed(messages()) if standing.rules else ()
    sources = [(message, essence(message.text)) for message in map(whole, newest_first)]
    rules: list[Rule] = []
    unmatched = []
    for quoted in standing.rules:
        found = next(filter(None, (_sources_of(reading, sources) for reading in quoted.readings)), [])
        rules += [rule for reading, message in found if (rule := _typed_in(message, reading))][:1]
        if not found and not quoted.credited and len(words_of(quoted.first)) > 1:
            unmatched.append(quoted.first)
    decisions = (Decision(summary.at, text) for text in standing.decisions)
    return CheckedStanding(tuple(rules), tuple(decisions), tuple(unmatched))


def _sources_of(quotation: str, sources: Sequence[tuple[UserMessage, str]]) -> list[tuple[str, UserMessage]]:
    """The messages that hold it, typed or pasted. One word stands in too many."""
    pieces = pieces_of(quotation) if len(words_of(quotation)) > 1 else ()
    return [(quotation, message) for message, bare in sources if pieces and all(piece in bare for piece in pieces)]


def _typed_in(message: UserMessage, quotation: str) -> Rule | None:
    """The whole sentence in the person's spelling, since a quotation may leave off its "not" or its condition."""
    text = "\n".join(own_lines(message))
    for start, end in spans_of(quotation, text):
        floor = max(0, start - _REACH)
        earlier = [mark.end() for mark in _SENTENCE_END.finditer(text, floor, start) if mark[0]]
        closing = _SENTENCE_END.search(text, end, end + _REACH)
        sentence = text[earlier[-1] if earlier else floor : closing.end() if closing else end]
        return Rule(sentence.strip(), message.at, clear=False, verified=True)
    return None
