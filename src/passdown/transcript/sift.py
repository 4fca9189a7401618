"""The early part of a long transcript, of which only messages, tasks, plans and handoffs still count.

Every line is checked as JSON, but of most only the few fields are built that show it to be none of those.
"""

import io
import os
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, BinaryIO

from msgspec import DecodeError, Raw, Struct, json  # type: ignore[import-not-found, unused-ignore]

from passdown.transcript.answers import ANSWERED, REFUSALS
from passdown.transcript.decoder import Decoder
from passdown.transcript.events import Event
from passdown.transcript.records import Cursor
from passdown.transcript.tools import is_lasting

# Small enough to stay in the processor's cache between the passes over it.
_BLOCK = 1 << 19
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


def sift(decoder: Decoder, file: BinaryIO, cursor: Cursor, until: int) -> Iterator[Event]:
    """Like `decoder.read`, but with only some of the replies, edits and commands."""
    while (start := cursor.offset) < until:
        lines = io.BytesIO(os.pread(file.fileno(), min(_BLOCK, until - start), start)).readlines()
        if lines and not lines[-1].endswith(b"\n"):
            lines.pop()
        first, offsets = cursor.line, list(accumulate(map(len, lines), initial=start))
        for index in _telling(decoder, lines, first):
            cursor.offset, cursor.line = offsets[index], first + index
            yield from decoder.read_line(lines[index], cursor)
        cursor.offset, cursor.line = offsets[-1], first + len(lines)
        if not lines:  # One that is longer than a block.
            yield from decoder.read(file, cursor, start + 1)
            if cursor.offset == start:
                return


def _telling(decoder: Decoder, lines: list[bytes], first: int) -> Iterator[int]:
    """The indexes of the lines to decode. Each must be decoded before the next is asked for."""
    try:
        heads: list[_Head | None] = list(map(_head_of, lines))
    except (DecodeError, ValueError, RecursionError):
        heads = list(map(_head_or_none, lines))
    attentive, awaits_reply = decoder.attentive, decoder.awaits_reply
    awaited, sample = decoder.awaited, -first % _SAMPLED
    passed = ""
    for index, head in enumerate(heads):
        if attentive or head is None:
            tells = True
        elif (kind := head.type) != "assistant" and kind != "user":
            queued = head.attachment is not None and head.attachment.type == "queued_command"
            tells = queued or kind in _TELLING or head.subtype in _TELLING_SYSTEM
        elif not (head.message and type(content := head.message.content) is list and len(content) == 1):
            tells = True
        elif kind == "assistant":
            tells = awaits_reply or is_lasting(content[0].name)
            if index >= sample:
                tells, sample = True, sample + _SAMPLED
        elif (block := content[0]).type != "tool_result" or block.tool_use_id in awaited:
            tells = True
        elif type(details := head.details) is _Details and not block.is_error:
            tells = details.answers
        else:
            tells = bool(_RELAYED.search(memoryview(block.content), 0, _OPENING))
        if tells:
            decoder.note_gap(passed)
            yield index
            attentive, awaits_reply = decoder.attentive, decoder.awaits_reply
        elif head:
            passed = head.timestamp or passed
    decoder.note_gap(passed)


def _head_or_none(line: bytes) -> _Head | None:
    try:
        return _head_of(line)  # type: ignore[no-any-return, unused-ignore]
    except (DecodeError, ValueError, RecursionError):
        return None
