"""What the note after a handoff gave back to the agent."""

from passdown.text.quotations import essence, pieces_of
from passdown.text.secrets.masking import masked


class GivenBack:
    """A note's text, from this release or an earlier one. All quote a message line by line, behind "> "."""

    def __init__(self, note: str) -> None:
        self._essence = essence(note.replace(">", ""))
        self._own_lines = [line for line in note.split("\n") if not line.lstrip().startswith(">")]

    def holds(self, text: str) -> bool:
        """Whether the note has all of the text, but for masked secrets and what an ellipsis stands for."""
        pieces = pieces_of(masked(text).replace(">", "")) if self._essence else ()
        return bool(pieces) and all(piece in self._essence for piece in pieces)

    def tells_of_failure(self, command: str) -> bool:
        """Whether the note, in its own words, says that this command failed or was stopped."""
        return any(masked(command)[:30] in line and ("fail" in line or "stopped" in line) for line in self._own_lines)
