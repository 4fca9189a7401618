"""Decoding from the middle of a file. What a record means can hang on a boundary or a tool call just before it."""

from itertools import islice
from typing import BinaryIO

from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import Summarized
from passdown.transcript.jsonl.records import Cursor, line_starts

_LINES = 12


def context_start(file: BinaryIO, offset: int, floor: int = 0) -> int:
    """Where to begin so as to understand the record at `offset`, but not before `floor`."""
    return max(floor, min(islice(line_starts(file, offset, floor), _LINES + 1), default=floor))


def summary_event(file: BinaryIO, offset: int, *, subagent: bool = False) -> Summarized | None:
    """The compaction whose summary is there, with what its boundary says."""
    events = Decoder(subagent=subagent).read(file, Cursor(context_start(file, offset)), offset + 1)
    return next((event for event in events if isinstance(event, Summarized) and event.at.offset == offset), None)
