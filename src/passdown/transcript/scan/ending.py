"""A session's latest facts, such as its model and context size, read backwards as far as the last reply."""

from typing import BinaryIO, NamedTuple

from passdown.transcript.decode.authorship import from_script
from passdown.transcript.decode.context import summary_event
from passdown.transcript.decode.decoder import Decoder
from passdown.transcript.events import SUMMARY_TITLE, CommandEnded, Located, Measured, Summarized, Titled
from passdown.transcript.jsonl.fields import string
from passdown.transcript.jsonl.records import Cursor, records_backwards
from passdown.transcript.scan.skim import TITLES, Markers, skim

# A longer line is slow to parse, and is nearly always a tool's result.
_LONGEST_LINE = 1 << 20
# The lines that may hold a reply, a compaction ("ompact" has either case of its first letter) or a change of model.
_FACT_MARKERS = Markers(anywhere=(b'"usage"', b"ompact"), in_short_lines=(b"Set model to",))


class Ending(NamedTuple):
    """`timestamp` is the last message's and `replied` the last reply's. It is `headless` if a script sent them."""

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
    """Takes each fact from the last record that has it."""
    timestamp, next_model, headless = "", "", True
    where: Located | None = None
    reply: Measured | None = None
    summary: Summarized | None = None
    passed_user_record = False

    def is_wanted(line: bytes) -> bool:
        return len(line) <= _LONGEST_LINE and (not passed_user_record or _FACT_MARKERS.are_in(line))

    for record, start in records_backwards(file, size, is_wanted):
        passed_user_record = passed_user_record or record.get("type") == "user"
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
    """The titles written after `start`, by rank. The client repeats a title so that it stays near the end."""
    cursor, titles = Cursor(start), {}
    for _ in skim(file, cursor, size, TITLES):
        for event in Decoder().read(file, cursor, until=cursor.offset + 1):
            if isinstance(event, Titled) and event.rank > SUMMARY_TITLE:
                titles[event.rank] = event.text
    return titles
