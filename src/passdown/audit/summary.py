"""A summary's text, indexed for the question: does it say this?"""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, pairwise

from passdown.audit.language import ENGLISH, language_of
from passdown.handoff.sections import split_sections
from passdown.handoff.standing import QUOTATION
from passdown.text.fences import lines_and_fences
from passdown.text.patterns import lazy
from passdown.text.quotations import essence
from passdown.text.sentences import unbulleted
from passdown.text.words import fold, terms, words_of

# The sections that say how things stand now. The others tell what happened.
CLOSING = ("pending", "current", "next", "other")
# This many words in a row are taken to be a quotation.
RUN = 5
# `export.py` and `tax_rates` in "src/export.py, {tax_rates,fees}.py."
_NAME = lazy(r"(?a)[\w.-]+")

_LONGEST_LINE = 2000


class Passages:
    """Sets of terms, indexed by term so that the one most like a text is quick to find."""

    def __init__(self, passages: Iterable[frozenset[str]]) -> None:
        self._numbers: dict[str, list[int]] = defaultdict(list)
        for number, passage in enumerate(set(passages)):
            for term in passage:
                self._numbers[term].append(number)

    def share(self, wanted: frozenset[str]) -> float:
        """The largest share of these terms that one passage has."""
        counts = Counter(chain.from_iterable(self._numbers.get(term, ()) for term in wanted))
        return max(counts.values()) / len(wanted) if counts else 0.0


class Summary:
    """Each index is built when it is first used, so one Summary should serve all questions about a handoff."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.sections = split_sections(text)

    @cached_property
    def lines(self) -> list[str]:
        """Every line, code included, less the client's lead-in and closing words."""
        if not self.sections:
            return []
        # An analysis that older clients put before the sections reaches the agent too.
        analysis = self.text[: self.sections[0].start].lower().find("analysis")
        own = self.text[self.sections[0].start if analysis < 0 else analysis : self.sections[-1].end]
        return [part for line in own.split("\n") for part in _parts(line)]

    @cached_property
    def prose(self) -> list[tuple[str, str]]:
        """Each line outside code blocks, after its section's key."""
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
    def language(self) -> str:
        own_words = (line for key, line in self.prose if key not in ("messages", "files", "standing"))
        return language_of("\n".join(own_words)) or ENGLISH

    @cached_property
    def essence(self) -> str:
        """Its text without case, white space or quotation marks."""
        return essence(self.text)

    @cached_property
    def runs(self) -> set[tuple[str, ...]]:
        return set(runs_of(self._words.split()))

    @cached_property
    def quoted(self) -> set[tuple[str, ...]]:
        """The words of each quotation, and of each line in its list of the person's messages."""
        texts = [*chain.from_iterable(map(quotations_in, self.lines)), *map(unbulleted, self.lines_of("messages"))]
        return {tuple(words) for words in map(words_of, texts) if words}

    @cached_property
    def work(self) -> Passages:
        """The lines that tell of work done. The others say what was asked for."""
        return Passages(map(terms, self.lines_of("files", "errors", "solving", "current", "other")))

    @cached_property
    def names(self) -> set[str]:
        """All in it that may be a file's name or stem, in lower case."""
        return {name.rstrip(".") for name in _NAME.findall(fold(self.text))}

    def repeats(self, text: str) -> bool:
        """Whether it has the text's first eight words in a row."""
        return f" {' '.join(words_of(text[:400])[:8])} " in self._words

    def share(self, wanted: frozenset[str]) -> float:
        """The share of these terms that it has anywhere."""
        return len(wanted & self._terms) / len(wanted) if wanted else 0.0

    def share_together(self, wanted: frozenset[str]) -> float:
        """The largest share of these terms that two neighbouring lines have."""
        return self._two_lines.share(wanted)

    @cached_property
    def _words(self) -> str:
        return f" {' '.join(words_of(self.text))} "

    @cached_property
    def _line_terms(self) -> list[frozenset[str]]:
        return list(filter(None, map(terms, self.lines)))

    @cached_property
    def _two_lines(self) -> Passages:
        return Passages(one | other for one, other in pairwise([*self._line_terms, frozenset[str]()]))

    @cached_property
    def _terms(self) -> frozenset[str]:
        return frozenset().union(*self._line_terms)


def quotations_in(line: str) -> list[str]:
    return [found[0][1:-1] for found in QUOTATION.finditer(line)]


def runs_of(words: list[str]) -> Iterator[tuple[str, ...]]:
    """Every `RUN` words in a row."""
    return zip(*(words[start:] for start in range(RUN)), strict=False)


def _parts(line: str) -> list[str]:
    """A very long line is read in parts, so that its words do not all count as standing together."""
    if len(line) > _LONGEST_LINE:
        return textwrap.wrap(line, _LONGEST_LINE, break_on_hyphens=False)
    return [line] if line.strip() else []
