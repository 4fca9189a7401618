"""Going back to the file for what the ledger does not keep: a long message, and all that a quotation may be from."""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from passdown.transcript.decode.authorship import is_from_peer, source_of
from passdown.transcript.decode.context import context_start
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import Delegated, Planned, UserMessage, Withdrawn
from passdown.transcript.jsonl.fields import content_of, text_of
from passdown.transcript.jsonl.reader import is_subagent
from passdown.transcript.jsonl.records import Cursor, open_transcript, read_records

_HEAD = 1 << 20


def begins_midway(file: BinaryIO) -> bool:
    """Whether the first record follows one that is in another file, as when a session is resumed from elsewhere."""
    for record, _, _ in read_records(file, Cursor(), until=_HEAD):
        if record.get("uuid") and "parentUuid" in record:
            return bool(record["parentUuid"])
    return False


def user_side(file: BinaryIO, start: int, end: int, *, subagent: bool = False) -> Iterator[str]:
    """The person's words, whole, and what the client shows the model in their name: skills, hooks and notifications.

    Other sessions' messages, scheduled prompts and a wrapper app's instructions are not among them.
    """
    decoder = Decoder(subagent=subagent)
    queued: dict[int, str] = {}
    for record, line, offset in read_records(file, Cursor(start), until=end):
        events = decoder.decode(record, line, offset)
        for event in events:
            if isinstance(event, Withdrawn):
                queued.pop(event.line, None)
            elif isinstance(event, UserMessage) and event.via == "queue":
                queued[line] = event.text
            elif isinstance(event, UserMessage):
                yield f"{event.about} {event.text}"
            elif isinstance(event, Planned):
                yield event.text
        if record.get("type") in ("user", "system") and not any(isinstance(e, Withdrawn | UserMessage) for e in events):
            text = text_of(record.get("content") or content_of(record))
            by_job = any(isinstance(event, Delegated) for event in events)
            if text and not is_from_peer(text) and (by_job or source_of(record) != "other"):
                yield text
    yield from queued.values()


def whole_message(path: str, message: UserMessage) -> UserMessage:
    """The message with all of its text. It stays clipped if the file no longer holds it there."""
    if message.clipped and message.at.line:  # An inherited one is in another file.
        with suppress(OSError), open_transcript(path) as file:
            cursor = Cursor(context_start(file, message.at.offset))
            for event in Decoder(subagent=is_subagent(path)).read(file, cursor, message.at.offset + 1):
                if isinstance(event, UserMessage) and _is_same(event, message):
                    return event._replace(at=message.at, about=message.about)
    return message


def _is_same(read: UserMessage, kept: UserMessage) -> bool:
    """Read alone, an answer may lack its question, which is in the call."""
    is_alike = read.about == kept.about if read.about else read.text.startswith(kept.text.partition("\n")[0])
    return read.at[1:] == kept.at[1:] and is_alike
