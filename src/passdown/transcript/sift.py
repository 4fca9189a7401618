"""The early part of a long transcript, of which only messages, tasks, plans and handoffs still count.

Every line is checked as JSON, but of most only the few fields are built that show it to be none of those.
"""

import io
import os
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, BinaryIO, NamedTuple

from msgspec import DecodeError, Raw, Struct, json  # type: ignore[import-not-found, unused-ignore]

from passdown.transcript.decode.answers import ANSWERED, REFUSALS
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.decode.tools import is_lasting
from passdown.transcript.events import Event
from passdown.transcript.jsonl.records import Cursor, records_in

# Small enough to stay in the processor's cache between the passes over it.
_BLOCK = 1 << 17
# One reply in so many lines is read for the size of the context.
_SAMPLED = 256
# A result that passes on the person's words says so in its first bytes.
_OPENING = 120
_RELAYED = re.compile(b"|".join(re.escape(opening.encode()) for opening in (*ANSWERED, *REFUSALS)))
_TELLING = frozenset(("queue-operation", "relocated", "pr-link"))
_TELLING_SYSTEM = frozenset(("compact_boundary", "local_command", "scheduled_task_fire"))


class _Block(Struct, gc=False):  # type: ignore[call-arg, misc, unused-ignore]
    type: str = ""
    name: str = ""
    tool_use_id: str = ""
    is_error: bool | None = None
    content: Raw = Raw()


class _Part(Struct, gc=False):  # type: ignore[call-arg, misc, unused-ignore]
    content: list[_Block] | str = ""


class _Details(Struct, gc=False):  # type: ignore[call-arg, misc, unused-ignore]
    type: Any = None
    answers: Any = None


class _Head(Struct, gc=False, rename={"details": "toolUseResult"}):  # type: ignore[call-arg, misc, unused-ignore]
    type: str = ""
    subtype: str = ""
    timestamp: str = ""
    message: _Part | None = None
    attachment: _Details | None = None
    details: _Details | list[Raw] | str | None = None


_head_of = json.Decoder(_Head).decode
# A line that does not fit that shape is read in full.
_UNREAD = _Head("user")
_REPLY = False


class Lines(NamedTuple):
    """A run of whole lines. `offsets` has the start of each, and then the end of the last.

    A line's mark is True if it always matters, `_REPLY` for the agent's, its call's id for a result, and else None.
    """

    offsets: list[int]
    marks: list[str | bool | None]
    timestamps: list[str]


def marked(file: BinaryIO, start: int, line: int, until: int) -> Iterator[Lines]:
    """The lines from that offset and number on. It needs no decoder, so a child process can do it ahead of one."""
    while start < until:
        lines = io.BytesIO(os.pread(file.fileno(), min(_BLOCK, until - start), start)).readlines()
        if lines and not lines[-1].endswith(b"\n"):
            lines.pop()
        if lines:
            found = Lines(list(accumulate(map(len, lines), initial=start)), *_marks(lines, -line % _SAMPLED))
        elif end := _end_of_line(file, start):  # One that is longer than a block.
            found = Lines([start, end], [True], [""])
        else:
            return
        start, line = found.offsets[-1], line + len(found.marks)
        yield found


def sift(decoder: Decoder, file: BinaryIO, cursor: Cursor, lines: Lines) -> list[Event]:
    """Like `decoder.read`, but with only some of the replies, edits and commands."""
    events: list[Event] = []
    attentive, awaits_reply, awaited = decoder.attentive, decoder.awaits_reply, decoder.awaited
    (offsets, marks, timestamps), first, passed = lines, cursor.line, ""
    for index, mark in enumerate(marks):
        if mark is True or attentive or (awaits_reply if mark is _REPLY else mark in awaited):
            decoder.note_gap(passed)
            offset, length = offsets[index], offsets[index + 1] - offsets[index]
            cursor.offset, cursor.line = offset, first + index
            if length > _BLOCK:
                events += decoder.read(file, cursor, offset + 1)
            else:
                for record, start in records_in(os.pread(file.fileno(), length, offset), cursor):
                    events += decoder.decode(record, cursor.line, offset + start)
            attentive, awaits_reply = decoder.attentive, decoder.awaits_reply
        else:
            passed = timestamps[index] or passed
    decoder.note_gap(passed)
    cursor.offset, cursor.line = offsets[-1], first + len(marks)
    return events


def _marks(lines: list[bytes], sample: int) -> tuple[list[str | bool | None], list[str]]:
    """One loop with no call of ours in it, since it runs for every line of the file."""
    marks: list[str | bool | None] = []
    timestamps = []
    for line in lines:
        try:
            head = _head_of(line)
        except (DecodeError, ValueError, RecursionError):
            head = _UNREAD
        if (kind := head.type) != "assistant" and kind != "user":
            queued = head.attachment is not None and head.attachment.type == "queued_command"
            marks.append(queued or kind in _TELLING or head.subtype in _TELLING_SYSTEM or None)
        elif not (head.message and type(content := head.message.content) is list and len(content) == 1):
            marks.append(True)
        elif kind == "assistant":
            if sampled := len(marks) >= sample:
                sample += _SAMPLED
            marks.append(sampled or is_lasting(content[0].name) or _REPLY)
        elif (block := content[0]).type != "tool_result":
            marks.append(True)
        elif type(details := head.details) is _Details and not block.is_error:
            marks.append(bool(details.answers) or block.tool_use_id)
        else:
            marks.append(bool(_RELAYED.search(memoryview(block.content), 0, _OPENING)) or block.tool_use_id)
        timestamps.append(head.timestamp)
    return marks, timestamps


def _end_of_line(file: BinaryIO, offset: int) -> int | None:
    while block := os.pread(file.fileno(), _BLOCK, offset):
        if (found := block.find(b"\n")) >= 0:
            return offset + found + 1
        offset += len(block)
    return None
