"""Messages that arrive while the agent works. An entry carries no origin, so the record that it becomes decides."""

from dataclasses import dataclass

from passdown.transcript.decode.authorship import Source, command_in

_MOST, _COMPARED = 32, 300


@dataclass(slots=True, eq=False)
class _Entry:
    """It is `spoken` while it counts as the person's. One that was there at a `remove` may be the one that went."""

    line: int
    start: str
    length: int
    spoken: bool
    delivered: bool = False
    removed: bool = False


class Queue:
    """The methods that return lines return those of entries that no longer count.

    Many clients write no record of a message that they deliver mid-turn, and no `remove` says which entry it means.
    """

    def __init__(self) -> None:
        self._entries: list[_Entry] = []
        self._removed, self._dequeued = 0, False
        # Whether the agent's next reply has anything to tell the queue.
        self.stirred = False

    @property
    def waiting(self) -> tuple[int, ...]:
        """The lines of the person's messages that the agent has not seen."""
        return tuple(entry.line for entry in self._entries if entry.spoken and not entry.delivered)

    def add(self, text: str, line: int, *, spoken: bool) -> None:
        self._entries = [*self._entries[-_MOST:], _Entry(line, text[:_COMPARED], len(text), spoken)]
        self.stirred |= spoken

    def take(self, *, mid_turn: bool) -> None:
        """An entry is `remove`d into the running turn, or `dequeue`d to become the next prompt."""
        self._removed += mid_turn
        self._dequeued, self.stirred = self._dequeued or not mid_turn, True
        for entry in self._entries:
            entry.delivered = entry.removed = mid_turn or entry.removed

    def take_back(self, text: str) -> list[int]:
        if text:
            return self._drop(self._same(text))
        return self._drop([entry for entry in self._entries if not entry.delivered] or self._entries[-1:])

    def arrived(self, text: str, source: Source) -> list[int]:
        """A record holds this text. One entry or several may have become it, as they were or inside a wrapper."""
        if not self._entries:
            return []
        text = text.strip()
        found = self._same(text)
        if not found and (command := command_in(text)):
            found = self._same(f"/{command[0]} {command[1]}".strip())
        if not found and (self._dequeued or self._removed):
            # A word or two may stand in any text.
            lines = text.split("\n")
            found = [e for e in self._entries if e.start and (e.start in text if e.length > 20 else e.start in lines)]
        if not found and self._dequeued and source not in ("client", "unsaid"):
            found = self._newest()
        if found:
            self._removed, self._dequeued = max(0, self._removed - len(found)), False
        return self._drop(found)

    def fired(self) -> list[int]:
        """A schedule has just started the turn."""
        dequeued, self._dequeued = self._dequeued, False
        return self._drop(self._newest()) if dequeued else []

    def answered(self, *, in_words: bool) -> None:
        """The agent went on, so what was removed and has no record yet will get none."""
        del self._entries[: self._removed]
        self._removed, self._dequeued = 0, False
        for entry in self._entries if in_words else ():
            entry.delivered = True
        self.stirred = bool(self.waiting)

    def _newest(self) -> list[_Entry]:
        return [entry for entry in self._entries[-1:] if not entry.removed]

    def _same(self, text: str) -> list[_Entry]:
        length = len(text)
        return [entry for entry in self._entries if entry.length == length and text.startswith(entry.start)][-1:]

    def _drop(self, entries: list[_Entry]) -> list[int]:
        for entry in entries:
            self._entries.remove(entry)
        return [entry.line for entry in entries if entry.spoken]
