"""A summary's text, made ready for the question: does it say this?"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from passdown.audit.language import language_of
from passdown.handoff.sections import split_sections
from passdown.text.fences import lines_and_fences
from passdown.text.patterns import lazy
from passdown.text.quotations import essence
from passdown.text.sentences import unbulleted
from passdown.text.words import terms, words_of

# The sections that say how things stand now. The others tell what happened.
AHEAD = ("pending", "current", "next")

# This many words in a row are taken to be a quotation.
RUN = 5
# "go on", “go on” or 「続けて」
QUOTATION = lazy(r'["“「]([^"“”「」\n]+)["”」]')

_LONGEST_LINE = 2000
# A longer line is read in parts, each ending at a sentence or a word if it can.
_PART = re.compile(rf".{{1,{_LONGEST_LINE}}}(?:\Z|(?<=[.。] )|(?<=。))|.{{1,{_LONGEST_LINE}}} |.{{1,{_LONGEST_LINE}}}")


class Passages:
    """Sets of terms, indexed so that finding the one most like a text does not take a look at each."""

    def __init__(self, passages: Iterable[frozenset[str]]) -> None:
        self._places: dict[str, list[int]] = {}
        self._bits: dict[str, int] = {}
        for place, passage in enumerate(dict.fromkeys(passages)):
            for term in passage:
                self._places.setdefault(term, []).append(place)

    def share(self, wanted: frozenset[str]) -> float:
        """The largest share of these terms that one passage has."""
        digits: list[int] = []  # Each passage's count in binary: its bit in `digits[n]` is worth 2 ** n.
        for term in wanted & self._places.keys():
            carry = self._having(term)
            for place, digit in enumerate(digits):
                digits[place], carry = digit ^ carry, digit & carry
            digits += [carry] * bool(carry)
        most, leaders = 0, -1
        for digit in reversed(digits):
            most, leaders = most * 2 + bool(leaders & digit), leaders & digit or leaders
        return most / len(wanted) if wanted else 0.0

    def _having(self, term: str) -> int:
        if term not in self._bits:
            bits = bytearray(self._places[term][-1] // 8 + 1)
            for place in self._places[term]:
                bits[place // 8] |= 1 << place % 8
            self._bits[term] = int.from_bytes(bits, "little")
        return self._bits[term]


class Summary:
    def __init__(self, text: str) -> None:
        self.text = text
        self.sections = split_sections(self.text)
        self._with_cue: dict[re.Pattern[str], Passages] = {}
        self._runs: dict[int, set[tuple[str, ...]]] = {}

    @cached_property
    def language(self) -> str:
        return language_of("\n".join(line for key, line in self.prose if key not in ("messages", "files", "standing")))

    @cached_property
    def prose(self) -> list[tuple[str, str]]:
        """Each line outside code blocks, with its section's key."""
        return [
            (section.key, part)
            for section in self.sections
            for line in lines_and_fences(section.body)
            if isinstance(line, str)
            for part in _parts(line)
        ]

    def lines_of(self, *keys: str) -> list[str]:
        return [line for key, line in self.prose if key in keys]

    @cached_property
    def ahead(self) -> Passages:
        """The lines that say what is open."""
        return Passages(map(terms, self.lines_of(*AHEAD, "other")))

    @cached_property
    def essence(self) -> str:
        """Its text without case, white space or quotation marks."""
        return essence(self.text)

    @cached_property
    def runs(self) -> set[tuple[str, ...]]:
        return set(runs_of(self._words))

    @cached_property
    def quoted(self) -> set[tuple[str, ...]]:
        """The words of each quotation, and of each line in its list of the person's messages."""
        texts = [*QUOTATION.findall(self.text), *map(unbulleted, self.lines_of("messages"))]
        return {tuple(words) for words in map(words_of, texts) if words}

    def repeats(self, text: str) -> bool:
        """Whether it has the text's first words, in order."""
        opening = words_of(text[:400])[:8]
        if (length := len(opening)) not in self._runs:
            self._runs[length] = set(zip(*(self._words[start:] for start in range(length)), strict=False))
        return tuple(opening) in self._runs[length]

    def share(self, wanted: frozenset[str]) -> float:
        """How many of these terms it has anywhere."""
        return len(wanted & self._terms) / len(wanted) if wanted else 0.0

    def share_together(self, wanted: frozenset[str]) -> float:
        """How many of these terms it has within two lines."""
        return self._two_lines.share(wanted)

    def share_in_a_line(self, wanted: frozenset[str], cue: re.Pattern[str]) -> float:
        """How many of these terms it has in one line that also has the cue."""
        if cue not in self._with_cue:
            self._with_cue[cue] = Passages(found for line, found in self._lines if cue.search(line))
        return self._with_cue[cue].share(wanted)

    @cached_property
    def _words(self) -> list[str]:
        return words_of(self.text)

    @cached_property
    def _lines(self) -> list[tuple[str, frozenset[str]]]:
        # The client's own lead-in and closing words carry nothing over.
        text = self.text[self._start : self.sections[-1].end] if self.sections else ""
        return [(part, found) for line in text.split("\n") for part in _parts(line) if (found := terms(part))]

    @cached_property
    def _two_lines(self) -> Passages:
        return Passages(one | other for (_, one), (_, other) in pairwise([*self._lines, ("", frozenset[str]())]))

    @cached_property
    def _terms(self) -> frozenset[str]:
        return frozenset().union(*(found for _, found in self._lines))

    @property
    def _start(self) -> int:
        """An analysis that comes before the sections reaches the agent too."""
        analysis = self.text.find("nalysis", 0, self.sections[0].start)
        return self.sections[0].start if analysis < 0 else analysis


def runs_of(words: list[str]) -> Iterator[tuple[str, ...]]:
    """Every `RUN` words in a row."""
    return zip(*(words[start:] for start in range(RUN)), strict=False)


def _parts(line: str) -> Iterator[str]:
    if len(line) <= _LONGEST_LINE:
        return iter([line] if line.strip() else [])
    return filter(str.strip, _PART.findall(line))
