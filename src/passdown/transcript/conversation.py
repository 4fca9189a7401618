"""Reads a part of a transcript as the prompts, replies, tool calls and compactions that a person can page through."""

from collections.abc import Callable, Iterator
from typing import Any, BinaryIO, Literal, NamedTuple

import orjson

from passdown.transcript.decode.decoder import Decoder, is_summary
from passdown.transcript.events import END, CompactTyped, Event, Planned, UserMessage, Withdrawn
from passdown.transcript.jsonl.fields import blocks, content_of, mapping, string, text_of
from passdown.transcript.jsonl.records import Cursor, Record, line_start, read_records

TurnKind = Literal["prompt", "reply", "tool", "compaction"]

_TITLES = {"queue": "mid-turn", "refusal": "refusing", "answer": "answering"}
# How many bytes are read at a time.
_WINDOW_STEP = 1 << 17
_SEARCH_STEP = 1 << 20
_TURNS_BEFORE = 80
_TURNS_AFTER = 160
_LONGEST = 50_000
_SUBJECTS = ("command", "file_path", "path", "pattern", "url", "query", "subject", "description", "skill", "prompt")


class Turn(NamedTuple):
    """One prompt, reply, tool call or compaction, known by its record's `offset` and its `part` of that record.

    A tool call has its id as `call`, its input as `text`, and its `result` once that has come.
    """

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
    """A run of turns, whether it reaches each end of the file, and the file's size."""

    turns: tuple[Turn, ...]
    at_start: bool
    at_end: bool
    size: int


def read_window(file: BinaryIO, offset: int, size: int, *, subagent: bool) -> Window:
    """The turns around an offset."""
    start = middle = line_start(file, min(offset, size))
    before = 0
    while start > 0 and before < _TURNS_BEFORE:
        start, stop = line_start(file, max(0, start - _WINDOW_STEP)), start
        before += len(_read(file, Cursor(start), stop, subagent))
    cursor, enough = Cursor(start), before + _TURNS_AFTER
    turns = _read(file, cursor, size, subagent, at_least_to=middle, enough=enough)
    at_end = cursor.offset >= size or len(turns) < enough
    return Window(_with_results(turns), start == 0, at_end, size)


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
            edge, stop = line_start(file, max(0, edge - _SEARCH_STEP)), edge
            turns = [turn for turn in _read(file, Cursor(edge), stop, subagent) if turn.offset < offset][::-1]
        else:
            cursor = Cursor(edge)
            turns = [t for t in _read(file, cursor, min(size, edge + _SEARCH_STEP), subagent) if t.offset > offset]
            edge = cursor.offset if cursor.offset > edge else size
        if found := next(filter(wanted, turns), None):
            return found
    return None


def _read(
    file: BinaryIO, cursor: Cursor, until: int, subagent: bool, at_least_to: int = 0, enough: int = END
) -> list[Turn]:
    """The turns up to `until`. It stops earlier once it has `enough` of them and has reached `at_least_to`."""
    decoder, turns = Decoder(subagent=subagent), list[Turn]()
    offsets_by_line: dict[int, int] = {}
    for record, line, offset in read_records(file, cursor, until=until):
        turns += _agents_turns(record, offset, subagent)
        for part, event in enumerate(decoder.decode(record, line, offset)):
            if isinstance(event, Withdrawn):
                turns = [turn for turn in turns if turn.offset != offsets_by_line.get(event.line)]
            elif spoken := _persons_words(event):
                text, title = spoken
                offsets_by_line[line] = offset
                turns.append(Turn(offset, -part, "prompt", event.at.timestamp, _bounded(text), title))
        if offset >= at_least_to and len(turns) >= enough:
            break
    return turns


def _agents_turns(record: Record, offset: int, subagent: bool) -> Iterator[Turn]:
    """The record's summary, replies, calls and results. Only the decoder can say which words are the person's."""
    kind, timestamp = record.get("type"), string(record.get("timestamp"))
    content = content_of(record)
    if kind == "user" and is_summary(record):
        yield Turn(offset, 0, "compaction", timestamp, _bounded(text_of(content)))
    elif record.get("isSidechain") and not subagent:
        return
    elif kind == "assistant":
        for part, block in enumerate(blocks(content)):
            if block.get("type") == "tool_use":
                title, text = _title_and_input(string(block.get("name")), mapping(block.get("input")))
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


def _persons_words(event: Event) -> tuple[str, str] | None:
    """The event's text and a title for it, if the person said it."""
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


def _title_and_input(name: str, given: dict[str, Any]) -> tuple[str, str]:
    subject = subject_of(given)
    arguments = (f"{key}: {value if isinstance(value, str) else _json(value)}" for key, value in given.items())
    return f"{name.rpartition('__')[2]} {subject[:300]}".strip(), _bounded("\n".join(arguments))


def _json(value: object) -> str:
    try:
        return orjson.dumps(value).decode()
    except TypeError:
        return "…"


def _bounded(text: str) -> str:
    """The text, or both ends of one that is too long to show."""
    if len(text) <= _LONGEST:
        return text
    half = _LONGEST // 2
    return f"{text[:half]}\n… {len(text) - _LONGEST:,} characters left out …\n{text[-half:]}"


def _with_results(turns: list[Turn]) -> tuple[Turn, ...]:
    """The turns with each result moved into its call. A result whose call is not among them stays."""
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
