"""A transcript as turns to read, a window at a time, from any offset."""

from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, Literal, NamedTuple

import orjson

from passdown.transcript.decode.decoder import Decoder, is_summary
from passdown.transcript.events import CompactTyped, Event, Planned, UserMessage, Withdrawn
from passdown.transcript.jsonl.fields import blocks, mapping, string, text_of
from passdown.transcript.jsonl.records import Cursor, Record, line_start, read_records

TurnKind = Literal["prompt", "reply", "tool", "compaction"]

_TITLES = {"queue": "mid-turn", "refusal": "refusing", "answer": "answering"}
_STEP = 1 << 17
_TURNS_EACH_WAY = 80
_LONGEST = 50_000
# The argument that says most about a call.
_SUBJECTS = ("command", "file_path", "path", "pattern", "url", "query", "subject", "description", "skill", "prompt")


class Turn(NamedTuple):
    """`offset` and `part` identify it. A tool call has its `title`, its input as `text`, and its result."""

    offset: int
    part: int
    kind: TurnKind
    timestamp: str
    text: str
    title: str = ""
    call: str = ""
    result: str | None = None
    failed: bool = False
    result_offset: int = -1


class Window(NamedTuple):
    turns: tuple[Turn, ...]
    at_start: bool
    at_end: bool
    size: int


def read_window(file: BinaryIO, offset: int, size: int, *, subagent: bool) -> Window:
    """The turns around an offset."""
    start = middle = line_start(file, min(offset, size))
    before = 0
    while start > 0 and before < _TURNS_EACH_WAY:
        start, stop = line_start(file, max(0, start - _STEP)), start
        before += len(_read(file, Cursor(start), stop, subagent))
    cursor = Cursor(start)
    turns = _read(file, cursor, size, subagent, enough=(middle, before + _TURNS_EACH_WAY * 2))
    return Window(_joined(turns), start == 0, cursor.offset >= size or len(turns) < before + _TURNS_EACH_WAY * 2, size)


def find_turn(
    file: BinaryIO,
    offset: int,
    size: int,
    wanted: Callable[[Turn], bool],
    *,
    backwards: bool,
    subagent: bool,
    cancelled: Callable[[], bool],
) -> Turn | None:
    """The nearest wanted turn in a record after the one at `offset`, or before it. Results count as turns here."""
    edge = line_start(file, min(offset, size))
    while (edge > 0 if backwards else edge < size) and not cancelled():
        if backwards:
            edge, stop = line_start(file, max(0, edge - _STEP * 8)), edge
            turns = [turn for turn in _read(file, Cursor(edge), stop, subagent) if turn.offset < offset][::-1]
        else:
            cursor = Cursor(edge)
            turns = [t for t in _read(file, cursor, min(size, edge + _STEP * 8), subagent) if t.offset > offset]
            edge = cursor.offset if cursor.offset > edge else size
        if found := next(filter(wanted, turns), None):
            return found
    return None


def _read(
    file: BinaryIO, cursor: Cursor, until: int, subagent: bool, enough: tuple[int, int] | None = None
) -> list[Turn]:
    """The decoder says whose words are the person's. `enough` is an offset to pass, and a number of turns."""
    decoder, turns, lines = Decoder(subagent=subagent), list[Turn](), dict[int, int]()
    for record, line, offset in read_records(file, cursor, until=until):
        turns += _turns(record, offset, subagent)
        for part, event in enumerate(decoder.decode(record, line, offset)):
            if isinstance(event, Withdrawn):
                turns = [turn for turn in turns if turn.offset != lines.get(event.line)]
            elif spoken := _spoken(event):
                lines[line] = offset
                turns.append(Turn(offset, -part, "prompt", event.at.timestamp, _bounded(spoken[0]), spoken[1]))
        if enough and offset >= enough[0] and len(turns) >= enough[1]:
            break
    return turns


def _turns(record: Record, offset: int, subagent: bool) -> Iterator[Turn]:
    kind, timestamp = record.get("type"), string(record.get("timestamp"))
    content = mapping(record.get("message")).get("content")
    if kind == "user" and is_summary(record):
        yield Turn(offset, 0, "compaction", timestamp, _bounded(text_of(content)))
    elif record.get("isSidechain") and not subagent:
        return
    elif kind == "assistant":
        for part, block in enumerate(blocks(content)):
            if block.get("type") == "tool_use":
                title, text = _call(string(block.get("name")), mapping(block.get("input")))
                yield Turn(offset, part, "tool", timestamp, text, title, string(block.get("id")))
            elif block.get("type") == "text" and (text := string(block.get("text")).strip()):
                yield Turn(offset, part, "reply", timestamp, _bounded(text))
    elif kind == "user" and not record.get("isMeta"):
        for part, block in enumerate(blocks(content), 1):
            if block.get("type") == "tool_result":
                call, result = string(block.get("tool_use_id")), _bounded(text_of(block.get("content")))
                yield Turn(
                    offset, part, "tool", timestamp, "", "Result", call, result, bool(block.get("is_error")), offset
                )


def _spoken(event: Event) -> tuple[str, str] | None:
    """Its text and title, if it is the person's."""
    match event:
        case UserMessage():
            return f"{event.about} {event.text}".strip(), _TITLES.get(event.via, "")
        case Planned():
            return event.text, "approved plan"
        case CompactTyped():
            return f"/compact {event.focus}".strip(), ""
    return None


def subject_of(given: dict[str, Any]) -> str:
    """The argument that says most about a tool call."""
    return next((string(given[key]) for key in _SUBJECTS if string(given.get(key))), "")


def _call(name: str, given: dict[str, Any]) -> tuple[str, str]:
    subject = subject_of(given)
    arguments = (f"{key}: {value if isinstance(value, str) else _json(value)}" for key, value in given.items())
    return f"{name.rpartition('__')[2]} {subject[:300]}".strip(), _bounded("\n".join(arguments))


def _json(value: object) -> str:
    try:
        return orjson.dumps(value).decode()
    except TypeError:
        return "…"


def _bounded(text: str) -> str:
    if len(text) <= _LONGEST:
        return text
    half = _LONGEST // 2
    return f"{text[:half]}\n… {len(text) - _LONGEST:,} characters left out …\n{text[-half:]}"


def _joined(turns: list[Turn]) -> tuple[Turn, ...]:
    """Each result folded into its call."""
    joined: list[Turn] = []
    calls: dict[str, int] = {}
    for turn in turns:
        if turn.result is not None and turn.call in calls:
            index = calls.pop(turn.call)
            joined[index] = joined[index]._replace(result=turn.result, failed=turn.failed, result_offset=turn.offset)
        else:
            if turn.kind == "tool" and turn.result is None:
                calls[turn.call] = len(joined)
            joined.append(turn)
    return tuple(joined)
