"""A set of patterns, each tried only on a sentence that has one of its words."""

import re
import string
from functools import lru_cache
from typing import NamedTuple

# Stands among a sentence's words when it is not ASCII.
FOREIGN = "*"

# Splitting translated bytes is several times as fast as a pattern.
_LETTERS = bytes(byte if chr(byte) in string.ascii_lowercase else 32 for byte in range(256))


class Cue(NamedTuple):
    """Whatever `pattern` matches holds one of `words`. Most patterns are never needed, so none is compiled early."""

    words: str
    pattern: str
    weight: float = 1


class Sentence(NamedTuple):
    """`text` is folded."""

    text: str
    words: frozenset[str]

    @classmethod
    def of(cls, folded: str) -> "Sentence":
        return cls(folded, frozenset(_words_in(folded)))


class Cues:
    def __init__(self, *cues: Cue) -> None:
        self.all = cues
        self._by_word: dict[str, list[Cue]] = {}
        for cue in cues:
            for word in cue.words.split():
                self._by_word.setdefault(word, []).append(cue)
        self._words = frozenset(self._by_word)

    def weigh(self, sentence: Sentence) -> float:
        """The sum of the weights of those that match, which is 0 if none does."""
        if not (words := self._words & sentence.words):
            return 0
        tried = {cue for word in words for cue in self._by_word[word]}
        return sum(cue.weight for cue in tried if re.search(cue.pattern, sentence.text))

    def by_line(self, folded: str) -> set[re.Pattern[str]]:
        """The patterns that its words call for, to search many sentences at once, one a line."""
        return _by_line(self, self._words.intersection(_words_in(folded)))


def _words_in(folded: str) -> list[str]:
    words = folded.encode(errors="replace").translate(_LETTERS).decode().split()
    return words if folded.isascii() else [*words, FOREIGN]


@lru_cache(maxsize=256)
def _by_line(cues: Cues, words: frozenset[str]) -> set[re.Pattern[str]]:
    return {re.compile(cue.pattern, re.MULTILINE) for cue in cues.all if not words.isdisjoint(cue.words.split())}
