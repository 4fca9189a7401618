"""Whether a session is waiting for a subagent, read from the end of its transcript."""

import io
import os

from passdown.transcript.decode.tools import kind_of
from passdown.transcript.jsonl.fields import blocks, mapping, string
from passdown.transcript.jsonl.records import Cursor, line_starts, open_transcript, read_records

_FARTHEST = 2 << 20


def delegating_version(path: str) -> str:
    """The client's version if the last reply called a subagent that has not reported yet, else empty."""
    answered: set[str] = set()
    reply = None
    with open_transcript(path) as file:
        end = os.fstat(file.fileno()).st_size
        for start in line_starts(file, end, max(0, end - _FARTHEST)):
            line, end = os.pread(file.fileno(), end - start, start), start
            for record, _, _ in read_records(io.BytesIO(line), Cursor()):
                if record.get("isSidechain") or record.get("type") not in ("user", "assistant"):
                    continue
                message = mapping(record.get("message"))
                content = blocks(message.get("content"))
                if record["type"] == "user":
                    if not (results := {string(block.get("tool_use_id")) for block in content} - {""}):
                        return ""
                    answered |= results
                    continue
                # A reply with several calls is written as several records.
                reply = reply or string(message.get("id")) or string(record.get("uuid"))
                if reply not in (message.get("id"), record.get("uuid")):
                    return ""
                if any(
                    kind_of(string(b.get("name"))) == "delegate" and string(b.get("id")) not in answered
                    for b in content
                ):
                    return string(record.get("version"))
    return ""
