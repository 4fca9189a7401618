"""Records to events."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from passdown.transcript.events import (
    Called,
    Event,
    Linked,
    Located,
    Measured,
    Place,
    Replied,
    Summarized,
    Titled,
    Trigger,
    UserMessage,
    Withdrawn,
)
from passdown.transcript.fields import blocks, count, mapping, sequence, string, text_of
from passdown.transcript.records import Cursor, Record, read_records
from passdown.transcript.speech import hear
from passdown.transcript.tools import Tools

LEAD_IN = "This session is being continued from a previous conversation"
_TITLES = {"custom-title": ("customTitle", 3), "ai-title": ("aiTitle", 2), "summary": ("summary", 1)}
_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
# A replay is recognised within this many records at least, so that memory does not grow with the file.
_REMEMBERED = 4096
_QUEUED = 32


class Decoder:
    """Takes one file's records in order. In a `subagent`'s file the sidechain is the conversation."""

    def __init__(self, *, subagent: bool = False) -> None:
        self._subagent = subagent
        self._tools = Tools()
        self._boundary: dict[str, Any] | None = None
        self._queued: dict[str, int] = {}
        self._where: tuple[object, object, object] = (None, None, None)
        self._usage: object = None
        self._calling = False
        self._seen: set[str] = set()
        self._seen_before: set[str] = set()

    @property
    def awaits_summary(self) -> bool:
        return self._boundary is not None

    def read(self, file: BinaryIO, cursor: Cursor, until: int | None = None) -> Iterator[Event]:
        for record, line, offset in read_records(file, cursor, until=until):
            if events := self.decode(record, line, offset):
                yield from events

    def decode(self, record: Record, line: int, offset: int) -> list[Event]:
        kind = record.get("type")
        if type(kind) is not str or kind == "progress":
            return []
        uuid, timestamp = record.get("uuid"), record.get("timestamp")
        if type(uuid) is not str:
            uuid = ""
        elif uuid:
            if uuid in self._seen or uuid in self._seen_before:
                return []
            if len(self._seen) >= _REMEMBERED:
                self._seen_before, self._seen = self._seen, set()
            self._seen.add(uuid)
        # Half the time of Place(…), which is a Python function.
        at = tuple.__new__(Place, (line, offset, uuid, timestamp if type(timestamp) is str else ""))
        if kind == "system" and record.get("subtype") == "compact_boundary":
            self._boundary = mapping(record.get("compactMetadata"))
            return []
        events: list[Event] = []
        foreign = not self._subagent and record.get("isSidechain")
        where = (record.get("cwd"), record.get("gitBranch"), record.get("version"))
        if where != self._where and where[0] and not foreign:
            self._where = where
            events.append(Located(at, string(where[0]), string(where[1]), string(where[2])))
        if kind == "user" and is_summary(record):
            events.append(self._summary(record, at))
        elif foreign:
            pass
        elif kind == "assistant":
            self._assistant(record, at, events)
        elif kind == "user":
            self._user(record, at, events)
        else:
            self._other(kind, record, at, events)
        return events

    def _assistant(self, record: Record, at: Place, events: list[Event]) -> None:
        message = mapping(record.get("message"))
        model = message.get("model")
        if model == "<synthetic>" or record.get("isApiErrorMessage"):
            return
        self._boundary = None  # Its summary was lost.
        content = message.get("content")
        for block in content if type(content) is list else blocks(content):
            kind = block.get("type") if type(block) is dict else None
            if kind == "tool_use":
                self._tools.called(block, string(self._where[0]))
                if not self._calling:
                    self._calling = True
                    events.append(Called(at))
            elif kind == "text" and (text := string(block.get("text")).strip()):
                self._calling = False
                events.append(Replied(at, text))
        usage = message.get("usage")
        if usage != self._usage:  # The records of one reply repeat it.
            self._usage = usage
            if tokens := _context_size(mapping(usage)):
                events.append(Measured(at, tokens, string(model)))

    def _user(self, record: Record, at: Place, events: list[Event]) -> None:
        content = mapping(record.get("message")).get("content")
        returned = False
        for block in sequence(content):
            if type(block) is dict and block.get("type") == "tool_result":
                returned = True
                events += self._tools.returned(block, record.get("toolUseResult"), at)
        if record.get("isMeta") or (returned and len(sequence(content)) == 1):
            return
        # Words beside a tool's result were typed at its prompt. Parallel results share a parent, so it tells no rewind.
        event = hear(text_of(content), at, "" if returned else string(record.get("parentUuid")))
        if isinstance(event, UserMessage):
            if _from_person(record):
                self._say(event, events)
        elif event:
            events.append(event)

    def _other(self, kind: str, record: Record, at: Place, events: list[Event]) -> None:
        if kind == "attachment":
            attachment = mapping(record.get("attachment"))
            if attachment.get("type") == "queued_command":
                event = hear(text_of(attachment.get("prompt")), at)
                if isinstance(event, UserMessage) and _from_person(attachment) and not attachment.get("isMeta"):
                    self._say(event._replace(via="queue"), events)
        elif kind == "queue-operation":
            self._queue(record, at, events)
        elif kind == "system":
            content = string(record.get("content")) if record.get("subtype") == "local_command" else ""
            if (event := hear(content, at)) and not isinstance(event, UserMessage):
                events.append(event)
        elif kind in _TITLES:
            key, rank = _TITLES[kind]
            events.append(Titled(at, string(record.get(key)), rank))
        elif kind == "relocated" and (cwd := string(record.get("relocatedCwd"))):
            events.append(Located(at, cwd, string(self._where[1]), string(self._where[2]), moved=True))
        elif kind == "pr-link" and (number := count(record.get("prNumber"))):
            events.append(Linked(at, number))

    def _queue(self, record: Record, at: Place, events: list[Event]) -> None:
        text, operation = text_of(record.get("content")).strip(), record.get("operation")
        if operation == "enqueue" and isinstance(said := hear(text, at), UserMessage):
            self._say(said._replace(via="queue"), events)
            self._queued[said.text] = at.line
            if len(self._queued) > _QUEUED:
                del self._queued[next(iter(self._queued))]
        elif operation == "popAll" and self._queued:
            taken = text if text in self._queued else next(reversed(self._queued))
            if taken == text or not text:
                events.append(Withdrawn(at, self._queued.pop(taken)))

    def _say(self, said: UserMessage, events: list[Event]) -> None:
        typed = f"{said.about} {said.text}".strip()
        if typed in self._queued:
            events.append(Withdrawn(said.at, self._queued.pop(typed)))
        self._calling = False
        events.append(said)

    def _summary(self, record: Record, at: Place) -> Summarized:
        metadata, self._boundary, self._usage = self._boundary or {}, None, None
        trigger: Trigger | None = metadata["trigger"] if metadata.get("trigger") in ("auto", "manual") else None
        preserved = mapping(metadata.get("preservedMessages"))
        return Summarized(
            at,
            text_of(mapping(record.get("message")).get("content")),
            string(record.get("version")),
            trigger,
            count(metadata.get("preTokens")),
            count(metadata.get("postTokens")),
            tuple(map(string, sequence(preserved.get("allUuids") or preserved.get("uuids")))),
            string(mapping(record.get("summarizeMetadata")).get("direction")),
            sidechain=not self._subagent and bool(record.get("isSidechain")),
        )


def is_summary(record: Record) -> bool:
    """Whether a user record is a compaction's summary. From a client that flags them, a bare lead-in is a quotation."""
    if record.get("isCompactSummary") is True:
        return True
    if flags_summaries(record.get("version")):
        return False
    return text_of(mapping(record.get("message")).get("content")).startswith(LEAD_IN)


def flags_summaries(version: object) -> bool:
    return type(version) is str and version[:2] not in ("", "0.")


def _from_person(record: Record) -> bool:
    return bool(mapping(record.get("origin")).get("kind", "human") == "human")


def _context_size(usage: dict[str, Any]) -> int:
    # With iterations, the top level can be their sum.
    for iteration in sequence(usage.get("iterations")):
        if type(iteration) is dict and iteration.get("type", "message") == "message":
            usage = iteration
    total = 0
    for key in _TOKENS:
        tokens = usage.get(key)
        total += tokens if type(tokens) is int and 0 <= tokens < 1 << 30 else count(tokens) or 0
    return total
