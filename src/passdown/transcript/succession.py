"""How one session follows another: what the start of the later transcript says, and the end of the earlier."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from passdown.text.notes import brief_in
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.decode.tools import kind_of
from passdown.transcript.events import Continued, Measured, Replied, Summarized, UserMessage
from passdown.transcript.jsonl.fields import blocks, content_of, mapping, sequence, string, text_of
from passdown.transcript.jsonl.records import Cursor, Record, open_transcript, read_records, records_backwards

# How much of a file's start is read.
_HEAD = 1 << 20


class GivenBrief(NamedTuple):
    """A brief in a transcript, from a hook or pasted, at that offset. `origin` is the session that it tells of."""

    origin: str
    text: str
    offset: int


def opening_of(path: str) -> Continued | Summarized | None:
    """What shows that the session began elsewhere: a plan's "clear context", or a fork's copy of a handoff."""
    decoder = Decoder()
    with suppress(OSError), open_transcript(path) as file:
        for record, line, offset in read_records(file, Cursor(), until=_HEAD):
            for event in decoder.decode(record, line, offset):
                if isinstance(event, Continued | Summarized):
                    return event
                if isinstance(event, UserMessage | Replied | Measured):
                    return None
    return None


def given_brief(path: str, session_id: str) -> GivenBrief | None:
    """The first brief of another session near the transcript's start."""
    with suppress(OSError), open_transcript(path) as file:
        for record, _, offset in read_records(file, Cursor(), until=_HEAD, wanted=lambda line: b"[passdown]" in line):
            if (found := brief_in(_shown_to_agent(record))) and found[0] != session_id:
                return GivenBrief(*found, offset)
    return None


def plan_dialog_closed(path: str) -> str | None:
    """If the transcript ends on a plan put to the person: the time of their choice, or "" if none is written yet.

    It is None when the transcript ends on anything else.
    """
    closed = ""
    for record in _last_records(path):
        content = blocks(content_of(record))
        if record.get("type") == "assistant" and not record.get("isSidechain"):
            return closed if any(kind_of(string(block.get("name"))) == "plan" for block in content) else None
        if any(block.get("type") == "tool_result" for block in content):
            closed = string(record.get("timestamp"))
    return None


def app_of(path: str) -> str:
    """What the session last ran in, as Claude Code names it: `cli`, `claude-desktop` and so on."""
    return next(filter(None, (string(record.get("entrypoint")) for record in _last_records(path))), "")


def _last_records(path: str) -> Iterator[Record]:
    """Last first."""
    with suppress(OSError), open_transcript(path) as file:
        yield from (record for record, _ in records_backwards(file, os.fstat(file.fileno()).st_size))


def _shown_to_agent(record: Record) -> str:
    """A prompt's text, or what a hook gave at the start."""
    if record.get("type") == "user" and not record.get("isCompactSummary"):
        return text_of(content_of(record))
    attachment = mapping(record.get("attachment"))
    given = attachment.get("content") if string(attachment.get("type")).startswith("hook_") else ""
    return string(given) or "\n".join(map(string, sequence(given)))
