"""The messages of one transcript that have some words, found without parsing most of it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import BinaryIO, Literal, NamedTuple

from passdown.errors import Cancelled
from passdown.transcript.decode.context import context_start
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import Event, Place, Planned, Replied, UserMessage, Withdrawn
from passdown.transcript.jsonl.byte_search import BLOCK, count
from passdown.transcript.jsonl.fields import mapping, string
from passdown.transcript.jsonl.records import LINE_LIMIT, Cursor, Record, line_start, open_transcript, read_records
from passdown.transcript.search.prefilter import Needles, one_a_line

Speaker = Literal["user", "assistant"]

# What a queued message became is in the next few records.
_LINES_AFTER = 6
_TAIL, _TIMESTAMP = 4096, re.compile(rb'"timestamp": ?"([0-9T:.+Z-]{10,40})"')
_QUEUE = b'"queue-operation"'


class Message(NamedTuple):
    """`about` is the question that it answers, or its slash command. `source` is its uuid before a fork copied it."""

    at: Place
    speaker: Speaker
    text: str
    about: str
    source: str


def find_messages(
    file: BinaryIO, cursor: Cursor, needles: Needles, matches: Callable[[Message], bool], cancelled: Callable[[], bool]
) -> Iterator[Message | Withdrawn]:
    """Those that pass the needles and match, in file order. A `Withdrawn` takes back one on an earlier line."""
    decoder, queued = Decoder(), False
    for start, marked in _marked_lines(file, needles, cancelled):
        # What becomes of a queued message is told by records that may not repeat it.
        if not (needles.in_line(marked) or (queued and _QUEUE in marked)):
            continue
        _skip_to(file, cursor, context_start(file, start, cursor.offset))
        for record, line, offset in _records(file, cursor, start, _LINES_AFTER if _QUEUE in marked else 0):
            for event in decoder.decode(record, line, offset):
                if isinstance(event, Withdrawn):
                    yield event
                elif (message := _message(event, record)) and matches(message):
                    queued = queued or record.get("type") == "queue-operation"
                    yield message


def messages_on_lines(file: BinaryIO, cursor: Cursor, lines: range) -> list[Message]:
    """Those on these lines, as they stood when the last was written: a queued one counts even if it arrived later."""
    _skip_to(file, cursor, context_start(file, _offset_of_line(file, lines.start)))
    decoder = Decoder()
    found: list[Message] = []
    for record, line, offset in read_records(file, cursor):
        if line >= lines.stop:
            break
        for event in decoder.decode(record, line, offset):
            if isinstance(event, Withdrawn):
                found = [message for message in found if message.at.line != event.line]
            elif line in lines and (message := _message(event, record)):
                found.append(message)
    return found


def _offset_of_line(file: BinaryIO, line: int) -> int:
    """Where the line with this number begins, or the size of the file if it has fewer lines."""
    offset, to_pass = 0, line - 1
    while to_pass and (block := os.pread(file.fileno(), BLOCK, offset)):
        newlines = count(block, b"\n")
        if newlines >= to_pass:
            return offset + len(block) - len(block.split(b"\n", to_pass)[-1])
        offset, to_pass = offset + len(block), to_pass - newlines
    return offset


def last_timestamp(path: str) -> str:
    """The latest near the file's end, if there is one."""
    with suppress(OSError), open_transcript(path, skipping=True) as file:
        tail = os.pread(file.fileno(), _TAIL, max(0, os.fstat(file.fileno()).st_size - _TAIL))
        return max((found[1].decode() for found in _TIMESTAMP.finditer(tail)), default="")
    return ""


def _message(event: Event, record: Record) -> Message | None:
    if not isinstance(event, UserMessage | Replied | Planned):
        return None
    source = string(mapping(record.get("forkedFrom")).get("messageUuid"))
    if isinstance(event, UserMessage):
        return Message(event.at, "user", event.text, event.about, source)
    return Message(event.at, "assistant", event.text, "", source)


def _marked_lines(file: BinaryIO, needles: Needles, cancelled: Callable[[], bool]) -> Iterator[tuple[int, bytes]]:
    """Each line that has a needle, with its offset; and after the first of those, each line of the queue."""
    offset, seen = 0, False
    while block := os.pread(file.fileno(), BLOCK + max(needles.reach, len(_QUEUE)), offset):
        if cancelled():
            raise Cancelled
        hits, end = list(needles.in_block(block)), 0
        if seen := seen or bool(hits):
            hits += one_a_line(block, _QUEUE)
        for hit in sorted(offset + hit for hit in hits):
            if hit >= end:
                newline = block.rfind(b"\n", 0, hit - offset)
                start = offset + newline + 1 if newline >= 0 else line_start(file, offset)
                file.seek(start)
                line = file.readline(LINE_LIMIT)
                end = start + len(line)
                while len(line) == LINE_LIMIT and (rest := file.readline(BLOCK)):
                    end += len(rest)
                    if rest.endswith(b"\n"):
                        break
                yield start, line
        offset = max(offset + BLOCK, end)


def _records(file: BinaryIO, cursor: Cursor, start: int, more: int) -> Iterator[tuple[Record, int, int]]:
    """From the cursor up to the line at `start`, and so many `more` lines."""
    yield from read_records(file, cursor, until=start + 1)
    for _ in range(more):
        yield from read_records(file, cursor, until=cursor.offset + 1)


def _skip_to(file: BinaryIO, cursor: Cursor, offset: int) -> None:
    for start in range(cursor.offset, offset, BLOCK):
        cursor.line += count(os.pread(file.fileno(), min(BLOCK, offset - start), start), b"\n")
    cursor.offset = offset
