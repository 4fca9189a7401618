"""The state at a transcript's end, read backwards as far as the last reply."""

import io
import os
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO, NamedTuple

from passdown.transcript.decode.authorship import from_script
from passdown.transcript.decode.context import summary_event
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import CommandEnded, Located, Measured, Summarized, Titled
from passdown.transcript.jsonl.fields import string
from passdown.transcript.jsonl.records import Cursor, Record, line_starts, read_records
from passdown.transcript.scan.skim import TITLES, Markers, skim

_FARTHEST = 16 << 20
_LONGEST_LINE = 1 << 20
MOST_RECORDS = 400
# Behind the last message, only a reply, a compaction or a change of model has more to tell.
_TELLING = Markers((b'"usage"', b"ompact"), (b"Set model to",))


class Ending(NamedTuple):
    timestamp: str = ""
    branch: str = ""
    model: str = ""
    tokens: int | None = None
    version: str = ""
    cwd: str = ""
    headless: bool = True
    replied: str = ""
    # The model that `/model` has chosen since the last reply.
    next_model: str = ""


def read_ending(file: BinaryIO, size: int, *, subagent: bool) -> Ending:
    """Each fact is that of the last record that has it."""
    timestamp, next_model, headless = "", "", True
    where: Located | None = None
    reply: Measured | None = None
    summary: Summarized | None = None
    for start, record in islice(records_backwards(file, size), MOST_RECORDS):
        if record.get("type") in ("user", "assistant"):
            timestamp = timestamp or string(record.get("timestamp"))
            headless = headless and from_script(record)
        elif where and record.get("subtype") != "local_command":
            continue
        for event in Decoder(subagent=subagent).decode(record, 0, start):
            match event:
                case Located(moved=False):
                    where = where or event
                case CommandEnded():
                    next_model = next_model or event.model
                case Measured():
                    reply = event
                case Summarized(sidechain=False) if not summary:
                    summary = summary_event(file, start, subagent=subagent) or event
        if reply:
            break
    tokens = summary.post_tokens if summary else reply.tokens if reply else None
    model, replied = (reply.model, reply.at.timestamp) if reply else ("", "")
    ending = Ending(timestamp, model=model, tokens=tokens, headless=headless, replied=replied, next_model=next_model)
    return ending._replace(branch=where.branch, version=where.version, cwd=where.cwd) if where else ending


def late_titles(file: BinaryIO, start: int, size: int) -> dict[int, str]:
    """By rank, those written after `start`. The client repeats a title so that it stays near the end."""
    cursor, titles = Cursor(start), {}
    for _ in skim(file, cursor, size, TITLES):
        for event in Decoder().read(file, cursor, until=cursor.offset + 1):
            if isinstance(event, Titled) and event.rank > 1:  # An old-style one is mostly another session's.
                titles[event.rank] = event.text
    return titles


def records_backwards(file: BinaryIO, size: int, *, skimming: bool = True) -> Iterator[tuple[int, Record]]:
    """The records with their offsets, last first. When `skimming`, before the last user record only telling ones."""
    end, dated = size, False
    for start in line_starts(file, size, max(0, size - _FARTHEST)):
        line = os.pread(file.fileno(), end - start, start) if 0 < end - start <= _LONGEST_LINE else b""
        if line and (not dated or _TELLING.mark(line)):
            for record, _, offset in reversed(list(read_records(io.BytesIO(line), Cursor()))):
                dated = skimming and (dated or record.get("type") == "user")
                yield start + offset, record
        end = start
