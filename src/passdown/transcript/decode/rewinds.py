"""Noticing that the person took a prompt back, or rewound the conversation.

A rewind leaves the abandoned records in place, and what comes next gets the parent of the first abandoned prompt. Links
also dangle, loop and branch for other reasons, so no other shape is trusted.
"""

from passdown.text.patterns import lazy
from passdown.transcript.events import Abandoned, Cleared, Place
from passdown.transcript.jsonl.fields import mapping, sequence, string
from passdown.transcript.jsonl.records import Record

_MOST_REMEMBERED = 500
# Older clients write a prompt with no parent also when nothing was rewound.
_FIRST_TO_NAME_LEAVES = [2, 1, 120]
_NUMBER = lazy(r"\d{1,9}")  # 358


class Rewinds:
    """Remembers what each prompt followed, to see when the conversation goes on from there again."""

    def __init__(self) -> None:
        # Each prompt's line, by its parent.
        self._prompts: dict[str, int] = {}
        # The same lines, by the uuid of a record that branched off there and proves nothing yet, such as a warning.
        self._branches: dict[str, int] = {}
        self._unanswered_line = 0

    def prompted(self, parent: str, at: Place) -> list[Abandoned]:
        """Takes a prompt, to which the person may later rewind."""
        abandoned = self.went_on(parent, at)
        self._unanswered_line = at.line
        if parent:
            _remember(self._prompts, parent, at.line)
        return abandoned

    def went_on(self, parent: str, at: Place) -> list[Abandoned]:
        """Takes a record that surely belongs to the conversation."""
        line = self._prompts.get(parent) or self._branches.get(parent)
        if not line:
            return []
        self._prompts = {uuid: earlier for uuid, earlier in self._prompts.items() if earlier < line}
        self._branches = {}
        return [Abandoned(at, line)]

    def noted(self, parent: str, uuid: str) -> None:
        """Takes a record that may be a stray one. It counts only if the conversation goes on from it."""
        if uuid and (line := self._prompts.get(parent) or self._branches.get(parent)):
            _remember(self._branches, uuid, line)

    def answered(self) -> None:
        """The agent replied."""
        if self._unanswered_line or self._branches:
            self._unanswered_line, self._branches = 0, {}

    def compacted(self, boundary: Record, direction: str, at: Place) -> list[Abandoned]:
        """Takes a boundary, whose logical parent is the last record that the summary covers."""
        metadata, parent = mapping(boundary.get("compactMetadata")), string(boundary.get("logicalParentUuid"))
        line = self._prompts.get(parent) or self._branches.get(parent)
        # "Summarize from here" covers what follows that parent instead.
        if not line or direction == "from":
            return []
        kept = preserved_uuids(metadata) or [string(mapping(metadata.get("preservedSegment")).get("tailUuid"))]
        if kept[-1]:
            return self.went_on(kept[-1], at) if self._prompts.get(kept[-1], 0) >= line else []
        # An automatic compaction comes within a turn, and this prompt may be the one that began it.
        if direction or (line == self._unanswered_line and metadata.get("trigger") != "manual"):
            return []
        return self.went_on(parent, at)


class NewRoot:
    """A prompt with no parent in the middle of a file. It is a rewind once the client names a leaf below it."""

    def __init__(self, at: Place) -> None:
        self._line = at.line
        self._descendants = {at.record: at.line}

    def follow(self, record: Record, at: Place) -> Cleared | None:
        if record.get("type") == "last-prompt" and string(record.get("leafUuid")) in self._descendants:
            return Cleared(at, self._line, rewound=True)
        if at.record and string(record.get("parentUuid")) in self._descendants:
            _remember(self._descendants, at.record, at.line)
        return None


def names_leaves(version: str) -> bool:
    """Whether this client says where the conversation ends, in `last-prompt` records."""
    return [int(part) for part in _NUMBER.findall(version[:40])] >= _FIRST_TO_NAME_LEAVES


def preserved_uuids(metadata: Record) -> tuple[str, ...]:
    """The records that a compaction kept word for word."""
    preserved = mapping(metadata.get("preservedMessages"))
    return tuple(map(string, sequence(preserved.get("allUuids") or preserved.get("uuids"))))


def _remember(lines: dict[str, int], uuid: str, line: int) -> None:
    lines[uuid] = line
    if len(lines) > _MOST_REMEMBERED:
        del lines[next(iter(lines))]
