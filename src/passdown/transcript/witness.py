"""A second look at a transcript, before saying that something is not in it."""

from collections.abc import Iterator
from typing import BinaryIO

from passdown.transcript.fields import blocks, mapping, string, text_of
from passdown.transcript.records import Cursor, read_records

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
