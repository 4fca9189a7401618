"""A message that recall found, with its session and what the later handoffs did with it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from passdown.catalog.model import Catalog, SessionEntry
from passdown.catalog.scanner import Scanner
from passdown.errors import Cancelled
from passdown.handoff.model import Handoff
from passdown.services.library import Library
from passdown.transcript.decode.context import summary_event
from passdown.transcript.events import Place
from passdown.transcript.jsonl.records import open_transcript
from passdown.transcript.search.messages import Message, Speaker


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


class Found(NamedTuple):
    """They sort oldest first."""

    time: float
    offset: int
    path: str
    message: Message


class Describer:
    """Makes hits. Without a catalog that has them, it scans only the transcripts that hits are in."""

    def __init__(
        self, library: Library, catalog: Catalog | None, paths: Collection[str], cancelled: Callable[[], bool]
    ) -> None:
        self._catalog, self._cancelled = catalog if catalog and not catalog.unread else Catalog(), cancelled
        self._scanner = Scanner([*library.roots, *paths], library.index, library.database, archiving=False)

    def __call__(self, messages: Sequence[Sequence[Found]]) -> Iterator[Hit]:
        """Each is given with its copies. Its hit is in the transcript where it was said, unless that has just gone."""
        from passdown.text.secrets.masking import masked

        self._scan({copy.path for copies in messages for copy in copies})
        sessions = self._catalog.sessions
        held = ([copy for copy in copies if copy.path in sessions] for copies in messages)
        chosen = [min(copies, key=lambda copy: _copied(sessions[copy.path], copy)) for copies in held if copies]
        fates: dict[Found, list[tuple[Handoff, bool]]] = {}
        for found in chosen:
            entry, message = sessions[found.path], found.message
            if found not in fates:
                fates |= self._fates(entry, [other for other in chosen if other.path == found.path])
            yield Hit(entry, message.at, message.speaker, masked(message.text), masked(message.about), (*fates[found],))

    def _scan(self, paths: set[str]) -> None:
        if not all((entry := self._catalog.sessions.get(path)) and not entry.archived for path in paths):
            self._scanner.look(paths)
            while self._scanner.busy:
                self._check()
                self._scanner.work(0)
            self._catalog = self._scanner.catalog()

    def _fates(self, entry: SessionEntry, messages: Sequence[Found]) -> dict[Found, list[tuple[Handoff, bool]]]:
        """For all of a session's messages at once, so that each summary is read once and only one is held."""
        fates: dict[Found, list[tuple[Handoff, bool]]] = {found: [] for found in messages}
        for handoff in _in_file(entry):
            if earlier := [found for found in messages if found.offset < handoff.offset]:
                listed = handoff._replace(id=self._catalog.aliases.get(handoff.id, handoff.id))
                keeps = _keeper(handoff)
                for found in earlier:
                    self._check()
                    fates[found].append((listed, keeps(found.message)))
        return fates

    def _check(self) -> None:
        if self._cancelled():
            raise Cancelled


def _in_file(entry: SessionEntry) -> list[Handoff]:
    held = (handoff for handoff in (*entry.handoffs, *entry.copies) if not (handoff.subagent or handoff.archived))
    return sorted(held, key=attrgetter("offset"))


def _copied(entry: SessionEntry, found: Found) -> tuple[float, ...]:
    """Least for the transcript that the others copied the message from."""
    before = [handoff for handoff in _in_file(entry) if handoff.offset < found.offset]
    return bool(found.message.source), bool(before) and before[-1] in entry.copies, entry.background, entry.updated


def _keeper(handoff: Handoff) -> Callable[[Message], bool]:
    """Whether the compaction left a message in the context, or its summary keeps it as the audit judges that."""
    from passdown.audit.losses import keeps
    from passdown.audit.summary import Summary

    event = None
    with suppress(OSError), open_transcript(handoff.path, skipping=True) as file:
        event = summary_event(file, handoff.offset)
    summary, preserved = Summary(event.text if event else ""), set(filter(None, event.preserved if event else ()))
    return lambda message: message.at.record in preserved or keeps(summary, message.text, "message")
