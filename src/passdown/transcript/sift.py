"""The early part of a long transcript, of which only messages, tasks, plans and handoffs still count.

Every line is checked as JSON, but of most only the few fields are built that show it to be none of those.
"""

import io
import os
import pickle
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, BinaryIO

from msgspec import DecodeError, Raw, Struct, json  # type: ignore[import-not-found, unused-ignore]

from passdown.transcript.answers import ANSWERED, REFUSALS
from passdown.transcript.decoder import Decoder
from passdown.transcript.events import Event
from passdown.transcript.records import Cursor, open_transcript, records_in
from passdown.transcript.tools import is_lasting

# Small enough to stay in the processor's cache between the passes over it.
_BLOCK = 1 << 17
_STEP = 8 << 20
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
        if lines:
            yield from _sifted(decoder, lines, cursor)
        else:  # One that is longer than a block.
            yield from decoder.read(file, cursor, start + 1)
            if cursor.offset == start:
                return


def sift_in_steps(
    decoder: Decoder, path: str, cursor: Cursor, until: int
) -> Iterator[tuple[list[Event], Cursor, bytes]]:
    """For a child process. Each step has the pickled decoder, so that its parent can go on from there by itself."""
    with open_transcript(path) as file:
        reached = -1
        while reached < cursor.offset < until:
            reached = cursor.offset
            events = list(sift(decoder, file, cursor, min(reached + _STEP, until)))
            yield events, cursor, pickle.dumps(decoder, pickle.HIGHEST_PROTOCOL)


def _sifted(decoder: Decoder, lines: list[bytes], cursor: Cursor) -> list[Event]:
    """One loop with no call of ours in it, since it runs for every line of the file."""
    events: list[Event] = []
    attentive, awaits_reply, awaited = decoder.attentive, decoder.awaits_reply, decoder.awaited
    first, offsets, passed = cursor.line, list(accumulate(map(len, lines), initial=cursor.offset)), ""
    sample = -first % _SAMPLED
    for index, line in enumerate(lines):
        try:
            head = _head_of(line)
        except (DecodeError, ValueError, RecursionError):
            head = None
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
            cursor.offset, cursor.line = offsets[index], first + index
            for record, start in records_in(line, cursor):
                events += decoder.decode(record, cursor.line, cursor.offset + start)
            attentive, awaits_reply = decoder.attentive, decoder.awaits_reply
        elif head:
            passed = head.timestamp or passed
    decoder.note_gap(passed)
    cursor.offset, cursor.line = offsets[-1], first + len(lines)
    return events
