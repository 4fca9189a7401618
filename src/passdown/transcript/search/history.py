"""Claude Code's `history.jsonl`, which keeps every typed prompt after the transcripts have been deleted."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from passdown.text.patterns import lazy
from passdown.text.times import iso
from passdown.transcript.decode.authorship import event_of
from passdown.transcript.events import Place, UserMessage
from passdown.transcript.jsonl.fields import mapping, string
from passdown.transcript.jsonl.records import Cursor, Record, open_transcript, read_records
from passdown.transcript.search.messages import RecalledMessage

# [Pasted text #1 +12 lines]
_PASTE = lazy(r"\[Pasted text #([0-9]{1,9})[^\]\n]{0,40}\]")


class HistoryRow(NamedTuple):
    """One thing that was typed in a session. `cwd` is the folder that the session ran in."""

    session_id: str
    cwd: str
    record: Record
    line: int
    offset: int

    def message(self) -> RecalledMessage | None:
        """The prompt, or None for a shell command or an order to the client. A long paste keeps its placeholder."""
        pastes = mapping(self.record.get("pastedContents"))
        typed = string(self.record.get("display")).strip()
        text = _PASTE.sub(lambda found: string(mapping(pastes.get(found[1])).get("content")) or found[0], typed)
        at = Place(self.line, self.offset, "", _timestamp(self.record.get("timestamp")))
        for_client = typed.startswith("/") and not isinstance(event_of(text, at, "typed", "queue"), UserMessage)
        return None if for_client or not typed or typed.startswith("!") else RecalledMessage(at, "user", text, "", "")


def read_history(path: str, cursor: Cursor) -> Iterator[HistoryRow]:
    """The rows that name their session, which those of old clients do not. Raises OSError."""
    with open_transcript(path) as file:
        for record, line, offset in read_records(file, cursor):
            if session_id := string(record.get("sessionId")):
                yield HistoryRow(session_id, string(record.get("project")), record, line, offset)


def _timestamp(milliseconds: object) -> str:
    if isinstance(milliseconds, int | float):
        with suppress(ValueError, OverflowError, OSError):
            return iso(milliseconds / 1000)
    return ""
