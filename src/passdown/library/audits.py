"""Audits and diffs on demand. A transcript is read once, and only as far as the handoff asked for."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass

from passdown.audit.audit import audit, without_evidence
from passdown.audit.diff import compare
from passdown.audit.model import Audit, Change
from passdown.audit.stretch import Stretch, Stretches
from passdown.library.discovery import is_subagent
from passdown.library.library import Library
from passdown.library.model import Catalog, Handoff
from passdown.transcript.bookmark import Bookmark, Signature
from passdown.transcript.decoder import Decoder
from passdown.transcript.outline import summary_id
from passdown.transcript.records import Cursor, open_transcript

_IN_MEMORY = 6
_STRIDE = 1 << 20


class Cancelled(Exception):
    """The caller no longer wants the audit. What was read so far is kept for the next."""


@dataclass(frozen=True, slots=True)
class Diff:
    """With no handoff `before`, there are no changes."""

    before: Handoff | None
    changes: tuple[Change, ...] = ()


class _Reading:
    def __init__(self, path: str) -> None:
        self.cursor, self.decoder, self.stretches = Cursor(), Decoder(subagent=is_subagent(path)), Stretches()
        self.bookmark: Bookmark | None = None


class Audits:
    """Any thread may ask."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._recent: dict[str, _Reading] = {}
        self._lock = threading.Lock()

    def of(self, handoff: Handoff, cancelled: Callable[[], bool] = lambda: False) -> Audit:
        stretch = None if handoff.archived else self._stretch(handoff, cancelled)
        if stretch is None:
            return without_evidence(self._library.text(handoff), (), "Its transcript is gone.")
        return audit(stretch, ())

    def diff(self, catalog: Catalog, handoff: Handoff) -> Diff:
        entry = catalog.sessions.get(handoff.path)
        earlier = [other for other in (entry.handoffs if entry else ()) if other.offset < handoff.offset]
        if not earlier:
            return Diff(None)
        return Diff(earlier[-1], compare(self._library.text(earlier[-1]), self._library.text(handoff)))

    def _stretch(self, handoff: Handoff, cancelled: Callable[[], bool]) -> Stretch | None:
        with self._lock, open_transcript(handoff.path) as file:
            signature = Signature.of(os.fstat(file.fileno()))
            reading = self._recent.pop(handoff.path, None)
            if reading is None or reading.bookmark is None or not reading.bookmark.holds(file, signature):
                reading = _Reading(handoff.path)
            cursor, reached = reading.cursor, -1
            while reached < cursor.offset <= handoff.offset and not cancelled():
                reached = cursor.offset
                reading.stretches.take(reading.decoder.read(file, cursor, min(reached + _STRIDE, handoff.offset + 1)))
            reading.bookmark = Bookmark.at(file, signature, cursor.offset)
            self._recent[handoff.path] = reading
            if len(self._recent) > _IN_MEMORY:
                del self._recent[next(iter(self._recent))]
        if cancelled():
            raise Cancelled
        stretch = reading.stretches.closed.get(handoff.offset)
        return stretch if stretch and summary_id(stretch.summary) == handoff.id else None
