"""Each transcript's ledger: read on demand, and after that only as far as the file has grown."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from passdown.catalog.discovery import session_id_of, signature
from passdown.catalog.index import Index
from passdown.errors import Cancelled
from passdown.handoff.model import Handoff
from passdown.ledger.history import Retention
from passdown.ledger.ledger import Ledger
from passdown.ledger.left_out import less_left_out
from passdown.ledger.segment import Segment
from passdown.ledger.session import Session
from passdown.services.read_errors import explaining_read_errors
from passdown.store.database import StoreError
from passdown.store.store import Store
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import END, Event, Summarized, UserMessage
from passdown.transcript.evidence import whole_message
from passdown.transcript.jsonl.reader import Reader
from passdown.transcript.scan.outline import summary_id

# Reading less than this again is as quick as a checkpoint.
_WORTH_A_CHECKPOINT = 4 << 20
# Enough for every session that a person runs at once, and for those that they browse meanwhile.
_IN_MEMORY = 12
# Between these many bytes, and these many seconds of waiting, a reading asks whether it is cancelled.
_STRIDE = 1 << 18
_PATIENCE = 0.02
# Decoding this many events and then taking them in is quicker than doing both by turns.
_BATCH = 800
_BROWSING = Retention(segments=12)


class _Reading:
    """One transcript on its way into a ledger. This is what a checkpoint holds."""

    def __init__(self, path: str, keep: Retention) -> None:
        self.reader, self._keep = Reader(path), keep
        self._restart()

    def _restart(self) -> None:
        self.decoder = Decoder(subagent=self.reader.subagent, session_id=session_id_of(self.reader.path))
        self.ledger, self.saved_at = Ledger(session_id_of(self.reader.path), self._keep), 0

    def advance(self, until: int, cancelled: Callable[[], bool]) -> None:
        """Take in the lines that start before `until`. Raises OSError."""
        with self.reader.open() as (file, size):
            if self.reader.restarted:
                self._restart()
            cursor, end, reached = self.reader.cursor, min(until, size), -1
            events: list[Event] = []
            # A half-written last line does not move the cursor.
            while (unfinished := reached < cursor.offset < end) and not cancelled():
                reached = cursor.offset
                events += self.decoder.read(file, cursor, min(reached + _STRIDE, end))
                if len(events) >= _BATCH:
                    self.ledger.take(events, self.whole)
                    events.clear()
            self.ledger.take(events, self.whole)
        if unfinished:  # Raised inside, it would make the next reading start over.
            raise Cancelled

    def whole(self, message: UserMessage) -> UserMessage:
        return whole_message(self.reader.path, message)


class _SharedReading:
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

    def __init__(self, store: Store, index: Index, may_store: Callable[[str, Iterable[Summarized]], bool]) -> None:
        self._store, self._index, self._may_store = store, index, may_store
        self._recent: dict[str, _SharedReading] = {}
        self._browsed = _SharedReading()
        self._lock, self._saving = threading.Lock(), threading.Lock()

    def load(self, path: str, cancelled: Callable[[], bool] = lambda: False) -> Session:
        """The session as it stands now."""
        with explaining_read_errors(path), self._current(path, cancelled) as reading:
            reading.advance(END, cancelled)
            return self._finished(reading.ledger.now(), reading)

    def load_until(self, path: str, offset: int) -> Session:
        """The session as it stood when its transcript was that long."""
        if (found := signature(path)) and found.size <= offset:
            return self.load(path)
        with explaining_read_errors(path):
            reading = _Reading(path, Retention())
            reading.advance(offset, lambda: False)
            return self._finished(reading.ledger.now(), reading)

    def before_compaction(self, path: str, cancelled: Callable[[], bool] = lambda: False) -> Session:
        """What a summary written now would replace: the session less the messages that still wait in the queue."""
        with explaining_read_errors(path), self._current(path, cancelled) as reading:
            reading.advance(END, cancelled)
            return self._finished(reading.ledger.before_compaction(reading.decoder.queued), reading)

    def save(self, path: str) -> None:
        """Checkpoint a large transcript as far as it has been read, for a process that is about to follow."""
        with self._current(path, lambda: False) as reading:
            if (read := reading.reader.cursor.offset) >= _WORTH_A_CHECKPOINT and read > reading.saved_at:
                self._save(path, reading)

    def segment(self, handoff: Handoff, cancelled: Callable[[], bool] = lambda: False) -> Segment | None:
        """None when its transcript no longer holds it. An old one takes a second reading, which keeps more."""
        if handoff.archived:
            return None
        try:
            with self._current(handoff.path, cancelled) as reading:
                if found := self._segment_in(reading, handoff, cancelled):
                    return found
                recent = any(summary.at.offset == handoff.offset for summary in reading.ledger.settle())
            with self._browsed.held(cancelled):
                old = self._browsed.reading
                if old and old.reader.path == handoff.path and (found := self._segment_in(old, handoff, cancelled)):
                    return found
                self._browsed.reading = _Reading(handoff.path, Retention() if recent else _BROWSING)
                return self._segment_in(self._browsed.reading, handoff, cancelled)
        except OSError:
            return None

    def _segment_in(self, reading: _Reading, handoff: Handoff, cancelled: Callable[[], bool]) -> Segment | None:
        reading.advance(handoff.offset + 1, cancelled)
        found = reading.ledger.segment(handoff.offset)
        if found and summary_id(found.summary) == handoff.id:
            return replace(found, session=self._finished(found.session, reading))
        return None

    def _finished(self, session: Session, reading: _Reading) -> Session:
        """With the count of the lines that were skipped, and without what the person left out."""
        cursor = reading.reader.cursor
        session = replace(session, damaged=cursor.damaged, oversized=cursor.oversized)
        with suppress(StoreError):
            return less_left_out(session, self._store.left_out(session.id), reading.whole)
        return session

    @contextmanager
    def _current(self, path: str, cancelled: Callable[[], bool]) -> Iterator[_Reading]:
        with self._lock:
            shared = self._recent.pop(path, _SharedReading())
            self._recent[path] = shared
            if len(self._recent) > _IN_MEMORY:
                del self._recent[next(iter(self._recent))]
        with shared.held(cancelled):
            reading = shared.reading = shared.reading or self._from_checkpoint(path) or _Reading(path, Retention())
            try:
                yield reading
            finally:  # Also when cancelled: the next call then goes on from here, however large the file.
                if reading.reader.signature and reading.reader.cursor.offset - reading.saved_at >= _WORTH_A_CHECKPOINT:
                    self._save(path, reading)

    def _from_checkpoint(self, path: str) -> _Reading | None:
        large = (found := signature(path)) and found.size >= _WORTH_A_CHECKPOINT
        return self._index.get("checkpoint", [path]).get(path) if large else None

    def _save(self, path: str, reading: _Reading) -> None:
        reading.saved_at, held = reading.reader.cursor.offset, reading.ledger.settle()
        if self._may_store(session_id_of(path), held):
            with self._saving:  # Pickling takes more memory than the ledger itself.
                self._index.put("checkpoint", {path: reading})
            if not self._may_store(session_id_of(path), held):  # Another process forgot it meanwhile.
                self._index.drop([path])
