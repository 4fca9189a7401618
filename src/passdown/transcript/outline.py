"""What a listing needs from a transcript, without parsing most of it."""

import zlib
from typing import BinaryIO, NamedTuple

from passdown.transcript.decoder import LEAD_IN, Decoder, flags_summaries, is_summary
from passdown.transcript.events import (
    CommandEnded,
    CompactTyped,
    Event,
    Located,
    Measured,
    Place,
    Planned,
    Replied,
    Summarized,
    Titled,
    Trigger,
    UserMessage,
)
from passdown.transcript.fields import mapping, string, text_of
from passdown.transcript.records import Cursor, read_records
from passdown.transcript.skim import TITLES, Markers, skim

# "ompact" serves for the boundary, the summary's flag and the command. Titles and moves are short records.
_MARKERS = Markers((b"ompact",), (*TITLES.in_short_lines, b'"relocated"'))
_UNFLAGGED_MARKERS = _MARKERS._replace(anywhere=(*_MARKERS.anywhere, LEAD_IN.encode()))
# The first prompts are looked for this far.
_HEAD_LINES = 200
_OPENINGS, _OPENING_LENGTH, _TELLING_LENGTH = 4, 600, 20


class Compaction(NamedTuple):
    """A summary's facts, without its text. It is `inherited` when the file starts with it, as a fork's does."""

    id: str
    at: Place
    version: str
    trigger: Trigger | None
    pre_tokens: int | None
    post_tokens: int | None
    sidechain: bool
    inherited: bool
    focus: str | None = None
    model: str = ""


class Outline:
    """A transcript's folder, titles, first prompts and compactions. It can be resumed as the file grows."""

    def __init__(self, cursor: Cursor, *, subagent: bool) -> None:
        self.subagent = subagent
        self.cursor = cursor
        self.cwd = self.version = self.session_id = ""
        self.titles: dict[int, str] = {}
        self.openings: list[UserMessage | Planned] = []
        self.compactions: list[Compaction] = []
        self.failed: list[str] = []
        self._summaries: set[str] = set()
        self._commands: set[str] = set()
        self._in_head, self._conversed = True, False
        self._wants_command = self._wants_model = False
        self._before_command: tuple[Compaction, str] | None = None
        # Set while every line matters: in the head, and from a hit until what belongs to it has been read.
        self._decoder: Decoder | None = Decoder(subagent=subagent)

    def read(self, file: BinaryIO, until: int) -> None:
        """Take in the lines that start before `until`."""
        self._follow(file, until)
        if self._decoder:
            return
        markers = _MARKERS if flags_summaries(self.version) else _UNFLAGGED_MARKERS
        for _ in skim(file, self.cursor, until, markers):
            self._read_line(file, markers)
            self._follow(file, until)

    def _follow(self, file: BinaryIO, until: int) -> None:
        while self._decoder and self.cursor.offset < until:
            if not self._read_line(file):
                return

    def _read_line(self, file: BinaryIO, markers: Markers | None = None) -> bool:
        """Returns whether there was one to read."""
        start, decoder = self.cursor.offset, self._decoder or Decoder(subagent=self.subagent)
        wanted = markers.mark if markers else None
        for record, line, offset in read_records(file, self.cursor, until=start + 1, wanted=wanted):
            self.session_id = self.session_id or string(record.get("sessionId"))
            for event in decoder.decode(record, line, offset):
                self._take(event)
        self._in_head = self._in_head and self.cursor.line <= _HEAD_LINES
        following = self._wants_command or self._wants_model or self._before_command or decoder.awaits_summary
        self._decoder = decoder if self._in_head or following else None
        return self.cursor.offset > start

    def _take(self, event: Event) -> None:
        match event:
            case Located():
                if self._in_head:
                    self.version = self.version or event.version
                self.cwd = event.cwd if event.moved else self.cwd or event.cwd
            case Titled():
                self.titles[event.rank] = event.text[:_OPENING_LENGTH]
            case Summarized():
                self._summarized(event)
            case CompactTyped():
                self._compact_typed(event)
            case CommandEnded():
                if event.failed and self._before_command:
                    self.compactions[-1], attempt = self._before_command
                    self.failed.append(attempt)
                self._before_command = None
            case Measured() | Replied():
                if self._wants_model and isinstance(event, Measured):
                    self.compactions[-1] = self.compactions[-1]._replace(model=event.model)
                    self._wants_model = False
                self._conversation_goes_on()
            case UserMessage(via="queue"):
                pass  # It may have been typed during the compaction.
            case UserMessage() | Planned():
                self._conversation_goes_on()
                if self._in_head:
                    self.openings.append(event._replace(text=event.text[:_OPENING_LENGTH]))
                    self._in_head = len(event.text) < _TELLING_LENGTH and len(self.openings) < _OPENINGS

    def _conversation_goes_on(self) -> None:
        self._conversed, self._wants_command, self._before_command = True, False, None

    def _summarized(self, summary: Summarized) -> None:
        identity = summary_id(summary)
        if identity in self._summaries:
            return
        self._summaries.add(identity)
        inherited = self._in_head and not self._conversed and not self.compactions
        facts = (summary.version, summary.trigger, summary.pre_tokens, summary.post_tokens, summary.sidechain)
        self.compactions.append(Compaction(identity, summary.at, *facts, inherited))
        self._wants_command = summary.trigger != "auto" and not summary.direction and not summary.sidechain
        self._wants_model, self._before_command = summary.trigger == "auto" and not summary.sidechain, None

    def _compact_typed(self, command: CompactTyped) -> None:
        attempt = command.at.record or command.at.timestamp
        if attempt and attempt in self._commands:
            return
        self._commands.add(attempt)
        if self._wants_command:
            last = self.compactions[-1]
            self._wants_command, self._before_command = False, (last, attempt)
            self.compactions[-1] = last._replace(trigger="manual", focus=command.focus or None)
        else:
            self._before_command = None
            self.failed.append(attempt)


def summary_id(summary: Summarized) -> str:
    """The record's uuid. Without one, something that is the same in every copy of the record."""
    return summary.at.record or f"{zlib.crc32((summary.at.timestamp + summary.text).encode()):08x}"


def summary_at(file: BinaryIO, offset: int, identity: str) -> str | None:
    """The text of that summary, unless the file no longer holds it there."""
    for record, line, _ in read_records(file, Cursor(offset), until=offset + 1):
        if is_summary(record):
            at = Place(line, offset, string(record.get("uuid")), string(record.get("timestamp")))
            text = text_of(mapping(record.get("message")).get("content"))
            if summary_id(Summarized(at, text)) == identity:
                return text
    return None
