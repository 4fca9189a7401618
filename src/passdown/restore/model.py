"""What a note or a brief is made of."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from passdown.text.secrets.masking import masked
from passdown.transcript.events import Place

NoteKind = Literal["pin", "message", "rule", "decision", "goal", "task", "state", "file"]


@dataclass(frozen=True)
class NoteItem:
    """One thing that may go to the agent. `given` is its exact lines in the note, and is empty if it is not there.

    `label` says in a few words what it is. It is `cut` when only a part is given, and `left_out` when the person
    keeps it back. `key` is what that choice is stored under. A message has the agent's `question` that it answers.
    """

    kind: NoteKind
    unmasked: str
    key: str
    at: Place | None = None
    label: str = ""
    given: str = ""
    cut: bool = False
    left_out: bool = False
    question: str = ""
    # A message's sentences that look lasting, and the keys of those that the person dropped from it.
    rules: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    # The earlier session whose transcript holds a message that was inherited.
    session: str = ""

    @cached_property
    def text(self) -> str:
        """All of it. Masking waits until someone asks, since a hook never does. A pin is as the person wrote it."""
        return self.unmasked if self.kind == "pin" else masked(self.unmasked)

    @property
    def ticked(self) -> bool:
        return not self.left_out

    @property
    def included(self) -> bool:
        return bool(self.given) and not self.left_out


@dataclass(frozen=True, slots=True)
class Note:
    """`items` is every candidate, in the note's order. `troubles` are what went wrong in making it, for the person."""

    text: str = ""
    items: tuple[NoteItem, ...] = ()
    troubles: tuple[str, ...] = ()

    def count(self, kind: NoteKind) -> int:
        return sum(item.kind == kind and item.included for item in self.items)


def key_of(kind: NoteKind, text: str) -> str:
    """For an item that is neither a message nor a rule. It gives none of the words away."""
    return f"{kind}:{zlib.crc32(text.encode(errors='replace')):08x}"
