"""Searching the handoffs. Their text is a few megabytes a gigabyte of transcripts, so a scan beats an index."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

from passdown.catalog.model import Catalog, SessionEntry
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.handoff.sections import split_sections
from passdown.host.children import shared_map
from passdown.services.library import Library
from passdown.services.search.query import has_term, highlighter, terms
from passdown.text.display import one_line
from passdown.text.words import fold, fold_to_bytes

# A snippet has this many characters before its first match, and this many after.
_BEFORE = 24
_AFTER = 120
# From this many handoffs on, a second process searches half of them.
_WORTH_A_CHILD = 400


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


def search_handoffs(library: Library, catalog: Catalog, query: str) -> Iterator[Match]:
    """Where every word and phrase occurs, in any case: handoffs newest first, then sessions that have none."""
    words = [fold_to_bytes(term) for term in terms(query)]

    def lacking(wanted: list[bytes], *texts: str | None) -> list[bytes]:
        folded = fold_to_bytes("\n".join(text or "" for text in texts))
        return [word for word in wanted if not has_term(folded, word)]

    def has_all(handoff: Handoff) -> bool:
        session = catalog.sessions[handoff.path]
        rest = lacking(words, session.title, session.project, handoff.focus, handoff.hook_focus)
        return not rest or not lacking(rest, _text(library, handoff))

    for handoff in compress(catalog.handoffs, shared_map(has_all, catalog.handoffs, _WORTH_A_CHILD)):
        yield Match(catalog.sessions[handoff.path], handoff)
    for session in catalog.sessions.values():
        if not session.handoffs and not lacking(words, session.title, session.project):
            yield Match(session, None)


def excerpt_of(library: Library, match: Match, query: str) -> Excerpt:
    """The text around a match, from the section that has the most of the words."""
    pattern, handoff = highlighter(query), match.handoff
    if pattern is None or handoff is None:
        return Excerpt(match.session.title)
    text, words = _text(library, handoff), terms(fold(query))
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


def _text(library: Library, handoff: Handoff) -> str:
    try:
        return library.text(handoff)
    except PassdownError:
        return ""
