"""A summary's text, made ready for the question: does it say this?"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from passdown.handoff.sections import split_sections
from passdown.text.fences import lines_and_fences
from passdown.text.words import fold, terms, words_of

LONGEST_LINE = 2000
_OTHER_SCRIPT = re.compile(r"[^\W\d\x00-\u024f]")
# Common words of the other languages in Latin script, and their accents.
_NOT_ENGLISH = re.compile(
    r"\b(?:de[lrns]?|les?|las?|los|el|une?|una|uma|que|qui|pour|avec|dans|est|et|pas|para|por|con|il|che|di|het|een"
    r"|und|das|die|ist|nicht|mit|ein|eine|zu|bitte|och|att|nie|yang|dan|bir|ve)\b(?![-./])|[\u00df-\u00f6\u00f8-\u024f]"
)


def language_of(text: str) -> str:
    """Only as finely as it takes to tell that one text may be a translation of another."""
    sample = text[:20_000]
    words = len(words_of(sample))
    if len(_OTHER_SCRIPT.findall(sample)) * 3 > words:
        return "another script"
    return "another language" if len(_NOT_ENGLISH.findall(fold(sample))) * 12 > words else "English"


class Summary:
    def __init__(self, text: str) -> None:
        self.text = text
        self.sections = split_sections(self.text)

    @cached_property
    def language(self) -> str:
        return language_of("\n".join(line for key, line in self.prose() if key not in ("messages", "files")))

    def prose(self) -> Iterator[tuple[str, str]]:
        """Each line outside code blocks, with its section's key."""
        for section in self.sections:
            for line in lines_and_fences(section.body):
                if isinstance(line, str) and line.strip():
                    yield section.key, line[:LONGEST_LINE]

    def repeats(self, text: str) -> bool:
        """Whether it has the text's first words, in order."""
        opening = words_of(text[:400])[:8]
        return bool(opening) and f" {' '.join(opening)} " in self._words

    def share(self, wanted: frozenset[str]) -> float:
        """How many of these terms it has anywhere."""
        return len(wanted & self._terms) / len(wanted) if wanted else 0.0

    def share_together(self, wanted: frozenset[str]) -> float:
        """How many of these terms it has within two lines."""
        most = max((len(wanted & passage) for passage in self._passages), default=0)
        return most / len(wanted) if wanted else 0.0

    def share_in_a_line(self, wanted: frozenset[str], cue: re.Pattern[str]) -> float:
        """How many of these terms it has in one line that also has the cue."""
        most = max(
            (len(wanted & found) for line, found in self._lines if wanted & found and cue.search(line)), default=0
        )
        return most / len(wanted) if wanted else 0.0

    @cached_property
    def _words(self) -> str:
        return f" {' '.join(words_of(self.text))} "

    @cached_property
    def _lines(self) -> list[tuple[str, frozenset[str]]]:
        # The client's own lead-in and closing words carry nothing over.
        text = self.text[self._start : self.sections[-1].end] if self.sections else ""
        return [(line, found) for line in text.split("\n") if (found := terms(line[: LONGEST_LINE * 4]))]

    @cached_property
    def _passages(self) -> list[frozenset[str]]:
        return [one | other for (_, one), (_, other) in pairwise([*self._lines, ("", frozenset[str]())])]

    @cached_property
    def _terms(self) -> frozenset[str]:
        return frozenset().union(*self._passages)

    @property
    def _start(self) -> int:
        """An analysis that comes before the sections reaches the agent too."""
        analysis = self.text.find("nalysis", 0, self.sections[0].start)
        return self.sections[0].start if analysis < 0 else analysis
