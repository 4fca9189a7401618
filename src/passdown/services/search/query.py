"""What a search asks for: words and phrases, and for messages also a speaker, a time and lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import AnyStr

from passdown.errors import PassdownError
from passdown.text.patterns import lazy
from passdown.text.times import seconds
from passdown.text.words import fold
from passdown.transcript.search.messages import RecalledMessage
from passdown.transcript.search.prefilter import Speaker

_MOST_TERMS = 100
# "half even", „half even“, "half ev (while it is being typed), or any one word
_TERM = lazy(r'["“„«]([^"“”«»]*+)(?:["“”»](?!\S)|$)|(\S+)')
# 212, or 1-212
_LINES = lazy(r"([0-9]{1,12})(?:-([0-9]{1,12}))?")


@dataclass(frozen=True)
class Query:
    """A message matches if it meets every part that is given. `since` is in seconds since the epoch."""

    words: str = ""
    speaker: Speaker | None = None
    since: float = 0
    lines: range | None = None

    def __post_init__(self) -> None:
        if len(self.terms) > _MOST_TERMS:
            raise PassdownError(f"Give from 1 to {_MOST_TERMS} words to look for")

    @cached_property
    def terms(self) -> Sequence[str]:
        return terms(fold(self.words))

    def matches(self, message: RecalledMessage) -> bool:
        if self.speaker not in (None, message.speaker) or (self.lines and message.at.line not in self.lines):
            return False
        if self.since and seconds(message.at.timestamp) < self.since:
            return False
        folded = fold(message.text) if self.terms else ""
        return all(has_term(folded, term) for term in self.terms)


def line_range(given: str) -> range:
    """The lines that `212` or `1-212` names."""
    found = _LINES.fullmatch(given.strip())
    first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 0 < first <= last:
        raise PassdownError("Give a line such as 212, or a range of lines such as 1-212")
    return range(first, last + 1)


def terms(words: str) -> list[str]:
    """The single words, and the quoted phrases with single spaces. A phrase may lack its closing quote."""
    found = [" ".join((phrase or word).split()) for phrase, word in _TERM.findall(words)]
    return [term for term in found if term] or words.split()


def has_term(folded: AnyStr, term: AnyStr) -> bool:
    """Whether the text holds the word or phrase. A phrase may go over the end of a line."""
    words = term.split()
    if len(words) < 2:
        return term in folded
    space = term[len(words[0]) :][:1]
    return all(word in folded for word in words) and term in space.join(folded.split())


def highlighter(words: str) -> re.Pattern[str] | None:
    """A pattern that finds any of the terms in a text as it was written, or None when there are no terms."""
    longest_first = sorted(terms(words), key=len, reverse=True)
    pattern = "|".join(r"\s+".join(map(re.escape, term.split())) for term in longest_first)
    return re.compile(pattern.replace("’", "'").replace("'", "['’]"), re.IGNORECASE) if pattern else None
