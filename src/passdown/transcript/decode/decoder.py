"""Records to events."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from passdown.transcript.decode.chain import NewRoot, Replays, names_leaves
from passdown.transcript.decode.prompts import Prompts, invoked_by
from passdown.transcript.decode.tools import Tools
from passdown.transcript.events import (
    Called,
    Event,
    Linked,
    Located,
    Measured,
    Place,
    Planned,
    Replied,
    Summarized,
    Titled,
    Trigger,
    UserMessage,
)
from passdown.transcript.jsonl.fields import blocks, count, mapping, sequence, string, text_of
from passdown.transcript.jsonl.records import Cursor, Record, read_records

LEAD_IN = "This session is being continued from a previous conversation"
_TITLES = {"custom-title": ("customTitle", 3), "ai-title": ("aiTitle", 2), "summary": ("summary", 1)}
_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
_NONE: Record = {}
# Half the time of calling the class, whose constructor is a Python function.
_new = tuple.__new__


class Decoder:
    """Takes one file's records in order. In a `subagent`'s file the sidechain is the conversation."""

    def __init__(self, *, subagent: bool = False) -> None:
        self._subagent = subagent
        self._tools, self._prompts, self._replays = Tools(), Prompts(), Replays()
        self._boundary: dict[str, Any] | None = None
        self._root: NewRoot | None = None
        self._where: tuple[object, object, object] = (None, None, None)
        self._cwd = ""
        self._usage: object = None
        self._calling = self._conversed = False

    @property
    def awaits_summary(self) -> bool:
        return self._boundary is not None

    @property
    def queued(self) -> tuple[int, ...]:
        """The lines of the person's messages that the agent has not seen."""
        return self._prompts.queue.waiting

    def read(self, file: BinaryIO, cursor: Cursor, until: int | None = None) -> Iterator[Event]:
        for record, line, offset in read_records(file, cursor, until=until):
            if events := self.decode(record, line, offset):
                yield from events

    def decode(self, record: Record, line: int, offset: int) -> list[Event]:
        get = record.get
        kind = get("type")
        if type(kind) is not str or (kind == "progress" and not self._root):
            return []
        uuid, timestamp, message = get("uuid"), get("timestamp"), get("message")
        if type(uuid) is not str:
            uuid = ""
        if type(timestamp) is not str:
            timestamp = ""
        if type(message) is not dict:
            message = _NONE
        if uuid:
            spoken = (
                "toolUseResult" not in record and _is_message(kind, record, message) if kind != "assistant" else False
            )
            if self._replays.is_copy(uuid, timestamp, spoken):
                return []
        at = _new(Place, (line, offset, uuid, timestamp))
        events: list[Event] = []
        if self._root and (cleared := self._root.follow(record, at)):
            self._root = None
            events.append(cleared)
        if kind == "system" and get("subtype") == "compact_boundary":
            self._boundary = mapping(get("compactMetadata"))
            return events
        foreign = get("isSidechain") and not self._subagent
        where = (get("cwd"), get("gitBranch"), get("version"))
        if where != self._where and where[0] and not foreign:
            self._where, self._cwd = where, string(where[0])
            events.append(Located(at, self._cwd, string(where[1]), string(where[2])))
        if kind == "user" and is_summary(record):
            events.append(self._summary(record, at))
        elif foreign:
            pass
        elif kind == "assistant":
            self._assistant(record, message, at, events)
        elif kind == "user":
            self._user(record, message.get("content"), at, events)
        else:
            self._other(kind, record, at, events)
        return events

    def _assistant(self, record: Record, message: Record, at: Place, events: list[Event]) -> None:
        model = message.get("model")
        if model == "<synthetic>" or record.get("isApiErrorMessage"):
            return
        self._boundary = None  # Its summary was lost.
        prompts, content = self._prompts, message.get("content")
        for block in content if type(content) is list else blocks(content):
            kind = block.get("type") if type(block) is dict else None
            if kind == "tool_use":
                if self._tools.called(block, self._cwd) == "invoke":
                    prompts.invoked.add(invoked_by(block))
                if not self._calling:
                    self._calling = True
                    events.append(_new(Called, (at,)))
            elif kind == "text" and (text := string(block.get("text")).strip()):
                self._calling = False
                prompts.invoked.clear()
                events.append(_new(Replied, (at, text)))
        if prompts.queue.stirred:
            prompts.queue.answered(in_words=any(type(event) is Replied for event in events))
        usage = message.get("usage")
        if usage != self._usage:  # The records of one reply repeat it.
            self._usage = usage
            if tokens := _context_size(mapping(usage)):
                events.append(_new(Measured, (at, tokens, string(model))))

    def _user(self, record: Record, content: object, at: Place, events: list[Event]) -> None:
        returned = False
        if type(content) is list:
            for block in content:
                if type(block) is dict and block.get("type") == "tool_result":
                    returned = True
                    events += self._tools.returned(block, record.get("toolUseResult"), at)
            if returned and len(content) == 1:
                return
        if not returned and record.get("parentUuid", "") is None and self._conversed:
            self._root = NewRoot(at) if names_leaves(string(record.get("version"))) else None
        # Words beside a tool's result were typed at its prompt. Parallel results share a parent, so it tells no rewind.
        heard = self._prompts.user(record, text_of(content), at, "" if returned else string(record.get("parentUuid")))
        if heard and isinstance(heard[-1], UserMessage | Planned):
            self._calling, self._conversed = False, True
        events += heard

    def _other(self, kind: str, record: Record, at: Place, events: list[Event]) -> None:
        if kind == "attachment":
            attachment = mapping(record.get("attachment"))
            if attachment.get("type") == "queued_command":
                events += self._prompts.attachment(attachment, at)
        elif kind == "queue-operation":
            replays, dated = self._replays, record.get("operation") == "enqueue" and at.timestamp
            if not (replays.is_queued_again(text_of(record.get("content")), dated) if dated else replays.replaying):
                events += self._prompts.operation(record, at)
        elif kind == "system":
            events += self._prompts.system(record, at)
        elif kind in _TITLES:
            key, rank = _TITLES[kind]
            events.append(Titled(at, string(record.get(key)), rank))
        elif kind == "relocated" and (cwd := string(record.get("relocatedCwd"))):
            events.append(Located(at, cwd, string(self._where[1]), string(self._where[2]), moved=True))
        elif kind == "pr-link" and (number := count(record.get("prNumber"))):
            events.append(Linked(at, number, string(record.get("prRepository")).rpartition("/")[2]))

    def _summary(self, record: Record, at: Place) -> Summarized:
        metadata, self._boundary, self._usage = self._boundary or {}, None, None
        self._root = None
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
            queued=self._prompts.queue.waiting,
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


def _is_message(kind: str, record: Record, message: Record) -> bool:
    """Whether it may hold the person's words, or is a compaction."""
    if kind == "user":
        content = message.get("content")
        return type(content) is not list or any(mapping(block).get("type") != "tool_result" for block in content)
    if kind == "attachment":
        return mapping(record.get("attachment")).get("type") == "queued_command"
    return record.get("subtype") in ("compact_boundary", "local_command")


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
