"""Telling a session's own records from those that another session wrote into its file.

A session that was resumed, forked or sent to the background also has several ids, but one chain of parents joins them.
"""

from collections.abc import Callable

from passdown.transcript.jsonl.fields import string
from passdown.transcript.jsonl.records import Record

_MOST_IDS = 256


class Ownership:
    """`session_id` is the id in the file's name. Until a message has that id, every record counts as the session's."""

    def __init__(self, session_id: str) -> None:
        self._session_id = session_id
        self._ids = {session_id}
        self._disowned: set[str] = set()
        self._begun = False
        # The id whose records need no check.
        self.trusted: str | None = None

    def owns(self, record: Record, is_known: Callable[[object], bool]) -> bool:
        """Whether the record is this session's. `is_known` says whether a uuid is that of an earlier one that was."""
        session_id = string(record.get("sessionId"))
        if not self._session_id:
            self.trusted = session_id
        if not (session_id and self._session_id):
            return True
        linked = is_known(record.get("parentUuid") or record.get("logicalParentUuid"))
        if session_id in self._disowned or (self._begun and not linked and session_id not in self._ids):
            return False
        if len(self._ids) < _MOST_IDS:
            self._ids.add(session_id)
        if self._begun:
            self.trusted = session_id
        return True

    def disowns_earlier(self, record: Record) -> bool:
        """Whether this is the session's first message, and starts a new chain after other sessions' records."""
        if self._begun or record.get("type") not in ("user", "assistant") or record.get("isSidechain"):
            return False
        self._begun = record.get("sessionId") == self._session_id
        if self._begun and len(self._ids) > 1 and record.get("parentUuid", "") is None:
            self._disowned = self._ids - {self._session_id}
            return True
        return False
