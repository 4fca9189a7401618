"""What the links between records show: that earlier ones are being written again, or that the person began anew."""

import re

from passdown.transcript.events import Cleared, Place
from passdown.transcript.jsonl.records import Record

_FIRST, _RECENT, _MESSAGES, _TIPS = 16, 1024, 1536, 256


class Replays:
    """Knows a record that the file already holds, however long ago, in memory that does not grow with the file.

    Recent records and messages are known by their uuid. From an old message on, every record is a copy until one is
    newer than all that were taken.
    """

    def __init__(self) -> None:
        self.replaying = False
        self._recent: set[str] = set()
        self._older: set[str] = set()
        # The very first are never forgotten, since that is where a replay begins.
        self._first: set[str] = set()
        self._messages: dict[str, str] = {}
        self._newest = self._forgotten = ""
        self._from_start = False

    def is_copy(self, uuid: str, timestamp: str, message: bool) -> bool:
        """Remembers it if it is not. A compaction counts as a `message`."""
        recent = uuid in self._recent or uuid in self._older
        if message and not recent and (uuid in self._messages or uuid in self._first):
            self.replaying, self._from_start = True, uuid in self._first
            return True
        if recent:
            return True
        if self.replaying:
            # A message is taken for a copy by its time only where its uuid may have been forgotten.
            old = self._from_start and timestamp <= self._forgotten if message else timestamp < self._newest
            if timestamp and old:
                return True
            self.replaying = False
        if message:
            self._keep(uuid, timestamp)
        if timestamp > self._newest:
            self._newest = timestamp
        self._recent.add(uuid)
        if len(self._recent) >= _RECENT:
            self._older, self._recent = self._recent, set()
        return False

    def is_queued_again(self, text: str, timestamp: str) -> bool:
        """A queue's entry has no uuid, but no two are made in one millisecond."""
        identity = f"{timestamp} {len(text)}"
        if identity in self._messages or (self.replaying and timestamp < self._newest):
            return True
        self.replaying = False
        self._messages[identity] = timestamp
        self._forget_some()
        return False

    def _keep(self, uuid: str, timestamp: str) -> None:
        if len(self._first) < _FIRST:
            self._first.add(uuid)
        else:
            self._messages[uuid] = timestamp
            self._forget_some()

    def _forget_some(self) -> None:
        if len(self._messages) > _MESSAGES:
            self._forgotten = max(self._forgotten, *map(self._messages.pop, list(self._messages)[: _MESSAGES // 4]))


def names_leaves(version: str) -> bool:
    """Whether the client says where the conversation ends. Older ones also write new roots with no rewind."""
    return [int(part) for part in re.findall(r"\d{1,9}", version[:40])] >= [2, 1, 120]


class NewRoot:
    """A prompt with no parent in the middle of a file. It is a rewind once the client names a leaf below it."""

    def __init__(self, at: Place) -> None:
        self._line, self._tips = at.line, {at.record: None}

    def follow(self, record: Record, at: Place) -> Cleared | None:
        leaf, parent = record.get("leafUuid"), record.get("parentUuid")
        if record.get("type") == "last-prompt" and type(leaf) is str and leaf in self._tips:
            return Cleared(at, self._line, rewound=True)
        if type(parent) is str and parent in self._tips:
            self._tips[at.record] = None
            if len(self._tips) > _TIPS:
                del self._tips[next(iter(self._tips))]
        return None
