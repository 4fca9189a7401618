"""Turning a transcript's records into events."""

from collections.abc import Iterator
from itertools import chain, starmap
from typing import BinaryIO

from passdown.transcript.decode.jobs import ended_by_attachment
from passdown.transcript.decode.ownership import Ownership
from passdown.transcript.decode.prompts import Prompts
from passdown.transcript.decode.replays import Replays
from passdown.transcript.decode.rewinds import NewRoot, Rewinds, names_leaves, preserved_uuids
from passdown.transcript.decode.tools import Tools
from passdown.transcript.events import (
    MODEL_TITLE,
    OWN_TITLE,
    SUMMARY_TITLE,
    Abandoned,
    Called,
    Delegated,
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
from passdown.transcript.jsonl.fields import blocks, content_of, count, mapping, sequence, string, text_of
from passdown.transcript.jsonl.records import Cursor, Record, read_records

LEAD_IN = "This session is being continued from a previous conversation"
# Each kind of title's key and rank.
_TITLES = {
    "custom-title": ("customTitle", OWN_TITLE),
    "ai-title": ("aiTitle", MODEL_TITLE),
    "summary": ("summary", SUMMARY_TITLE),
}
_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
_EMPTY: Record = {}
# It builds an event in half the time of calling the class, whose constructor is a Python function.
_new = tuple.__new__


class Decoder:
    """Takes one file's records in order. In a `subagent`'s file the sidechain is the conversation.

    A reader of the whole file gives the `session_id` in its name, and then other sessions' records are left out.
    """

    def __init__(self, *, subagent: bool = False, session_id: str = "") -> None:
        self._subagent = subagent
        self._tools, self._prompts = Tools(), Prompts()
        self._replays, self._rewinds = Replays(), Rewinds()
        self._ownership = Ownership("" if subagent else session_id)
        # A boundary whose summary has not come yet.
        self._boundary: Record | None = None
        self._root: NewRoot | None = None
        self._last_progress: object = ""
        # The folder, branch and version, as the last record gave them.
        self._where: tuple[object, object, object] = (None, None, None)
        self._cwd = ""
        self._usage: object = None
        # Whether the agent has called a tool since anyone spoke.
        self._calling = False
        # Whether anything but the agent's own work has come since its last record.
        self._prompted = False
        self._conversed = False

    @property
    def awaits_summary(self) -> bool:
        return self._boundary is not None

    @property
    def queued(self) -> tuple[int, ...]:
        """The lines of the person's messages that the agent has not seen."""
        return self._prompts.queue.waiting

    def read(self, file: BinaryIO, cursor: Cursor, until: int | None = None) -> Iterator[Event]:
        return chain.from_iterable(starmap(self.decode, read_records(file, cursor, until=until)))

    def decode(self, record: Record, line: int, offset: int) -> list[Event]:
        """The record's events. It runs for every line of a file, so it checks the common fields in place."""
        get = record.get
        kind, uuid, timestamp, message = get("type"), get("uuid"), get("timestamp"), get("message")
        if type(kind) is not str:
            return []
        if type(uuid) is not str:
            uuid = ""
        if type(timestamp) is not str:
            timestamp = ""
        if type(message) is not dict:
            message = _EMPTY
        at = _new(Place, (line, offset, uuid, timestamp))
        events: list[Event] = []
        if get("sessionId", "") != self._ownership.trusted:
            if self._ownership.disowns_earlier(record):
                self._conversed = False
                events.append(Abandoned(at, 1))
            if not self._ownership.owns(record, self._is_known):
                return []
        is_result = "toolUseResult" in record
        if kind == "progress":
            self._last_progress = uuid
            if not self._root:
                return events
        elif uuid:
            spoken = kind != "assistant" and not is_result and _is_message(kind, record, message)
            if self._replays.is_copy(uuid, timestamp, spoken):
                return events
        if self._root and (cleared := self._root.follow(record, at)):
            self._root = None
            events.append(cleared)
        if kind == "system" and get("subtype") == "compact_boundary":
            self._boundary = record
            return events
        sidechain = get("isSidechain") and not self._subagent
        where = (get("cwd"), get("gitBranch"), get("version"))
        if where != self._where and where[0] and not sidechain:
            self._where, self._cwd = where, string(where[0])
            events.append(Located(at, self._cwd, string(where[1]), string(where[2])))
        if kind == "user" and not is_result and is_summary(record):
            events += self._summary(record, at, bool(sidechain))
        elif sidechain:
            pass
        elif kind == "assistant":
            self._assistant(record, message, at, events)
        elif kind == "user":
            self._user(record, message.get("content"), at, events)
        else:
            self._other(kind, record, at, events)
        return events

    def _is_known(self, uuid: object) -> bool:
        return bool(uuid) and (uuid == self._last_progress or self._replays.is_recent(uuid))

    def _assistant(self, record: Record, message: Record, at: Place, events: list[Event]) -> None:
        model = message.get("model")
        if model == "<synthetic>" or record.get("isApiErrorMessage"):
            return
        self._boundary = None  # Its summary was lost.
        content, in_words = message.get("content"), False
        for block in content if type(content) is list else blocks(content):
            kind = block.get("type") if type(block) is dict else None
            if kind == "tool_use":
                if (tool := self._tools.called(block, self._cwd)) in ("invoke", "schedule"):
                    self._prompts.called(tool, mapping(block.get("input")))
                if not self._calling:
                    self._calling = True
                    events.append(_new(Called, (at,)))
            elif kind == "text" and (text := string(block.get("text")).strip()):
                self._calling, in_words = False, True
                self._prompts.invoked.clear()
                events.append(_new(Replied, (at, text)))
        if self._prompted or self._prompts.queue.awaits_reply:
            self._prompted = False
            self._prompts.answered(in_words=in_words)
            self._rewinds.answered()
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
                    events += self._tools.returned(block, record, at)
            if returned and len(content) == 1:
                return
        self._prompted = True
        heard = self._prompts.user(record, content, at)
        is_prompt = any(isinstance(event, UserMessage | Planned) for event in heard)
        # Words beside a tool's result were typed at its prompt. Parallel results share a parent, so it shows no rewind.
        if not returned:
            events += self._followed(record, content, at, heard, is_prompt)
        if is_prompt:
            self._calling, self._conversed = False, True
        events += heard

    def _followed(
        self, record: Record, content: object, at: Place, heard: list[Event], is_prompt: bool
    ) -> list[Abandoned]:
        """What this user record's parent shows to be abandoned."""
        if record.get("parentUuid", "") is None and self._conversed:
            self._root = NewRoot(at) if names_leaves(string(record.get("version"))) else None
        parent = string(record.get("parentUuid"))
        if is_prompt or string(content).startswith("<bash-input>"):
            return self._rewinds.prompted(parent, at)
        if any(isinstance(event, Delegated) for event in heard):
            return self._rewinds.went_on(parent, at)
        self._rewinds.noted(parent, at.record)
        return []

    def _other(self, kind: str, record: Record, at: Place, events: list[Event]) -> None:
        self._prompted = True
        if kind == "attachment":
            self._rewinds.noted(string(record.get("parentUuid")), at.record)
            queued = mapping(record.get("attachment")).get("type") == "queued_command"
            events += self._prompts.attachment(record, at) if queued else ended_by_attachment(record, at)
        elif kind == "queue-operation":
            if record.get("operation") == "enqueue" and at.timestamp:
                is_copy = self._replays.is_queued_again(text_of(record.get("content")), at.timestamp)
            else:
                is_copy = self._replays.replaying
            if not is_copy:
                events += self._prompts.operation(record, at)
        elif kind == "system":
            if record.get("subtype") == "local_command":
                events += self._rewinds.went_on(string(record.get("parentUuid")), at)
            else:
                self._rewinds.noted(string(record.get("parentUuid")), at.record)
            events += self._prompts.system(record, at)
        elif kind in _TITLES:
            key, rank = _TITLES[kind]
            events.append(Titled(at, string(record.get(key)), rank))
        elif kind == "relocated" and (cwd := string(record.get("relocatedCwd"))):
            events.append(Located(at, cwd, string(self._where[1]), string(self._where[2]), moved=True))
        elif kind == "pr-link" and (number := count(record.get("prNumber"))):
            events.append(Linked(at, number, string(record.get("prRepository")).rpartition("/")[2]))

    def _summary(self, record: Record, at: Place, sidechain: bool) -> list[Event]:
        boundary, self._boundary, self._usage, self._root = self._boundary or {}, None, None, None
        metadata = mapping(boundary.get("compactMetadata"))
        trigger: Trigger | None = metadata["trigger"] if metadata.get("trigger") in ("auto", "manual") else None
        direction = string(mapping(record.get("summarizeMetadata")).get("direction"))
        summary = Summarized(
            at,
            text_of(content_of(record)),
            string(record.get("version")),
            trigger,
            count(metadata.get("preTokens")),
            count(metadata.get("postTokens")),
            preserved_uuids(metadata),
            direction,
            sidechain,
            self._prompts.queue.waiting,
        )
        return [summary] if sidechain else [*self._rewinds.compacted(boundary, direction, at), summary]


def is_summary(record: Record) -> bool:
    """Whether a user record is a compaction's summary. From a client that flags them, a bare lead-in is a quotation."""
    if record.get("isCompactSummary") is True:
        return True
    if flags_summaries(record.get("version")):
        return False
    return text_of(content_of(record)).startswith(LEAD_IN)


def flags_summaries(version: object) -> bool:
    """Whether this client marks a summary with `isCompactSummary`, as all do from 1.0 on."""
    return type(version) is str and version[:2] not in ("", "0.")


def _is_message(kind: str, record: Record, message: Record) -> bool:
    """Whether the record may hold the person's words, or is a compaction."""
    if kind == "user":
        content = message.get("content")
        return type(content) is not list or any(mapping(block).get("type") != "tool_result" for block in content)
    if kind == "attachment":
        return mapping(record.get("attachment")).get("type") == "queued_command"
    return record.get("subtype") in ("compact_boundary", "local_command")


def _context_size(usage: Record) -> int:
    # With iterations, the top level can be their sum.
    for iteration in sequence(usage.get("iterations")):
        if type(iteration) is dict and iteration.get("type", "message") == "message":
            usage = iteration
    total = 0
    for key in _TOKENS:
        tokens = usage.get(key)
        total += tokens if type(tokens) is int and 0 <= tokens < 1 << 30 else count(tokens) or 0
    return total
