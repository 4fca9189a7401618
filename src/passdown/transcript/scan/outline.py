"""What a listing shows of a transcript: its folder, titles, first prompts and compactions.

The head of the file is read line by line, up to the first prompts. After that only lines with a marker are parsed, and
the few that follow a compaction.
"""

import zlib
from collections.abc import Callable
from typing import BinaryIO, NamedTuple

from passdown.transcript.decode.authorship import from_script
from passdown.transcript.decode.decoder import LEAD_IN, Decoder, flags_summaries, is_summary
from passdown.transcript.events import (
    SUMMARY_TITLE,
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
from passdown.transcript.jsonl.fields import content_of, mapping, string, text_of
from passdown.transcript.jsonl.records import Cursor, Record, read_records
from passdown.transcript.scan.skim import TITLES, Markers, skim, uuids_in

# "ompact" serves for the boundary, the summary's flag and the command. Titles and moves are short records.
_MARKERS = Markers(anywhere=(b"ompact",), in_short_lines=(*TITLES.in_short_lines, b'"relocated"'))
# The oldest clients put no flag on a summary, so it is found by its first words.
_UNFLAGGED_MARKERS = _MARKERS._replace(anywhere=(*_MARKERS.anywhere, LEAD_IN.encode()))
# The first prompt is looked for among this many messages, and the next ones in this many lines after it.
_HEAD_MESSAGES = 1000
_HEAD_LINES = 60
_MOST_OPENINGS = 5
_OPENING_LENGTH = 600
_MOST_SUMMARY_TITLES = 64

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
    """The outline of one transcript. `read` goes on where it stopped, as the file grows.

    It is `headless` while all that was read came from a script. `failed` has the id of each `/compact` that failed.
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
        # The ids of the summaries and `/compact` commands seen, since the client may write them again.
        self._summaries: set[str] = set()
        self._commands: set[str] = set()
        # Each `summary` title by the uuid that it describes. It counts only if a record in this file has that uuid.
        self._summary_titles: dict[str, str] = {}
        self._searched_until = 0
        self._in_head = True
        self._conversed = False
        self._messages = 0
        # After a summary come its `/compact` command with the focus, or the reply that names the model.
        self._wants_command = self._wants_model = False
        # The last compaction without its command, and the command's id, in case its output says that it failed.
        self._before_command: tuple[Compaction, str] | None = None
        # It is set while every line is parsed: in the head, and while more of a compaction is expected.
        self._decoder: Decoder | None = Decoder(subagent=subagent)

    def read(self, file: BinaryIO, until: int, names_it: Callable[[Opening], bool]) -> None:
        """Take in the lines that start before `until`. No prompt is kept after the first that `names_it`."""
        while self._in_head and self.cursor.offset < until:
            known = len(self.openings)
            if not self._read_line(file, _may_be_prompt if known and not self._expects_more else None):
                break
            if any(map(names_it, self.openings[known:])) or len(self.openings) >= _MOST_OPENINGS:
                self._in_head = False
                self._decoder = self._decoder if self._expects_more else None
        self._read_while_needed(file, until)
        if not self._decoder:
            markers = _MARKERS if flags_summaries(self.version) else _UNFLAGGED_MARKERS
            for _ in skim(file, self.cursor, until, markers):
                self._read_line(file, markers.are_in)
                self._read_while_needed(file, until)
        if self._summary_titles and max(self.titles, default=0) <= SUMMARY_TITLE:
            self._choose_summary_title(file)

    @property
    def _expects_more(self) -> bool:
        """Whether the next lines may still add to the last compaction."""
        awaited = self._decoder and self._decoder.awaits_summary
        return bool(self._wants_command or self._wants_model or self._before_command or awaited)

    def _read_while_needed(self, file: BinaryIO, until: int) -> None:
        while self._decoder and self.cursor.offset < until:
            if not self._read_line(file):
                return

    def _read_line(self, file: BinaryIO, wanted: Callable[[bytes], bool] | None = None) -> bool:
        """Takes in one line, and returns whether there was one."""
        start = self.cursor.offset
        decoder = self._decoder = self._decoder or Decoder(subagent=self.subagent)
        for record, line, offset in read_records(file, self.cursor, until=start + 1, wanted=wanted):
            if record.get("type") in ("user", "assistant"):
                self._take_message(record)
            for event in decoder.decode(record, line, offset):
                self._take(event, record)
        if self._in_head and self.openings:
            self._in_head = self.cursor.line <= self.openings[0].at.line + _HEAD_LINES
        self._in_head = self._in_head and self._messages <= _HEAD_MESSAGES
        self._decoder = decoder if self._in_head or self._expects_more else None
        return self.cursor.offset > start

    def _take_message(self, record: Record) -> None:
        self._messages += 1
        self.session_id = self.session_id or string(record.get("sessionId"))
        self.headless = self.headless and from_script(record)
        self.background = self.background or record.get("sessionKind") == "bg"

    def _choose_summary_title(self, file: BinaryIO) -> None:
        """Takes the last `summary` title whose record is in this file, and forgets the earlier ones."""
        found = uuids_in(file, self._searched_until, self.cursor.offset, self._summary_titles)
        self._searched_until = self.cursor.offset
        for index, leaf in reversed(list(enumerate(self._summary_titles))):
            if leaf in found:
                self.titles[SUMMARY_TITLE] = self._summary_titles[leaf]
                self._summary_titles = dict(list(self._summary_titles.items())[index + 1 :])
                return

    def _take(self, event: Event, record: Record) -> None:
        match event:
            case Located():
                if self._in_head:
                    self.version = self.version or event.version
                self.cwd = event.cwd if event.moved else self.cwd or event.cwd
            case Titled() if event.rank == SUMMARY_TITLE and (leaf := string(record.get("leafUuid"))):
                self._summary_titles.pop(leaf, None)
                self._summary_titles[leaf], self._searched_until = event.text[:_OPENING_LENGTH], 0
                if len(self._summary_titles) > _MOST_SUMMARY_TITLES:
                    del self._summary_titles[next(iter(self._summary_titles))]
            case Titled():
                self.titles[event.rank] = event.text[:_OPENING_LENGTH]
            case Cleared() if self._in_head:
                self.openings = [opening for opening in self.openings if opening.at.line >= event.line]
            case Summarized():
                self._take_summary(event, record)
            case CompactTyped():
                self._take_command(event)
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

    def _take_summary(self, summary: Summarized, record: Record) -> None:
        identity = summary_id(summary)
        if identity in self._summaries:
            return
        self._summaries.add(identity)
        self.texts[identity] = summary.text
        source = string(mapping(record.get("forkedFrom")).get("messageUuid"))
        opens_file = self._in_head and not self._conversed and not self.compactions
        # An old client resumes into a new file, where the copied records keep their session's id.
        resumed = not self.subagent and record.get("sessionId") not in (None, self._name)
        inherited = opens_file or resumed or bool(source) or record.get("sessionKind") == "bg"
        facts = (summary.version, summary.trigger, summary.pre_tokens, summary.post_tokens, summary.sidechain)
        self.compactions.append(
            Compaction(identity, summary.at, *facts, inherited, "" if source == identity else source)
        )
        self._wants_command = summary.trigger != "auto" and not summary.direction and not summary.sidechain
        self._wants_model, self._before_command = summary.trigger == "auto" and not summary.sidechain, None

    def _take_command(self, command: CompactTyped) -> None:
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
    """The opening, cut to what a title needs: the start of its typed words, and of its first paste."""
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
            text = text_of(content_of(record))
            if summary_id(Summarized(at, text)) == identity:
                return text
    return None
