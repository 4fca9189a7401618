"""A transcript as turns to read, a window at a time, from any offset."""

from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, Literal, NamedTuple

import orjson

from passdown.transcript.decoder import is_summary
from passdown.transcript.events import CompactTyped, Place, Planned, UserMessage
from passdown.transcript.fields import blocks, mapping, string, text_of
from passdown.transcript.records import Cursor, Record, line_start, read_records
from passdown.transcript.speech import hear

TurnKind = Literal["prompt", "reply", "tool", "compaction"]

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
    start = end = line_start(file, min(offset, size))
    before: list[Turn] = []
    after: list[Turn] = []
    while start > 0 and len(before) < _TURNS_EACH_WAY:
        start, stop = line_start(file, max(0, start - _STEP)), start
        before[:0] = _read(file, start, stop, subagent)
    cursor, at_end = Cursor(end), True
    for record, _, at in read_records(file, cursor, until=size):
        after += _turns(record, at, subagent)
        if len(after) >= _TURNS_EACH_WAY * 2:
            at_end = cursor.offset >= size
            break
    return Window(_joined([*before, *after]), start == 0, at_end, size)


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
            turns = [turn for turn in _read(file, edge, stop, subagent) if turn.offset < offset][::-1]
        else:
            cursor = Cursor(edge)
            records = read_records(file, cursor, until=min(size, edge + _STEP * 8))
            turns = [turn for record, _, at in records if at > offset for turn in _turns(record, at, subagent)]
            edge = cursor.offset if cursor.offset > edge else size
        if found := next(filter(wanted, turns), None):
            return found
    return None


def _read(file: BinaryIO, start: int, stop: int, subagent: bool) -> list[Turn]:
    records = read_records(file, Cursor(start), until=stop)
    return [turn for record, _, offset in records for turn in _turns(record, offset, subagent)]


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
        yield from _spoken(text_of(content), offset, timestamp, "")
    elif kind == "queue-operation" and record.get("operation") == "enqueue":
        yield from _spoken(text_of(record.get("content")), offset, timestamp, "mid-turn")
    elif kind == "attachment" and (attachment := mapping(record.get("attachment"))).get("type") == "queued_command":
        yield from _spoken(text_of(attachment.get("prompt")), offset, timestamp, "mid-turn")


def _spoken(text: str, offset: int, timestamp: str, title: str) -> Iterator[Turn]:
    match hear(text, Place(0, offset, "", timestamp)):
        case UserMessage(text=words, about=command):
            yield Turn(offset, 0, "prompt", timestamp, _bounded(f"{command} {words}".strip()), title)
        case Planned(text=plan):
            yield Turn(offset, 0, "prompt", timestamp, _bounded(plan), "approved plan")
        case CompactTyped(focus=focus):
            yield Turn(offset, 0, "prompt", timestamp, _bounded(f"/compact {focus}".strip()))


def _call(name: str, given: dict[str, Any]) -> tuple[str, str]:
    subject = next((string(given[key]) for key in _SUBJECTS if string(given.get(key))), "")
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
    """Each result folded into its call, and words queued mid-turn shown once."""
    joined: list[Turn] = []
    calls: dict[str, int] = {}
    queued: dict[str, int] = {}
    for turn in turns:
        if turn.result is not None and turn.call in calls:
            index = calls.pop(turn.call)
            joined[index] = joined[index]._replace(result=turn.result, failed=turn.failed, result_offset=turn.offset)
        elif turn.kind == "prompt" and turn.text in queued:
            index = queued.pop(turn.text)
            joined[index] = joined[index]._replace(result_offset=turn.offset)
        else:
            if turn.kind == "tool" and turn.result is None:
                calls[turn.call] = len(joined)
            elif turn.title == "mid-turn":
                queued[turn.text] = len(joined)
            joined.append(turn)
    return tuple(joined)
