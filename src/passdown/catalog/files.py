"""One transcript as the library lists it, brought up to date as the file changes."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from passdown.catalog.discovery import session_id_of, storable
from passdown.catalog.model import SessionEntry
from passdown.handoff.model import Handoff
from passdown.handoff.sections import split_sections
from passdown.host.repos import project_of
from passdown.ledger.titles import title_of
from passdown.text.times import seconds
from passdown.transcript.ending import Ending, late_titles, read_ending
from passdown.transcript.outline import Compaction, Outline, summary_at
from passdown.transcript.reader import Reader, Signature, is_subagent
from passdown.transcript.records import open_transcript

# A scan comes up for air this often, so that one huge file holds up nothing else.
_STRIDE = 32 << 20
# The client itself looks for a title this far from each end.
_GLANCE = 64 << 10


class TranscriptFile:
    """Until it is `scanned`, its entry has a title from the file's head and tail, and may lack handoffs."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.scanned = False
        self._reader = Reader(path)
        self._outline = Outline(self._reader.cursor, subagent=is_subagent(path))
        self._ending = Ending()
        self._title = ""
        self._sections: dict[str, tuple[tuple[str, str], ...]] = {}

    @property
    def skipped(self) -> int:
        return self._outline.cursor.damaged + self._outline.cursor.oversized

    def is_current(self, signature: Signature) -> bool:
        return self.scanned and self._reader.signature == signature

    def update(self, *, glance: bool = False) -> None:
        """Read one stride further, or at a `glance` only the head and tail. Raises OSError."""
        reader = self._reader
        size_before = reader.signature and reader.signature.size
        with reader.open(skipping=True) as (file, size):
            if reader.restarted:
                self._outline, self._sections = Outline(reader.cursor, subagent=reader.subagent), {}
            outline = self._outline
            start = outline.cursor.offset
            until = min(size, _GLANCE if glance else start + _STRIDE)
            outline.read(file, until)
            self.scanned = until == size or (not glance and outline.cursor.offset == start)
            late = {} if self.scanned else late_titles(file, max(outline.cursor.offset, size - _GLANCE), size)
            self._describe(file, outline.compactions)
            if reader.restarted or size != size_before:
                self._ending = read_ending(file, size, subagent=outline.subagent)
        self._title = title_of(outline.titles | late, outline.openings)

    def entry(self, supplied: dict[str, list[tuple[int, str]]]) -> SessionEntry | None:
        """None for a file with no conversation in it. `supplied` is what hooks gave each session, by offset."""
        outline, ending = self._outline, self._ending
        if not (outline.compactions or outline.openings or ending.model):
            return None
        entry = SessionEntry(
            id=(outline.subagent and (outline.session_id or _parent_id(self.path))) or session_id_of(self.path),
            path=self.path,
            title=self._title or ("Subagent" if outline.subagent else "Untitled session"),
            project=storable(project_of(outline.cwd)) if outline.cwd else storable(Path(self.path).parent.name),
            cwd=outline.cwd,
            branch="" if ending.branch == "HEAD" else ending.branch,
            version=outline.version,
            model=ending.model,
            tokens=ending.tokens,
            updated=seconds(ending.timestamp)
            or (self._reader.signature.modified / 1e9 if self._reader.signature else 0),
            subagent=outline.subagent,
            failed=tuple(outline.failed),
        )
        if not outline.compactions:
            return entry
        given = () if outline.subagent else supplied.get(entry.id, ())
        handoffs, previous = [], -1
        for compaction in outline.compactions:
            hook_focus = None
            if not compaction.sidechain:
                texts = [text for offset, text in given if previous < offset <= compaction.at.offset]
                hook_focus, previous = (texts[-1] or None) if texts else None, compaction.at.offset
            handoffs.append(self._handoff(entry, compaction, hook_focus))
        return entry._replace(handoffs=tuple(handoffs))

    def _handoff(self, entry: SessionEntry, compaction: Compaction, hook_focus: str | None) -> Handoff:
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
            sections=self._sections.get(compaction.id, ()),
            inherited=compaction.inherited,
            hook_focus=hook_focus,
        )

    def _describe(self, file: BinaryIO, compactions: Sequence[Compaction]) -> None:
        for compaction in compactions:
            if compaction.id not in self._sections:
                sections = split_sections(summary_at(file, compaction.at.offset, compaction.id) or "")
                self._sections[compaction.id] = tuple((section.key, section.title) for section in sections)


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
