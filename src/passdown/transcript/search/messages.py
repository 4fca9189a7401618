"""Finding messages in one transcript, by their words or their lines, without parsing most of it."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from passdown.errors import Cancelled
from passdown.text.patterns import lazy
from passdown.text.times import seconds
from passdown.transcript.decode.context import context_start
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import Abandoned, Event, Place, Planned, Replied, UserMessage, Withdrawn
from passdown.transcript.jsonl.byte_search import BLOCK, count
from passdown.transcript.jsonl.fields import mapping, string
from passdown.transcript.jsonl.records import LINE_LIMIT, Cursor, Record, line_start, open_transcript, read_records
from passdown.transcript.search.prefilter import Prefilter, Speaker, one_a_line

# What a queued message became is in the next few records.
_LINES_AFTER = 6
_TAIL = 4096
# "timestamp":"2026-03-02T14:07:31.004Z"
_TIMESTAMP = lazy(r'"timestamp": ?"([0-9T:.+Z-]{10,40})"')
_QUEUE = b'"queue-operation"'


class RecalledMessage(NamedTuple):
    """A message of the person's or the agent's.

    `about` is the question that it answers, or its slash command. `source` is its uuid before a fork copied it.
    """

    at: Place
    speaker: Speaker
    text: str
    about: str
    source: str


def find_messages(
    file: BinaryIO,
    cursor: Cursor,
    prefilter: Prefilter,
    floor: float,
    matches: Callable[[RecalledMessage], bool],
    cancelled: Callable[[], bool],
) -> Iterator[RecalledMessage | Withdrawn | Abandoned]:
    """The messages that match, from the cursor on. The other events take back earlier ones.

    With a `floor`, in seconds since the epoch, those that are older or have no time may be left out.
    """
    decoder, queued = Decoder(), False
    for start, marked in _marked_lines(file, cursor.offset, prefilter, cancelled):
        wanted = prefilter.in_line(marked) and (not floor or _latest_time(marked) >= floor)
        # What becomes of a queued message is told by records that may not repeat it.
        if not (wanted or (queued and _QUEUE in marked)):
            continue
        _skip_to(file, cursor, context_start(file, start, cursor.offset))
        for record, line, offset in _records(file, cursor, start, _LINES_AFTER if _QUEUE in marked else 0):
            for event in decoder.decode(record, line, offset):
                if isinstance(event, Withdrawn | Abandoned):
                    yield event
                elif (message := _message(event, record)) and matches(message):
                    queued = queued or record.get("type") == "queue-operation"
                    yield message


def messages_on_lines(file: BinaryIO, cursor: Cursor, lines: range, session_id: str) -> list[RecalledMessage]:
    """The messages on these lines, as they stood when the last was written: a queued one counts if it arrived later.

    A range leaves out what the person took back or rewound. One line gives whatever is on it.
    """
    _skip_to(file, cursor, context_start(file, _offset_of_line(file, lines.start)))
    decoder = Decoder(session_id="" if cursor.offset else session_id)
    found: list[RecalledMessage] = []
    for record, line, offset in read_records(file, cursor):
        # The prompt that shows a rewind may be the first after the range.
        if line >= lines.stop + _LINES_AFTER:
            break
        for event in decoder.decode(record, line, offset):
            if isinstance(event, Withdrawn | Abandoned):
                if len(lines) > 1 and (line in lines or isinstance(event, Abandoned)):
                    found = [message for message in found if not takes_back(event, message)]
            elif line in lines and (message := _message(event, record)):
                found.append(message)
    return found


def takes_back(event: Withdrawn | Abandoned, message: RecalledMessage) -> bool:
    if isinstance(event, Withdrawn):
        return message.at.line == event.line
    return event.line <= message.at.line < event.at.line


def _offset_of_line(file: BinaryIO, line: int) -> int:
    """Where the line with this number begins, or the size of the file if it has fewer lines."""
    offset, to_pass = 0, line - 1
    while to_pass and (block := os.pread(file.fileno(), BLOCK, offset)):
        newlines = count(block, b"\n")
        if newlines >= to_pass:
            return offset + len(block) - len(block.split(b"\n", to_pass)[-1])
        offset, to_pass = offset + len(block), to_pass - newlines
    return offset


def last_time(path: str) -> float:
    """The latest time that is written near the file's end, or 0."""
    with suppress(OSError), open_transcript(path, skipping=True) as file:
        return _latest_time(os.pread(file.fileno(), _TAIL, max(0, os.fstat(file.fileno()).st_size - _TAIL)))
    return 0


def _latest_time(data: bytes) -> float:
    return max(map(seconds, _TIMESTAMP.findall(data.decode("latin-1"))), default=0)


def _message(event: Event, record: Record) -> RecalledMessage | None:
    if not isinstance(event, UserMessage | Replied | Planned):
        return None
    source = string(mapping(record.get("forkedFrom")).get("messageUuid"))
    if isinstance(event, UserMessage):
        return RecalledMessage(event.at, "user", event.text, event.about, source)
    return RecalledMessage(event.at, "assistant", event.text, "", source)


def _marked_lines(
    file: BinaryIO, offset: int, prefilter: Prefilter, cancelled: Callable[[], bool]
) -> Iterator[tuple[int, bytes]]:
    """Each line that may pass the prefilter, with its offset; and after the first of those, each line of the queue."""
    seen = False
    while block := os.pread(file.fileno(), BLOCK + prefilter.reach, offset):
        if cancelled():
            raise Cancelled
        hits, end = list(prefilter.in_block(block)), 0
        if seen := seen or bool(hits):
            hits += one_a_line(block, _QUEUE)
        for hit in sorted(hits):
            if offset + hit >= end:
                before, after = block.rfind(b"\n", 0, hit), block.find(b"\n", hit)
                start = offset + before + 1 if before >= 0 else line_start(file, offset)
                if before >= 0 and after >= 0:
                    line, end = block[before + 1 : after + 1], offset + after + 1
                else:
                    line, end = _line_at(file, start)
                yield start, line
        offset = max(offset + BLOCK, end)


def _line_at(file: BinaryIO, start: int) -> tuple[bytes, int]:
    """The line that begins there, up to the limit on a line's size, and the offset after all of it."""
    file.seek(start)
    line = rest = file.readline(LINE_LIMIT)
    while rest and not rest.endswith(b"\n"):
        rest = file.readline(BLOCK)
    return line, file.tell()


def _records(file: BinaryIO, cursor: Cursor, start: int, more: int) -> Iterator[tuple[Record, int, int]]:
    """The records from the cursor through the line at `start`, and those of `more` lines after it."""
    yield from read_records(file, cursor, until=start + 1)
    for _ in range(more):
        yield from read_records(file, cursor, until=cursor.offset + 1)


def _skip_to(file: BinaryIO, cursor: Cursor, offset: int) -> None:
    for start in range(cursor.offset, offset, BLOCK):
        cursor.line += count(os.pread(file.fileno(), min(BLOCK, offset - start), start), b"\n")
    cursor.offset = offset
