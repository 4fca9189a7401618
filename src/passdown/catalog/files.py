"""One transcript as the library lists it, brought up to date as the file changes."""

import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from passdown.catalog.discovery import session_id_of, storable
from passdown.catalog.model import SessionEntry
from passdown.handoff.model import Handoff
from passdown.handoff.sections import body_of, split_sections
from passdown.host.repos import project_of
from passdown.ledger.titles import names_subject, title_of
from passdown.text.times import seconds
from passdown.transcript.jsonl.reader import Reader, Signature, is_subagent
from passdown.transcript.jsonl.records import open_transcript
from passdown.transcript.scan.ending import Ending, late_titles, read_ending
from passdown.transcript.scan.outline import Compaction, Outline, summary_at

# One step of a scan reads this much, so that one huge file holds up nothing else.
_STRIDE = 32 << 20
# The client itself looks for a title this far from each end.
_GLANCE = 64 << 10
_INTENT_LENGTH = 600


class Hooked(NamedTuple):
    """What the hooks gave a session, each with its transcript's size at the time, and whose brief it began with."""

    focuses: Sequence[tuple[int, str]] = ()
    notes: Sequence[tuple[int, str]] = ()
    origin: str = ""


class TranscriptFile:
    """Until it is `scanned`, its entry has a title from the file's head and tail, and may lack handoffs."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.scanned = False
        self._reader = Reader(path)
        self._outline = Outline(self._reader.cursor, session_id_of(path), subagent=is_subagent(path))
        self._ending = Ending()
        self._title = self._intent = ""
        # Each summary's sections and digest, by its id.
        self._summaries: dict[str, tuple[tuple[tuple[str, str], ...], int]] = {}

    @property
    def skipped(self) -> int:
        return self._outline.cursor.damaged + self._outline.cursor.oversized

    @property
    def untouched(self) -> bool:
        return self._reader.signature is None

    def is_current(self, signature: Signature) -> bool:
        return self.scanned and self._reader.signature == signature

    def update(self, *, glance: bool = False) -> None:
        """Read one stride further, or at a `glance` only the head and tail. Raises OSError."""
        reader = self._reader
        size_before = reader.signature and reader.signature.size
        with reader.open(skipping=True) as (file, size):
            if reader.restarted:
                self._outline = Outline(reader.cursor, session_id_of(self.path), subagent=reader.subagent)
                self._summaries, self._intent = {}, ""
            outline = self._outline
            start, titled = outline.cursor.offset, self.scanned and not reader.restarted
            title_sources = dict(outline.titles), list(outline.openings), self._intent
            until = min(size, _GLANCE if glance else start + _STRIDE)
            outline.read(file, until, names_subject)
            self.scanned = until == size or (not glance and outline.cursor.offset == start)
            late = {} if self.scanned else late_titles(file, max(outline.cursor.offset, size - _GLANCE), size)
            self._describe(outline)
            if reader.restarted or size != size_before:
                self._ending = read_ending(file, size, subagent=outline.subagent)
        # Masking a title takes longer than reading what a session has appended.
        sources = outline.titles | late, outline.openings, self._intent
        if not titled or sources != title_sources:
            self._title = title_of(*sources)

    def entry(self, hooked: Mapping[str, Hooked]) -> SessionEntry | None:
        """None for a file with no conversation in it. `hooked` is by session id."""
        outline, ending = self._outline, self._ending
        if not (outline.compactions or outline.openings or ending.model):
            return None
        cwd = outline.cwd or ending.cwd
        updated, tokens = seconds(ending.timestamp), ending.tokens
        last = next((one for one in reversed(outline.compactions) if not one.sidechain), None)
        # The records at the end may be a replay of those before the last compaction.
        if last and ending.replied and ending.replied < last.at.timestamp:
            updated, tokens = max(updated, seconds(last.at.timestamp)), last.post_tokens
        entry = SessionEntry(
            id=(outline.subagent and (outline.session_id or _parent_id(self.path))) or session_id_of(self.path),
            path=self.path,
            title=self._title or ("Subagent" if outline.subagent else "Untitled session"),
            project=storable(project_of(cwd)) if cwd else storable(Path(self.path).parent.name),
            cwd=cwd,
            branch="" if ending.branch == "HEAD" else ending.branch,
            version=outline.version,
            model=ending.model,
            next_model=ending.next_model,
            tokens=tokens,
            updated=updated or (self._reader.signature.modified / 1e9 if self._reader.signature else 0),
            subagent=outline.subagent,
            failed=tuple(outline.failed),
            headless=outline.headless and ending.headless and not outline.background,
            background=outline.background,
        )
        given = None if outline.subagent else hooked.get(entry.id)
        if not (given or outline.compactions):
            return entry
        focuses, notes, origin = given or Hooked()
        handoffs, previous = [], -1
        for compaction in outline.compactions:
            # The hooks run before the summary is written.
            span = range(0) if compaction.sidechain else range(previous + 1, compaction.at.offset + 1)
            handoffs.append(self._handoff(entry, compaction, _last_in(span, focuses), _last_in(span, notes)))
            previous = previous if compaction.sidechain else compaction.at.offset
        return entry._replace(handoffs=tuple(handoffs), origin=origin)

    def _handoff(
        self, entry: SessionEntry, compaction: Compaction, hook_focus: str | None, note: str | None
    ) -> Handoff:
        sections, digest = self._summaries.get(compaction.id, ((), 0))
        return Handoff(
            id=compaction.id,
            session_id=entry.id,
            project=entry.project,
            path=self.path,
            title=entry.title,
            line=compaction.at.line,
            offset=compaction.at.offset,
            timestamp=compaction.at.timestamp,
            time=seconds(compaction.at.timestamp),
            version=compaction.version,
            model=compaction.model,
            trigger=compaction.trigger,
            focus=compaction.focus,
            pre_tokens=compaction.pre_tokens,
            post_tokens=compaction.post_tokens,
            subagent=entry.subagent or compaction.sidechain,
            sections=sections,
            inherited=compaction.inherited,
            hook_focus=hook_focus,
            restored=note,
            digest=digest,
            source=compaction.source,
        )

    def _describe(self, outline: Outline) -> None:
        texts, outline.texts = outline.texts, {}
        for compaction in outline.compactions[len(self._summaries) :]:
            sections = split_sections(text := texts[compaction.id])
            headings = tuple((section.key, section.title) for section in sections)
            self._summaries[compaction.id] = _shared(headings), zlib.crc32(text.encode())
            if not (self._intent or compaction.sidechain):
                self._intent = body_of(sections, "intent")[:_INTENT_LENGTH]


@lru_cache(maxsize=256)
def _shared(headings: tuple[tuple[str, str], ...]) -> tuple[tuple[str, str], ...]:
    """Most handoffs have the same headings, which would be half of the memory that each takes."""
    return headings


def _last_in(span: range, texts: Sequence[tuple[int, str]]) -> str | None:
    return next((text or None for offset, text in reversed(texts) if offset in span), None)


def read_text(handoff: Handoff) -> str | None:
    """The summary, if its transcript still holds it."""
    try:
        with open_transcript(handoff.path, skipping=True) as file:
            return summary_at(file, handoff.offset, handoff.id)
    except OSError:
        return None


def _parent_id(path: str) -> str:
    folder, found, _ = path.rpartition("/subagents/")
    return session_id_of(folder) if found else ""
