"""Going back to the file for what the ledger does not keep: a long message, and all that a quotation may be from."""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from passdown.transcript.decoder import Decoder
from passdown.transcript.events import UserMessage
from passdown.transcript.fields import blocks, mapping, string, text_of
from passdown.transcript.reader import is_subagent
from passdown.transcript.records import Cursor, open_transcript, read_records

_HEAD = 1 << 20
_RELAYS = ("The user doesn't want to", "User has answered", "User has approved", "Your questions have been answered")


def begins_midway(file: BinaryIO) -> bool:
    """Whether the first record follows one that is in another file, as when a session is resumed from elsewhere."""
    for record, _, _ in read_records(file, Cursor(), until=_HEAD):
        if record.get("uuid") and "parentUuid" in record:
            return bool(record["parentUuid"])
    return False


def user_side(file: BinaryIO, start: int, end: int) -> Iterator[str]:
    """Every text that the model could take for the person's, whole: also skills, hooks and what was taken back."""
    for record, _, _ in read_records(file, Cursor(start), until=end):
        if record.get("type") == "user":
            for block in blocks(mapping(record.get("message")).get("content")):
                text = string(block.get("text"))
                if text or (text := text_of(block.get("content"))).startswith(_RELAYS):
                    yield text
        elif record.get("type") in ("queue-operation", "system"):
            yield text_of(record.get("content"))
        elif record.get("type") == "attachment":
            yield text_of(mapping(record.get("attachment")).get("prompt"))


def whole_message(path: str, message: UserMessage) -> UserMessage:
    """The message with all of its text. It stays clipped if the file no longer holds it there."""
    if message.clipped:
        with suppress(OSError), open_transcript(path) as file:
            for event in Decoder(subagent=is_subagent(path)).read(
                file, Cursor(message.at.offset), message.at.offset + 1
            ):
                if isinstance(event, UserMessage) and (event.at[1:], event.about) == (message.at[1:], message.about):
                    return event._replace(at=message.at)
    return message
