"""Noticing that the person went back in the conversation."""

from passdown.transcript.events import UserMessage

_REMEMBERED = 500


class Rewinds:
    """A rewind leaves the abandoned records in place, and gives the next prompt the parent of the first of them.

    Parent links also dangle, loop and branch for other reasons, so only two prompts with one parent are trusted.
    """

    def __init__(self) -> None:
        self._lines: dict[str, int] = {}

    def abandoned_from(self, said: UserMessage) -> int | None:
        """The first line that this prompt abandons, if it abandons any."""
        if not said.parent:
            return None
        line = self._lines.get(said.parent)
        if line is not None:
            self._lines = {parent: at for parent, at in self._lines.items() if at < line}
        self._lines[said.parent] = said.at.line
        if len(self._lines) > _REMEMBERED:
            del self._lines[next(iter(self._lines))]
        return line
