"""Whole messages of the person's and the agent's that have some words, and which handoffs kept them."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from passdown.catalog.discovery import discover
from passdown.catalog.model import Catalog, SessionEntry
from passdown.catalog.scanner import Scanner
from passdown.errors import Cancelled, PassdownError
from passdown.handoff.model import Handoff
from passdown.host.paths import tilde
from passdown.services.library import Library
from passdown.services.search import has_term, terms
from passdown.text.times import seconds
from passdown.text.words import fold
from passdown.transcript.context import summary_event
from passdown.transcript.events import Place, Withdrawn
from passdown.transcript.finding import Message, Speaker, find_messages
from passdown.transcript.needles import Needles
from passdown.transcript.reader import is_subagent
from passdown.transcript.records import open_transcript

if TYPE_CHECKING:
    from passdown.audit.summary import Summary

# By this many seconds a record's time may be later than its file's.
_CLOCK_SKEW = 60
# More than the limit are held while a file is read, since queued messages can still be withdrawn.
_SPARE = 64
_MOST_TERMS = 100


@dataclass(frozen=True, slots=True)
class Hit:
    """`about` is the question that it answers, or its slash command. Secrets are masked in that and in `text`.

    `handoffs` are its session's later ones, each with whether it kept the message.
    """

    session: SessionEntry
    at: Place
    speaker: Speaker
    text: str
    about: str
    handoffs: tuple[tuple[Handoff, bool], ...]


class _Found(NamedTuple):
    """They sort oldest first."""

    time: float
    offset: int
    path: str
    message: Message


def recall(
    library: Library,
    query: str,
    *,
    limit: int = 20,
    paths: Collection[str] | None = None,
    line: int | None = None,
    catalog: Catalog | None = None,
    cancelled: Callable[[], bool] = bool,
    warn: Callable[[str], object] = len,
) -> Iterator[Hit]:
    """The newest `limit` messages with every word and phrase, each as soon as no unread file can hold a newer one.

    It looks in the transcripts at `paths`, by default in all, and only on `line` if one is given. A `catalog` saves
    reading the sessions of the hits. Any thread may ask: `cancelled` is polled four times a megabyte.
    """
    wanted = terms(fold(query))
    if not 0 < len(wanted) <= _MOST_TERMS:
        raise PassdownError(f"Give from 1 to {_MOST_TERMS} words to look for")

    def matches(message: Message) -> bool:
        folded = fold(message.text) if line in (None, message.at.line) else ""
        return all(has_term(folded, term) for term in wanted)

    files = discover(library.roots if paths is None else paths)
    # What a subagent is told and answers is between agents.
    written = {path: max(f.modified, f.changed) / 1e9 for path, f in files.items() if not is_subagent(path)}
    unread = sorted(written, key=lambda path: (written[path], files[path].modified))
    needles, describe = Needles(wanted), _Describer(library, catalog, paths or (), cancelled)
    waiting: list[list[_Found]] = []
    given: set[str] = set()
    while unread and limit > 0:
        path = unread.pop()
        try:
            if found := _newest_in(path, written[path], limit, needles, matches, cancelled):
                waiting = _grouped([*found, *(one for copies in waiting for one in copies)])[-limit - _SPARE :]
        except OSError as error:
            if not isinstance(error, FileNotFoundError):
                warn(f"Skipped {tilde(path)} ({error.strerror})")
        newer_than, now = written[unread[-1]] + _CLOCK_SKEW if unread else 0, time.time()
        while waiting and limit > 0 and (not unread or newer_than < waiting[-1][0].time < now):
            copies = waiting.pop()
            # The last record that an SDK fork copies has the fork's time, so it is not grouped with its source.
            if copies[0].message.at.record not in given and (hit := describe(copies)):
                given.update(one.message.source for one in copies if one.message.source not in ("", hit.at.record))
                limit -= 1
                yield hit


def _newest_in(
    path: str,
    written: float,
    limit: int,
    needles: Needles,
    matches: Callable[[Message], bool],
    cancelled: Callable[[], bool],
) -> list[_Found]:
    found: dict[tuple[str, str, str], _Found] = {}
    with open_transcript(path, skipping=True) as file:
        for event in find_messages(file, needles, matches, cancelled):
            if isinstance(event, Withdrawn):
                found = {key: one for key, one in found.items() if one.message.at.line != event.line}
                continue
            # A replay repeats a record, and the first stands.
            key = (event.at.record or event.at.timestamp or str(event.at.offset), event.about, event.text)
            found.setdefault(key, _Found(seconds(event.at.timestamp) or written, event.at.offset, path, event))
            if len(found) > 2 * (limit + _SPARE):
                found = dict(sorted(found.items(), key=lambda pair: pair[1])[-limit - _SPARE :])
    return list(found.values())


def _grouped(found: Sequence[_Found]) -> list[list[_Found]]:
    """Each message with its copies in other files, oldest first. A copy has its uuid, or is marked as a fork's."""
    alike: dict[tuple[str, str, str], dict[str, list[_Found]]] = {}
    for one in sorted(found, key=lambda one: bool(one.message.source)):
        message = one.message
        groups = alike.setdefault((message.at.timestamp, message.about, message.text), {})
        identity = message.source or message.at.record
        if message.source and identity not in groups:
            identity = next(iter(groups), identity)
        groups.setdefault(identity, []).append(one)
    return sorted(copies for groups in alike.values() for copies in groups.values())


