"""What the person chose to keep from the agent: messages, decisions and single sentences, each stored as a hash."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from passdown.ledger.exchanges import Whole, message_key
from passdown.ledger.rules import LONGEST_RULE, is_sentence_key, sentence_key
from passdown.ledger.session import Session
from passdown.text.patterns import lazy
from passdown.text.quotations import spans_of
from passdown.text.sentences import split_sentences, unbulleted
from passdown.text.words import CJK

MARK = "[left out by the user]"
# The release before joined a rule with the sentences on each side of it.
_MOST_SENTENCES = 3
# `cents`, or one character of Chinese.
_WORD = lazy(rf"[{CJK}]|[^\s{CJK}]+")


def less_left_out(session: Session, keys: Collection[str], whole: Whole) -> Session:
    """The session without them in its messages and rules. Its exchanges stay whole, for the screen to show."""
    if not keys:
        return session
    dropped = dict(session.dropped)
    if any(map(is_sentence_key, keys)):
        dropped |= {key: text for text in _droppable(session, whole) if (key := sentence_key(text)) in keys}
    gone = {exchange.at for exchange in session.exchanges if message_key(exchange.message) in keys}
    sentences = dropped.values()
    messages = (
        message._replace(text=blanked(message.text, sentences), beside=blanked(message.beside, sentences))
        for message in session.messages
        if message.at not in gone
    )
    rules = (rule for rule in session.rules if rule.at not in gone and blanked(rule.text, sentences) == rule.text)
    return replace(session, messages=tuple(messages), rules=tuple(rules), left_out=frozenset(keys), dropped=dropped)


def blanked(text: str, sentences: Collection[str]) -> str:
    """The text with a mark in the place of each of those sentences."""
    for sentence in sentences:
        for start, end in reversed(list(spans_of(sentence, text))):
            text = text[:start] + MARK + text[end:]
    return text


def _droppable(session: Session, whole: Whole) -> Iterator[str]:
    """Every text that a release may have offered as a rule. Only its hash is stored, so each is tried."""
    for exchange in session.exchanges:
        for line in whole(exchange.message).text.split("\n"):
            yield from _runs_of_sentences(unbulleted(line.strip()))
    for rule in session.rules:
        yield rule.text
        words = list(_WORD.finditer(rule.text[:LONGEST_RULE])) if rule.verified else []
        for place, first in enumerate(words):
            yield from (rule.text[first.start() : last.end()] for last in words[place + 1 :])


def _runs_of_sentences(line: str) -> Iterator[str]:
    sentences = split_sentences(line)
    for first in range(len(sentences)):
        for count in range(1, _MOST_SENTENCES + 1):
            yield " ".join(sentences[first : first + count])
