"""A message that recall found, with its session and how much of its wording the later handoffs hold."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, NamedTuple

from passdown.audit.losses import kept_of
from passdown.audit.summary import Summary
from passdown.catalog.model import Catalog, SessionEntry
from passdown.catalog.scanner import Scanner
from passdown.errors import Cancelled
from passdown.handoff.model import Handoff
from passdown.services.library import Library
from passdown.text.secrets.masking import masked, masked_answer
from passdown.transcript.decode.context import summary_event
from passdown.transcript.events import Place
from passdown.transcript.jsonl.records import open_transcript
from passdown.transcript.search.messages import RecalledMessage
from passdown.transcript.search.prefilter import Speaker

Wording = Literal["whole", "part", "none"]


@dataclass(frozen=True, slots=True)
class Hit:
    """`about` is the question that the message answers, or its slash command.

    `handoffs` are its session's later ones, each with how much of the wording it holds. A hit `from_history` is a
    prompt whose transcript is gone, and its place is in `history.jsonl`.
    """

    session: SessionEntry
    at: Place
    speaker: Speaker
    text: str
    about: str
    handoffs: tuple[tuple[Handoff, Wording], ...]
    from_history: bool


def make_hit(
    session: SessionEntry,
    message: RecalledMessage,
    handoffs: Iterable[tuple[Handoff, Wording]] = (),
    *,
    from_history: bool = False,
) -> Hit:
    """All text that recall gives out passes through here, whole, and this is where its secrets are masked."""
    session = session._replace(title=masked(session.title))
    text, about = masked_answer(message.about, message.text), masked(message.about)
    return Hit(session, message.at, message.speaker, text, about, tuple(handoffs), from_history)


class Found(NamedTuple):
    """A message in the transcript at `path`. These sort oldest first."""

    time: float
    offset: int
    path: str
    message: RecalledMessage


class HitMaker:
    """Looks up the sessions and handoffs of found messages. It scans only the transcripts that the catalog lacks."""

    def __init__(
        self, library: Library, catalog: Catalog | None, paths: Collection[str], cancelled: Callable[[], bool]
    ) -> None:
        self._catalog = catalog if catalog and not catalog.unread else Catalog()
        self._cancelled = cancelled
        self._scanner = Scanner([*library.roots, *paths], library.index, library.database, archiving=False)

    def hits(self, messages: Sequence[Sequence[Found]], named: str = "") -> Iterator[Hit]:
        """Each message is given as all its copies. Its hit is in the `named` transcript, else where it was said."""
        self._scan({copy.path for copies in messages for copy in copies})
        sessions = self._catalog.sessions
        # A transcript may have been deleted since it was searched.
        held = ([copy for copy in copies if copy.path in sessions] for copies in messages)
        held = ([copy for copy in copies if copy.path == named] or copies for copies in held)
        chosen = [min(copies, key=lambda copy: _signs_of_copy(sessions[copy.path], copy)) for copies in held if copies]
        wordings: dict[Found, list[tuple[Handoff, Wording]]] = {}
        for found in chosen:
            entry = sessions[found.path]
            if found not in wordings:
                wordings |= self._wordings(entry, [other for other in chosen if other.path == found.path])
            yield make_hit(entry, found.message, wordings[found])

    def _scan(self, paths: set[str]) -> None:
        if not all((entry := self._catalog.sessions.get(path)) and not entry.archived for path in paths):
            self._scanner.look(paths)
            while self._scanner.busy:
                self._stop_if_cancelled()
                self._scanner.work(0)
            self._catalog = self._scanner.catalog()

    def _wordings(self, entry: SessionEntry, messages: Sequence[Found]) -> dict[Found, list[tuple[Handoff, Wording]]]:
        """Judges all of a session's messages at once, so that each summary is read once and only one is held."""
        wordings: dict[Found, list[tuple[Handoff, Wording]]] = {found: [] for found in messages}
        for handoff in _handoffs_in_file(entry):
            if earlier := [found for found in messages if found.offset < handoff.offset]:
                listed = handoff._replace(id=self._catalog.aliases.get(handoff.id, handoff.id))
                summary, preserved = _read_compaction(handoff)
                for found in earlier:
                    self._stop_if_cancelled()
                    stayed = found.message.at.record in preserved
                    wordings[found].append((listed, "whole" if stayed else kept_of(summary, found.message.text)))
        return wordings

    def _stop_if_cancelled(self) -> None:
        if self._cancelled():
            raise Cancelled


def _handoffs_in_file(entry: SessionEntry) -> list[Handoff]:
    held = (handoff for handoff in (*entry.handoffs, *entry.copies) if not (handoff.subagent or handoff.archived))
    return sorted(held, key=attrgetter("offset"))


def _signs_of_copy(entry: SessionEntry, found: Found) -> tuple[float, ...]:
    """A sort key that is lowest for the transcript that the others copied the message from."""
    before = [handoff for handoff in _handoffs_in_file(entry) if handoff.offset < found.offset]
    return bool(found.message.source), bool(before) and before[-1] in entry.copies, entry.background, entry.updated


def _read_compaction(handoff: Handoff) -> tuple[Summary, set[str]]:
    """The summary, and the uuids of the records that the compaction left in the context as they were."""
    with suppress(OSError), open_transcript(handoff.path, skipping=True) as file:
        if event := summary_event(file, handoff.offset):
            return Summary(event.text), set(filter(None, event.preserved))
    return Summary(""), set()
