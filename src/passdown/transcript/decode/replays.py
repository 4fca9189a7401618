"""Recognising records that Claude Code writes a second time, as `/branch` and sometimes `/compact` do."""

_FIRST_MESSAGES = 16
_RECENT_RECORDS = 1024
_RECENT_MESSAGES = 1536


class Replays:
    """Knows a record that the file already holds, however long ago, in memory that does not grow with the file.

    Recent records and messages are known by their uuid. From an old message on, every record is a copy until one is
    newer than all that were taken.
    """

    def __init__(self) -> None:
        self.replaying = False
        self._recent: set[str] = set()
        self._older: set[str] = set()
        # The very first messages are never forgotten, since that is where a replay begins.
        self._first: set[str] = set()
        # The timestamp of each later message, by uuid.
        self._messages: dict[str, str] = {}
        self._newest_time = ""
        self._forgotten_until = ""
        self._from_start = False

    def is_recent(self, uuid: object) -> bool:
        """Whether one of the last thousand records or so has this uuid."""
        return type(uuid) is str and (uuid in self._recent or uuid in self._older)

    def is_copy(self, uuid: str, timestamp: str, message: bool) -> bool:
        """Whether the record was seen before. If not, it is remembered. A compaction counts as a `message`."""
        if uuid in self._recent or uuid in self._older:
            return True
        if message and (uuid in self._messages or uuid in self._first):
            self.replaying, self._from_start = True, uuid in self._first
            return True
        if self.replaying:
            # A message is taken for a copy by its time only where its uuid may have been forgotten.
            old = self._from_start and timestamp <= self._forgotten_until if message else timestamp < self._newest_time
            if timestamp and old:
                return True
            self.replaying = False
        if message and len(self._first) < _FIRST_MESSAGES:
            self._first.add(uuid)
        elif message:
            self._remember(uuid, timestamp)
        if timestamp > self._newest_time:
            self._newest_time = timestamp
        self._recent.add(uuid)
        if len(self._recent) >= _RECENT_RECORDS:
            self._older, self._recent = self._recent, set()
        return False

    def is_queued_again(self, text: str, timestamp: str) -> bool:
        """Like `is_copy`, for an entry of the queue. It has no uuid, but no two are made in one millisecond."""
        identity = f"{timestamp} {len(text)}"
        if identity in self._messages or (self.replaying and timestamp < self._newest_time):
            return True
        self.replaying = False
        self._remember(identity, timestamp)
        return False

    def _remember(self, identity: str, timestamp: str) -> None:
        self._messages[identity] = timestamp
        if len(self._messages) > _RECENT_MESSAGES:
            for oldest in list(self._messages)[: _RECENT_MESSAGES // 4]:
                self._forgotten_until = max(self._forgotten_until, self._messages.pop(oldest))