class _Describer:
    """Makes hits. Without a catalog that has them, it scans only the transcripts that hits are in."""

    def __init__(
        self, library: Library, catalog: Catalog | None, paths: Collection[str], cancelled: Callable[[], bool]
    ) -> None:
        self._catalog, self._cancelled = catalog if catalog and not catalog.unread else Catalog(), cancelled
        self._scanner = Scanner([*library.roots, *paths], library.index, library.database, archiving=False)
        self._summary = lru_cache(maxsize=16)(_summary)

    def __call__(self, copies: Sequence[_Found]) -> Hit | None:
        """From the transcript where it was said. None if that has just gone."""
        from passdown.text.secrets import masked

        held = [(entry, one) for entry, one in zip(self._entries(copies), copies, strict=True) if entry]
        if not held:
            return None
        entry, found = min(held, key=lambda pair: _copied(*pair))
        message, aliases = found.message, self._catalog.aliases
        later = sorted(
            (h for h in (*entry.handoffs, *entry.copies) if h.offset > found.offset and not (h.subagent or h.archived)),
            key=lambda handoff: handoff.offset,
        )
        handoffs = tuple((h._replace(id=aliases.get(h.id, h.id)), self._keeps(h, message)) for h in later)
        return Hit(entry, message.at, message.speaker, masked(message.text), masked(message.about), handoffs)

    def _entries(self, copies: Sequence[_Found]) -> list[SessionEntry | None]:
        paths = [one.path for one in copies]
        if not all((entry := self._catalog.sessions.get(path)) and not entry.archived for path in paths):
            self._scanner.look(paths)
            while self._scanner.busy:
                self._check()
                self._scanner.work(0)
            self._catalog = self._scanner.catalog()
        return [self._catalog.sessions.get(path) for path in paths]

    def _keeps(self, handoff: Handoff, message: Message) -> bool:
        from passdown.audit.losses import keeps

        self._check()
        summary, preserved = self._summary(handoff.path, handoff.offset)
        return message.at.record in preserved or keeps(summary, message.text, "message")

    def _check(self) -> None:
        if self._cancelled():
            raise Cancelled


def _copied(entry: SessionEntry, found: _Found) -> tuple[float, ...]:
    """Least for the transcript that the others copied the message from."""
    before = max((h for h in (*entry.handoffs, *entry.copies) if h.offset < found.offset), key=_offset, default=None)
    return bool(found.message.source), before in entry.copies, entry.background, entry.updated


def _offset(handoff: Handoff) -> int:
    return handoff.offset


def _summary(path: str, offset: int) -> tuple["Summary", frozenset[str]]:
    """With the records that it kept word for word."""
    from passdown.audit.summary import Summary

    with suppress(OSError), open_transcript(path, skipping=True) as file:
        if event := summary_event(file, offset):
            return Summary(event.text), frozenset(filter(None, event.preserved))
    return Summary(""), frozenset()
