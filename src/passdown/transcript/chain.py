"""What the links between records show: that earlier ones are being written again, or that the person began anew."""

from passdown.transcript.events import Cleared, Place
from passdown.transcript.records import Record

_RECENT, _MESSAGES, _TIPS = 1024, 4096, 256


class Replays:
    """Knows a record that the file already holds, however long ago, in memory that does not grow with the file.

    Recent records and messages are known by their uuid. From an old message on, every record is a copy until one is
    newer than the last that was taken.
    """

    def __init__(self) -> None:
        self.replaying = False
        self._recent: set[str] = set()
        self._older: set[str] = set()
        self._messages: dict[str, str] = {}
        self._newest = self._forgotten = ""

    def is_copy(self, uuid: str, timestamp: str, message: bool) -> bool:
        """Remembers it if it is not. A compaction counts as a `message`."""
        if uuid in self._recent or uuid in self._older:
            return True
        if message and uuid in self._messages:
            self.replaying = True
            return True
        if self.replaying:
            # A new message is never taken for a copy by its time, unless some of that age have been forgotten.
            if timestamp and (timestamp <= self._forgotten if message else timestamp < self._newest):
                return True
            self.replaying = False
        if message:
            self._keep(uuid, timestamp)
        self._newest = timestamp
        self._recent.add(uuid)
        if len(self._recent) >= _RECENT:
            self._older, self._recent = self._recent, set()
        return False

    def note_gap(self) -> None:
        """Some records were passed over, so the recent ones are not all known."""
        self._older, self._recent = set(), set()

    def _keep(self, uuid: str, timestamp: str) -> None:
        self._messages[uuid] = timestamp
        if len(self._messages) > _MESSAGES:
            # The very first stay, since that is where a replay begins.
            for old in list(self._messages)[16 : _MESSAGES // 4]:
                self._forgotten = max(self._forgotten, self._messages.pop(old))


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
