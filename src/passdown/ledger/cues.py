"""A set of patterns, each tried only on a sentence that has one of its words."""

import re
from typing import NamedTuple

# Stands among a sentence's words when it is not ASCII.
FOREIGN = "*"

_WORD = re.compile(r"[a-z]+")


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
        return cls(folded, frozenset(_WORD.findall(folded) + [FOREIGN] * (not folded.isascii())))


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
