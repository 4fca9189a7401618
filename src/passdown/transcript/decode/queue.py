"""Messages that arrive while the agent works. An entry carries no origin, so the record that it becomes decides.

Many clients write no record of a message that they deliver mid-turn, and their `remove` does not say which one it was.
"""

from dataclasses import dataclass

from passdown.transcript.decode.authorship import Source, as_typed

_MOST_ENTRIES = 32
_COMPARED_LENGTH = 300
# A shorter text may stand in any other by chance.
_DISTINCT_LENGTH = 20


@dataclass(slots=True, eq=False)
class _Queued:
    line: int
    start: str
    length: int
    # It counts as the person's.
    spoken: bool
    # The agent may have seen it.
    delivered: bool = False
    # It was there at a `remove`, so it may be the one that went.
    removed: bool = False
    # It is taken to have gone, and only a `dequeue` of its very text shows otherwise.
    gone: bool = False

    def is_part_of(self, text: str) -> bool:
        return bool(self.start) and self.start in (text if self.length > _DISTINCT_LENGTH else text.split("\n"))


class Queue:
    """The entries that have not become a record yet. Methods return the lines of those that no longer count."""

    def __init__(self) -> None:
        self._entries: list[_Queued] = []
        self._removals = 0
        self._dequeued = False
        # Whether `answered` has anything to do.
        self.awaits_reply = False

    @property
    def waiting(self) -> tuple[int, ...]:
        """The lines of the person's messages that the agent has not seen."""
        return tuple(entry.line for entry in self._entries if entry.spoken and not entry.delivered)

    def add(self, text: str, line: int, *, spoken: bool) -> None:
        self._entries = [*self._entries[-_MOST_ENTRIES:], _Queued(line, text[:_COMPARED_LENGTH], len(text), spoken)]
        self.awaits_reply |= spoken

    def dequeue(self) -> None:
        """An entry is about to become the next prompt."""
        self._dequeued = self.awaits_reply = True

    def remove(self, text: str) -> None:
        """An entry went into the running turn. A slash command never does."""
        self._removals += 1
        self.awaits_reply = True
        for entry in self._same(text, self._present) or self._present:
            if not entry.start.startswith("/") or text:
                entry.delivered = entry.removed = True

    def take_back(self, text: str) -> list[int]:
        """The person took that text back into the box; or, with no text, all that waited."""
        if text:
            return self._drop(self._same(text, self._present))
        return self._drop([entry for entry in self._present if not entry.delivered] or self._present[-1:])

    def arrived(self, text: str, source: Source) -> list[int]:
        """A record holds this text. One entry or several may have become it, as they were or inside a wrapper."""
        if not self._entries:
            return []
        present, text = self._present, as_typed(text.strip())
        found = self._same(text, present) or self._same(text, self._entries if self._dequeued else [])
        if not found and (self._dequeued or self._removals):
            found = [entry for entry in present if entry.is_part_of(text)]
        if not found and self._dequeued and source not in ("client", "unsaid", "script"):
            found = self._next_in_line(by_person=source != "other")
        if found:
            self._removals, self._dequeued = max(0, self._removals - len(found)), False
        return self._drop(found)

    def answered(self, *, in_words: bool) -> None:
        """The agent went on, so what was removed and has no record yet will get none."""
        for entry in [entry for entry in self._present if entry.removed][: self._removals]:
            entry.gone = True
        self._removals, self._dequeued = 0, False
        for entry in self._entries if in_words else ():
            entry.delivered = True
        self.awaits_reply = bool(self.waiting)

    @property
    def _present(self) -> list[_Queued]:
        return [entry for entry in self._entries if not entry.gone]

    def _next_in_line(self, *, by_person: bool) -> list[_Queued]:
        """The entry that was dequeued, when its text changed on the way. A schedule's is mostly a slash command."""
        waiting = [entry for entry in self._present if not entry.removed]
        if by_person:
            return waiting[-1:]
        return ([entry for entry in waiting if not entry.spoken or entry.start.startswith("/")] or waiting)[-1:]

    def _same(self, text: str, entries: list[_Queued]) -> list[_Queued]:
        return [entry for entry in entries if entry.length == len(text) and text.startswith(entry.start)][-1:]

    def _drop(self, entries: list[_Queued]) -> list[int]:
        for entry in entries:
            self._entries.remove(entry)
        return [entry.line for entry in entries if entry.spoken]
