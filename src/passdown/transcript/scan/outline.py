"""What a listing needs from a transcript, without parsing most of it."""

import zlib
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from passdown.transcript.decode.authorship import from_script
from passdown.transcript.decode.decoder import LEAD_IN, Decoder, flags_summaries, is_summary
from passdown.transcript.events import (
    Cleared,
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
from passdown.transcript.jsonl.byte_search import rfind
from passdown.transcript.jsonl.fields import mapping, string, text_of
from passdown.transcript.jsonl.records import Cursor, Record, read_records
from passdown.transcript.scan.skim import TITLES, Markers, skim, uuids_in

# "ompact" serves for the boundary, the summary's flag and the command. Titles and moves are short records.
_MARKERS = Markers((b"ompact",), (*TITLES.in_short_lines, b'"relocated"'))
_UNFLAGGED_MARKERS = _MARKERS._replace(anywhere=(*_MARKERS.anywhere, LEAD_IN.encode()))
# The first prompt is looked for among this many messages, and the next ones in this many lines after it.
_HEAD_MESSAGES = 1000
_HEAD_LINES = 60
_OPENINGS = 5
_OPENING_LENGTH = 600
_OLD_STYLE = 1
_MOST_CLAIMS = 64

Opening = UserMessage | Planned


class Compaction(NamedTuple):
    """A summary's facts, without its text. It is `inherited` when it was copied from another transcript.

    `source` is the id that it has there, if that is another.
    """

    id: str
    at: Place
    version: str
    trigger: Trigger | None
    pre_tokens: int | None
    post_tokens: int | None
    sidechain: bool
    inherited: bool
    source: str
    focus: str | None = None
    model: str = ""


class Outline:
    """A transcript's folder, titles, first prompts and compactions. It can be resumed as the file grows.

    It is `headless` while all that was read of it came from a script.
    """

    def __init__(self, cursor: Cursor, name: str, *, subagent: bool) -> None:
        self.subagent, self._name = subagent, name
        self.cursor = cursor
        self.cwd = self.version = self.session_id = ""
        self.headless, self.background = True, False
        self.titles: dict[int, str] = {}
        self.openings: list[Opening] = []
        self.compactions: list[Compaction] = []
        self.failed: list[str] = []
        # The texts of new compactions by id, for the caller to take away.
        self.texts: dict[str, str] = {}
        self._summaries: set[str] = set()
        self._commands: set[str] = set()
        # Old-style titles by the record that they describe, mostly another session's; and how far those were sought.
        self._claims: dict[str, str] = {}
        self._sought = 0
        self._in_head, self._conversed, self._messages = True, False, 0
        self._wants_command = self._wants_model = False
        self._before_command: tuple[Compaction, str] | None = None
        # Set while every line matters: in the head, and from a hit until what belongs to it has been read.
        self._decoder: Decoder | None = Decoder(subagent=subagent)

    def read(self, file: BinaryIO, until: int, names_it: Callable[[Opening], bool]) -> None:
        """Take in the lines that start before `until`. No prompt is kept after the first that `names_it`."""
        while self._in_head and self.cursor.offset < until:
            known = len(self.openings)
            if not self._read_line(file, _may_be_prompt if known and not self._following else None):
                break
            if any(map(names_it, self.openings[known:])) or len(self.openings) >= _OPENINGS:
                self._in_head = False
                self._decoder = self._decoder if self._following else None
        self._follow(file, until)
        if not self._decoder:
            markers = _MARKERS if flags_summaries(self.version) else _UNFLAGGED_MARKERS
            for _ in skim(file, self.cursor, until, markers):
                self._read_line(file, markers.mark)
                self._follow(file, until)
        if self._claims and max(self.titles, default=0) <= _OLD_STYLE:
            self._settle_claims(file)

    @property
    def _following(self) -> bool:
        awaited = self._decoder and self._decoder.awaits_summary
        return bool(self._wants_command or self._wants_model or self._before_command or awaited)

    def _follow(self, file: BinaryIO, until: int) -> None:
        while self._decoder and self.cursor.offset < until:
            if not self._read_line(file):
                return

    def _read_line(self, file: BinaryIO, wanted: Callable[[bytes], bool] | None = None) -> bool:
        """Returns whether there was one to read."""
        start = self.cursor.offset
        decoder = self._decoder = self._decoder or Decoder(subagent=self.subagent)
        for record, line, offset in read_records(file, self.cursor, until=start + 1, wanted=wanted):
            if record.get("type") in ("user", "assistant"):
                self._message(record)
            for event in decoder.decode(record, line, offset):
                self._take(event, record)
        if self._in_head and self.openings:
            self._in_head = self.cursor.line <= self.openings[0].at.line + _HEAD_LINES
        self._in_head = self._in_head and self._messages <= _HEAD_MESSAGES
        self._decoder = decoder if self._in_head or self._following else None
        return self.cursor.offset > start

    def _message(self, record: Record) -> None:
        self._messages += 1
        self.session_id = self.session_id or string(record.get("sessionId"))
        self.headless = self.headless and from_script(record)
        self.background = self.background or record.get("sessionKind") == "bg"

    def _settle_claims(self, file: BinaryIO) -> None:
        """The last old-style title whose record is in this file."""
        found = uuids_in(file, self._sought, self.cursor.offset, self._claims)
        self._sought = self.cursor.offset
        for index, leaf in reversed(list(enumerate(self._claims))):
            if leaf in found:
                self.titles[_OLD_STYLE] = self._claims[leaf]
                self._claims = dict(list(self._claims.items())[index + 1 :])
                return

    def _take(self, event: Event, record: Record) -> None:
        match event:
            case Located():
                if self._in_head:
                    self.version = self.version or event.version
                self.cwd = event.cwd if event.moved else self.cwd or event.cwd
            case Titled() if event.rank == _OLD_STYLE and (leaf := string(record.get("leafUuid"))):
                self._claims.pop(leaf, None)
                self._claims[leaf], self._sought = event.text[:_OPENING_LENGTH], 0
                if len(self._claims) > _MOST_CLAIMS:
                    del self._claims[next(iter(self._claims))]
            case Titled():
                self.titles[event.rank] = event.text[:_OPENING_LENGTH]
            case Cleared() if self._in_head:
                self.openings = [opening for opening in self.openings if opening.at.line >= event.line]
            case Summarized():
                self._summarized(event, record)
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
                    self.openings.append(_start_of(event))

    def _conversation_goes_on(self) -> None:
        self._conversed, self._wants_command, self._before_command = True, False, None

    def _summarized(self, summary: Summarized, record: Record) -> None:
        identity = summary_id(summary)
        if identity in self._summaries:
            return
        self._summaries.add(identity)
        self.texts[identity] = summary.text
        source = string(mapping(record.get("forkedFrom")).get("messageUuid"))
        opens = self._in_head and not self._conversed and not self.compactions
        # An old client resumes into a new file, where the copied records keep their session's id.
        resumed = not self.subagent and record.get("sessionId") not in (None, self._name)
        inherited = opens or resumed or bool(source) or record.get("sessionKind") == "bg"
        facts = (summary.version, summary.trigger, summary.pre_tokens, summary.post_tokens, summary.sidechain)
        self.compactions.append(
            Compaction(identity, summary.at, *facts, inherited, "" if source == identity else source)
        )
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


def _may_be_prompt(line: bytes) -> bool:
    """False for the agent's work, unless it invokes a command that could pass for the person's."""
    work = rfind(line, b'"role":"assistant"') >= 0 or rfind(line, b'"type":"tool_result"') >= 0
    return not work or rfind(line, b'"SlashCommand"') >= 0 or rfind(line, b'"Skill"') >= 0


def _start_of(opening: Opening) -> Opening:
    """As much as a title needs. Of a message, that is what was typed beside a paste and then the paste."""
    if isinstance(opening, Planned) or not opening.pastes:
        return opening._replace(text=opening.text[:_OPENING_LENGTH])
    pasted = opening.pastes[0][:_OPENING_LENGTH]
    return opening._replace(text=pasted, pastes=(pasted,), beside=opening.typed[:_OPENING_LENGTH])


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
