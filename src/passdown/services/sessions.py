"""Each transcript's ledger: read on demand, and after that only as far as the file has grown."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from passdown.catalog.discovery import session_id_of, signature
from passdown.errors import Cancelled, PassdownError
from passdown.handoff.model import Handoff
from passdown.host.paths import tilde
from passdown.ledger.history import Retention
from passdown.ledger.ledger import Ledger
from passdown.ledger.segment import Segment
from passdown.ledger.session import Session
from passdown.store.database import StoreError
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import END, Place, Summarized, UserMessage
from passdown.transcript.evidence import whole_message
from passdown.transcript.jsonl.reader import Reader
from passdown.transcript.jsonl.records import Cursor
from passdown.transcript.scan.outline import summary_id

if TYPE_CHECKING:
    from passdown.restore.inheritance import Inheritance
    from passdown.services.library import Library

# Reading less than this again is as quick as a checkpoint.
_WORTH_A_CHECKPOINT = 4 << 20
# Enough for every session that a person runs at once, and for those that they browse meanwhile.
_IN_MEMORY = 12
_STRIDE, _PATIENCE = 1 << 20, 0.02
_BROWSING = Retention(segments=12, margin=10_000)


class _Reading:
    """One transcript on its way into a ledger. This is what a checkpoint holds."""

    def __init__(self, path: str, keep: Retention) -> None:
        self.reader, self._keep = Reader(path), keep
        self._inheritance: Inheritance | None = None
        self._restart()
        # The session whose brief this one began with.
        self.origin = ""

    def _restart(self) -> None:
        self._decoder = Decoder(subagent=self.reader.subagent)
        self.ledger, self.saved_at = Ledger(session_id_of(self.reader.path), self._keep), 0
        if self._inheritance:
            self.ledger.inherit(*self._inheritance)

    def inherit(self, origin: str, inheritance: "Inheritance | None") -> None:
        """That comes before everything in the file, so reading starts over."""
        self.reader, self.origin, self._inheritance = Reader(self.reader.path), origin, inheritance

    def advance(self, until: int, cancelled: Callable[[], bool]) -> None:
        """Take in the lines that start before `until`. Raises OSError."""
        with self.reader.open() as (file, size):
            if self.reader.restarted:
                self._restart()
            end = min(until, size)
            done = self._take(file, end, cancelled)
            if done and not self.ledger.is_whole:
                self._restart()
                self.reader.cursor = Cursor()
                done = self._take(file, end, cancelled)
        if not done:
            raise Cancelled

    def _take(self, file: BinaryIO, end: int, cancelled: Callable[[], bool]) -> bool:
        """False if it was cancelled."""
        cursor, reached = self.reader.cursor, -1
        while reached < cursor.offset < end:
            if cancelled():
                return False
            reached = cursor.offset
            self.ledger.take(self._decoder.read(file, cursor, min(reached + _STRIDE, end)), self.whole)
        return True

    def whole(self, message: UserMessage) -> UserMessage:
        return whole_message(self.reader.path, message)

    def segment(self, handoff: Handoff, cancelled: Callable[[], bool]) -> Segment | None:
        self.advance(handoff.offset + 1, cancelled)
        found = self.ledger.segment(handoff.offset)
        return found if found and summary_id(found.summary) == handoff.id else None


class _Slot:
    """A reading, for one thread at a time."""

    def __init__(self) -> None:
        self.reading: _Reading | None = None
        self._lock = threading.Lock()

    @contextmanager
    def held(self, cancelled: Callable[[], bool]) -> Iterator[None]:
        while not self._lock.acquire(timeout=_PATIENCE):
            if cancelled():
                raise Cancelled
        try:
            yield
        finally:
            self._lock.release()


class Sessions:
    """Any thread may ask. `cancelled` is polled every megabyte or sooner. `may_store` says what the index may hold."""

    def __init__(self, library: "Library", may_store: Callable[[str, Iterable[Summarized]], bool]) -> None:
        self._library, self._index, self._may_store = library, library.index, may_store
        self._recent: dict[str, _Slot] = {}
        self._browsed = _Slot()
        self._lock, self._saving = threading.Lock(), threading.Lock()

    def load(self, path: str, cancelled: Callable[[], bool] = bool) -> Session:
        with _explained(path), self._current(path, cancelled) as reading:
            reading.advance(END, cancelled)
            cursor = reading.reader.cursor
            session = replace(reading.ledger.now(), damaged=cursor.damaged, oversized=cursor.oversized)
        return self._less_dropped(session)

    def save(self, path: str) -> None:
        """Checkpoint a large transcript as far as it has been read, for a process that is about to follow."""
        with self._current(path, bool) as reading:
            if (read := reading.reader.cursor.offset) >= _WORTH_A_CHECKPOINT and read > reading.saved_at:
                self._save(path, reading)

    def segment(self, handoff: Handoff, cancelled: Callable[[], bool] = bool) -> Segment | None:
        """None when its transcript no longer holds it. An old one takes a second reading, which keeps more."""
        found = None if handoff.archived else self._segment(handoff, cancelled)
        return found and replace(found, session=self._less_dropped(found.session))

    def _segment(self, handoff: Handoff, cancelled: Callable[[], bool]) -> Segment | None:
        try:
            with self._current(handoff.path, cancelled) as reading:
                if found := reading.segment(handoff, cancelled):
                    return found
                recent = any(summary.at.offset == handoff.offset for summary in reading.ledger.settle())
            with self._browsed.held(cancelled):
                old = self._browsed.reading
                if old and old.reader.path == handoff.path and (found := old.segment(handoff, cancelled)):
                    return found
                self._browsed.reading = _Reading(handoff.path, Retention() if recent else _BROWSING)
                self._inherit(self._browsed.reading)
                return self._browsed.reading.segment(handoff, cancelled)
        except OSError:
            return None

    def segment_before(self, path: str, summary: str) -> Segment:
        """For a summary that the client has yet to write."""
        with _explained(path), self._current(path, bool) as reading:
            reading.advance(END, bool)
            cursor = reading.reader.cursor
            unwritten = Summarized(Place(cursor.line, cursor.offset, "", ""), summary)
            found = reading.ledger.segment_before(unwritten, reading.whole)
        return replace(found, session=self._less_dropped(found.session))

    @contextmanager
    def _current(self, path: str, cancelled: Callable[[], bool]) -> Iterator[_Reading]:
        with self._lock:
            slot = self._recent.pop(path, _Slot())
            self._recent[path] = slot
            if len(self._recent) > _IN_MEMORY:
                del self._recent[next(iter(self._recent))]
        with slot.held(cancelled):
            reading = slot.reading = slot.reading or self._recalled(path) or _Reading(path, Retention())
            self._inherit(reading)
            try:
                yield reading
            finally:  # Also when cancelled: the next call then goes on from here, however large the file.
                if reading.reader.signature and reading.reader.cursor.offset - reading.saved_at >= _WORTH_A_CHECKPOINT:
                    self._save(path, reading)

    def _inherit(self, reading: _Reading) -> None:
        with suppress(StoreError):
            carried = self._library.store.inherited(session_id_of(reading.reader.path))
            if carried and carried.session_id != reading.origin:
                from passdown.services.brief import inherited

                reading.inherit(carried.session_id, inherited(self._library, carried))
            elif reading.origin and not carried:  # The earlier session was forgotten.
                reading.inherit("", None)

    def _less_dropped(self, session: Session) -> Session:
        with suppress(StoreError):
            return session.without_rules(self._library.store.dropped_rules(session.id) if session.rules else ())
        return session

    def _recalled(self, path: str) -> _Reading | None:
        large = (found := signature(path)) and found.size >= _WORTH_A_CHECKPOINT
        return self._index.get("checkpoint", [path]).get(path) if large else None

    def _save(self, path: str, reading: _Reading) -> None:
        reading.saved_at, held = reading.reader.cursor.offset, reading.ledger.settle()
        if self._may_store(session_id_of(path), held):
            with self._saving:  # Pickling takes more memory than the ledger itself.
                self._index.put("checkpoint", {path: reading})
            if not self._may_store(session_id_of(path), held):  # Another process forgot it meanwhile.
                self._index.drop([path])


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PassdownError(f"Cannot read {tilde(path)}: {error.strerror}") from None
