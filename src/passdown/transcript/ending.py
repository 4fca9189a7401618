"""The state at a transcript's end, read backwards as far as the last reply."""

import io
import os
from typing import BinaryIO, NamedTuple

from passdown.transcript.decoder import Decoder
from passdown.transcript.events import Located, Measured, Summarized, Titled
from passdown.transcript.fields import mapping, string
from passdown.transcript.records import Cursor, Record, line_starts, read_records
from passdown.transcript.skim import TITLES, Markers, skim

_FARTHEST, _LONGEST_LINE = 16 << 20, 1 << 20
_MOST_RECORDS = 400
_SCRIPTS = ("sdk", "mcp", "claude-code-github-action")
# Behind the last message, only a reply or a compaction has more to tell.
_TELLING = Markers((b'"usage"', b"ompact"), ())


class Ending(NamedTuple):
    timestamp: str = ""
    branch: str = ""
    model: str = ""
    tokens: int | None = None
    version: str = ""
    cwd: str = ""
    headless: bool = True


def from_script(record: Record) -> bool:
    """Whether a message is from `claude -p`, the SDK or CI. Remote Control has their mark, but also a person's."""
    if not string(record.get("entrypoint")).startswith(_SCRIPTS):
        return False
    return record.get("promptSource") not in ("typed", "queued") and not (
        mapping(record.get("origin")).get("kind") == "human" and record.get("promptSource") != "sdk"
    )


def read_ending(file: BinaryIO, size: int, *, subagent: bool) -> Ending:
    timestamp = branch = model = version = cwd = ""
    headless = True
    tokens: int | None = None
    decoder = Decoder(subagent=subagent)
    for record in _from_last_reply(file, size, subagent):
        if record.get("type") in ("user", "assistant"):
            timestamp = string(record.get("timestamp")) or timestamp
            headless = headless and from_script(record)
        for event in decoder.decode(record, 0, 0):
            match event:
                case Located():
                    branch, version, cwd = event.branch, event.version, event.cwd
                case Measured():
                    tokens, model = event.tokens, event.model
                case Summarized(sidechain=False):
                    tokens = event.post_tokens
    return Ending(timestamp, branch, model, tokens, version, cwd, headless)


def late_titles(file: BinaryIO, start: int, size: int) -> dict[int, str]:
    """By rank, those written after `start`. The client repeats a title so that it stays near the end."""
    cursor, titles = Cursor(start), {}
    for _ in skim(file, cursor, size, TITLES):
        for event in Decoder().read(file, cursor, until=cursor.offset + 1):
            if isinstance(event, Titled) and event.rank > 1:  # An old-style one is mostly another session's.
                titles[event.rank] = event.text
    return titles


def _from_last_reply(file: BinaryIO, size: int, subagent: bool) -> list[Record]:
    records: list[Record] = []
    end, dated = size, False
    for start in line_starts(file, size, max(0, size - _FARTHEST)):
        line = os.pread(file.fileno(), end - start, start) if end - start <= _LONGEST_LINE else b""
        if line and (not dated or _TELLING.mark(line)):
            found = [record for record, _, _ in read_records(io.BytesIO(line), Cursor())]
            records[:0] = found
            dated = dated or any(record.get("type") == "user" for record in found)
            if len(records) >= _MOST_RECORDS or any(_measures(record, subagent) for record in found):
                break
        end = start
    return records


def _measures(record: Record, subagent: bool) -> bool:
    if record.get("type") != "assistant":
        return False
    return any(isinstance(event, Measured) for event in Decoder(subagent=subagent).decode(record, 0, 0))
