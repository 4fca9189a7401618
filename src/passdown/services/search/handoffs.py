"""Searching the handoffs. Their text is a few megabytes a gigabyte of transcripts, so a scan beats an index."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress

from passdown.catalog.model import Catalog, SessionEntry
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.handoff.sections import split_sections
from passdown.host.children import shared_map
from passdown.services.search.query import has_term, highlighter, terms
from passdown.text.display import one_line
from passdown.text.words import fold, fold_to_bytes

# A snippet has this many characters before its first match, and this many after.
_BEFORE = 24
_AFTER = 120
# From this many handoffs on, a second process searches half of them.
_WORTH_A_CHILD = 400
_KEPT_BYTES = 4 << 20


@dataclass(frozen=True, slots=True)
class Match:
    """A handoff that matches, or a session without one that matches by its title and project."""

    session: SessionEntry
    handoff: Handoff | None


@dataclass(frozen=True, slots=True)
class Excerpt:
    """`section` is the position of the section that holds it, and None when it lies elsewhere."""

    snippet: str
    section: int | None = None


class Search:
    """Searches again at each key that is typed, so it keeps the first few megabytes that it reads.

    It also remembers a term that each text lacks, since the text then lacks every longer term that holds that one.
    """

    def __init__(self, read: Callable[[Handoff], str]) -> None:
        self._read = read
        self._folded: dict[str, bytes] = {}
        self._lacked: dict[str, bytes] = {}
        self._room = _KEPT_BYTES

    def matches(self, catalog: Catalog, query: str) -> Iterator[Match]:
        """Where every word and phrase occurs, in any case: handoffs newest first, then sessions that have none."""
        words = [fold_to_bytes(term) for term in terms(query)]

        def has_all(handoff: Handoff) -> bool:
            session = catalog.sessions[handoff.path]
            facts = _lines(session.title, session.project, handoff.focus, handoff.hook_focus)
            return self._text_has(handoff, [word for word in words if not has_term(facts, word)])

        for handoff in compress(catalog.handoffs, shared_map(has_all, catalog.handoffs, _WORTH_A_CHILD)):
            yield Match(catalog.sessions[handoff.path], handoff)
        for session in catalog.sessions.values():
            if not session.handoffs and all(has_term(_lines(session.title, session.project), w) for w in words):
                yield Match(session, None)

    def excerpt(self, match: Match, query: str) -> Excerpt:
        """The text around a match, from the section that has the most of the words."""
        pattern, handoff = highlighter(query), match.handoff
        if pattern is None or handoff is None:
            return Excerpt(match.session.title)
        text, words = self._text(handoff), terms(fold(query))
        places: list[tuple[str, int | None]] = [(s.body, n) for n, s in enumerate(split_sections(text))]
        places += [(other or "", None) for other in (handoff.focus, handoff.hook_focus, match.session.title)]
        body, section = max(places, key=lambda place: sum(has_term(fold(place[0]), word) for word in words))
        if not (found := pattern.search(body)):
            body, section = text, None
            if not (found := pattern.search(text)):
                return Excerpt(match.session.title)
        start, end = max(0, found.start() - _BEFORE), found.end() + _AFTER
        snippet = one_line(body[start:end].replace("**", ""))
        return Excerpt(f"{'…' if start else ''}{snippet}{'…' if body[end:].strip() else ''}", section)

    def _text(self, handoff: Handoff) -> str:
        try:
            return self._read(handoff)
        except PassdownError:
            return ""

    def _text_has(self, handoff: Handoff, words: list[bytes]) -> bool:
        lacked = self._lacked.get(handoff.id)
        if not words or (lacked and any(lacked in word for word in words)):
            return not words
        if (folded := self._folded.get(handoff.id)) is None:
            folded = fold_to_bytes(self._text(handoff))
            if len(folded) <= self._room:
                self._folded[handoff.id], self._room = folded, self._room - len(folded)
        if lacked := next((word for word in words if not has_term(folded, word)), None):
            self._lacked[handoff.id] = lacked
        return not lacked


def _lines(*texts: str | None) -> bytes:
    return fold_to_bytes("\n".join(text or "" for text in texts))
