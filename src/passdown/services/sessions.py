"""Sessions folded on demand, and after that only as far as they have grown."""

import os
import threading
from collections.abc import Callable

from passdown.catalog.discovery import is_subagent, session_id_of
from passdown.catalog.index import Index
from passdown.errors import PassdownError
from passdown.host.paths import tilde
from passdown.ledger.ledger import Ledger
from passdown.ledger.session import Session
from passdown.transcript.bookmark import Bookmark, Signature
from passdown.transcript.decoder import Decoder
from passdown.transcript.records import Cursor, open_transcript

# Reading less than this again is as quick as a checkpoint.
_WORTH_A_CHECKPOINT = 4 << 20
_IN_MEMORY = 3


class _Checkpoint:
    def __init__(self, path: str) -> None:
        self.cursor, self.decoder, self.fold = Cursor(), Decoder(subagent=is_subagent(path)), Ledger()
        self.bookmark: Bookmark | None = None
        self.saved_at = 0


class Sessions:
    """Any thread may load. `may_store` says whether a session may be written to the index."""

    def __init__(self, index: Index, may_store: Callable[[Session], bool]) -> None:
        self._index, self._may_store = index, may_store
        self._recent: dict[str, _Checkpoint] = {}
        self._lock = threading.Lock()

    def load(self, path: str) -> Session:
        # A checkpoint is taken out while it is in use, so two threads never share one and neither waits.
        with self._lock:
            point = self._recent.pop(path, None)
        try:
            point = self._advance(path, point)
        except OSError as error:
            raise PassdownError(f"Cannot read {tilde(path)}: {error.strerror}") from None
        session = point.fold.session(session_id_of(path), point.cursor.damaged, point.cursor.oversized)
        if point.cursor.offset - point.saved_at >= _WORTH_A_CHECKPOINT:
            point.saved_at = point.cursor.offset
            if self._may_store(session):
                self._index.put("checkpoint", {path: point})
                if not self._may_store(session):  # Another process forgot it meanwhile.
                    self._index.drop([path])
        with self._lock:
            self._recent[path] = point
            if len(self._recent) > _IN_MEMORY:
                del self._recent[next(iter(self._recent))]
        return session

    def _advance(self, path: str, point: _Checkpoint | None) -> _Checkpoint:
        with open_transcript(path) as file:
            signature = Signature.of(os.fstat(file.fileno()))
            if point is None and signature.size >= _WORTH_A_CHECKPOINT:
                point = self._index.get("checkpoint", [path]).get(path)
            if point is None or point.bookmark is None or not point.bookmark.holds(file, signature):
                point = _Checkpoint(path)
            point.fold.take(point.decoder.read(file, point.cursor, until=signature.size))
            point.bookmark = Bookmark.at(file, signature, point.cursor.offset)
        return point
