"""Audits and diffs on demand. A transcript is read once, and only as far as the handoff asked for."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import BinaryIO

from passdown.audit.audit import Circumstances, audit, without_evidence
from passdown.audit.diff import compare
from passdown.audit.model import Audit, Change, Finding
from passdown.audit.segment import Segment, Segments
from passdown.catalog.discovery import is_subagent
from passdown.catalog.model import Catalog
from passdown.handoff.model import Handoff
from passdown.services.library import Library
from passdown.store.database import StoreError
from passdown.text.secrets import masked
from passdown.transcript.bookmark import Bookmark, Signature
from passdown.transcript.decoder import Decoder
from passdown.transcript.outline import summary_id
from passdown.transcript.records import Cursor, open_transcript
from passdown.transcript.witness import begins_midway, user_side

_IN_MEMORY = 6
_KEPT_WHEN_SLIM = 1
_STRIDE = 1 << 20
_PATIENCE = 0.02


class Cancelled(Exception):
    """The caller no longer wants the answer. What was read so far is kept for the next."""


@dataclass(frozen=True, slots=True)
class Diff:
    """With no handoff `before`, there are no changes."""

    before: Handoff | None
    changes: tuple[Change, ...] = ()


class _Reading:
    """One transcript, for one thread at a time."""

    def __init__(self, path: str) -> None:
        self._path, self._lock = path, threading.Lock()
        self._bookmark: Bookmark | None = None
        self._restart()

    def _restart(self) -> None:
        self._kept_from = 0
        self._cursor, self._decoder, self._segments = Cursor(), Decoder(subagent=is_subagent(self._path)), Segments()

    def segment(self, file: BinaryIO, handoff: Handoff, cancelled: Callable[[], bool]) -> Segment | None:
        with self._turn(cancelled):
            signature = Signature.of(os.fstat(file.fileno()))
            let_go = handoff.offset < self._cursor.offset and handoff.offset < self._kept_from
            if let_go or self._bookmark is None or not self._bookmark.holds(file, signature):
                self._restart()
            # Should reading fail half-way, the lack of a bookmark starts it afresh.
            cursor, reached, stopped, self._bookmark = self._cursor, -1, False, None
            while reached < cursor.offset <= handoff.offset and not (stopped := cancelled()):
                reached = cursor.offset
                self._segments.take(self._decoder.read(file, cursor, min(reached + _STRIDE, handoff.offset + 1)))
            self._bookmark = Bookmark.at(file, signature, cursor.offset)
            found = self._segments.closed.get(handoff.offset)
        if stopped:
            raise Cancelled
        return found if found and summary_id(found.summary) == handoff.id else None

    def slim(self) -> None:
        """Keep only what the next live handoff needs. Asking for an earlier one then reads the file again."""
        if self._lock.acquire(blocking=False):
            if len(self._segments.closed) > _KEPT_WHEN_SLIM:
                self._segments.keep_only(_KEPT_WHEN_SLIM)
                self._kept_from = min(self._segments.closed)
            self._lock.release()

    @contextmanager
    def _turn(self, cancelled: Callable[[], bool]) -> Iterator[None]:
        while not self._lock.acquire(timeout=_PATIENCE):
            if cancelled():
                raise Cancelled
        try:
            yield
        finally:
            self._lock.release()


class Audits:
    """Any thread may ask. `cancelled` is polled at least once a megabyte."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._recent: dict[str, _Reading] = {}
        self._lock = threading.Lock()

    def of(self, handoff: Handoff, cancelled: Callable[[], bool] = lambda: False) -> Audit:
        try:
            pins = self._library.store.pins_for(handoff.session_id, handoff.project)
            trouble: tuple[str, ...] = ()
        except StoreError as error:
            pins, trouble = [], (f"Pins were not checked: {error}",)
        earlier = [pin.text for pin in pins if pin.created < handoff.time]
        given = Circumstances(earlier, f"{handoff.focus or ''}\n{handoff.hook_focus or ''}".strip(), handoff.subagent)
        found = self._audit(handoff, given, cancelled)
        return Audit(tuple(map(_without_secrets, found.findings)), found.checked, found.limits + trouble)

    def diff(self, catalog: Catalog, handoff: Handoff, cancelled: Callable[[], bool] = lambda: False) -> Diff:
        entry = catalog.sessions.get(handoff.path)
        siblings = [other for other in (entry.handoffs if entry else ()) if other.subagent == handoff.subagent]
        ids = [other.id for other in siblings]
        earlier = siblings[: ids.index(handoff.id)] if handoff.id in ids else []
        if not earlier:
            return Diff(None)
        before = earlier[-1]
        if segment := self._segment(handoff, cancelled):
            # After a rewind, the last in the file may be one that was abandoned.
            followed = segment.before and summary_id(segment.before)
            before = next((other for other in earlier if other.id == followed), before)
        return Diff(before, compare(self._library.text(before), self._library.text(handoff), segment))

    def _audit(self, handoff: Handoff, given: Circumstances, cancelled: Callable[[], bool]) -> Audit:
        segment = self._segment(handoff, cancelled)
        if segment and (segment.conversed or segment.before):
            try:
                with open_transcript(handoff.path) as file:
                    texts = _user_side(file, segment, cancelled)
                    return audit(segment, replace(given, begins_midway=begins_midway(file), user_side=texts))
            except OSError:
                segment = None
        if segment:
            why = "The session was forked or continued from another, and what this handoff replaced is not in its file"
        elif handoff.subagent and not is_subagent(handoff.path) and not handoff.archived:
            why = "This is a subagent's handoff, and its work cannot be told from other subagents' in this transcript"
        else:
            why = "Its transcript is gone or no longer holds it"
        return without_evidence(self._library.text(handoff), given, why)

    def _segment(self, handoff: Handoff, cancelled: Callable[[], bool]) -> Segment | None:
        if handoff.archived:
            return None
        with self._lock:
            known = self._recent.pop(handoff.path, None)
            reading = self._recent[handoff.path] = known or _Reading(handoff.path)
            if len(self._recent) > _IN_MEMORY:
                del self._recent[next(iter(self._recent))]
            for other in list(self._recent.values())[:-1]:
                other.slim()
        try:
            with open_transcript(handoff.path) as file:
                return reading.segment(file, handoff, cancelled)
        except OSError:
            return None


def _without_secrets(finding: Finding) -> Finding:
    """A finding's words go to pins and the clipboard. Its `quote` only marks what is on the screen already."""
    if finding.kind == "file":
        return finding
    return replace(finding, text=masked(finding.text), reason=masked(finding.reason), keep=masked(finding.keep))


def _user_side(file: BinaryIO, segment: Segment, cancelled: Callable[[], bool]) -> Iterator[str]:
    for text in user_side(file, segment.start, segment.summary.at.offset):
        if cancelled():
            raise Cancelled
        yield text
