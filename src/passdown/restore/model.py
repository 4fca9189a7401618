"""What a restore note or a brief is made of."""

from dataclasses import dataclass
from typing import Literal

from passdown.transcript.events import Place

NoteKind = Literal["pin", "rule", "claim", "task", "message", "decision", "goal", "state", "file"]


@dataclass(frozen=True, slots=True)
class NoteItem:
    """A `ticked` item is `included` if the note has room for it. `key` is what a tick goes by.

    `source` says in a few words what it is. `given` is its wording in the note, where that is not just its text.
    A rule that is not `sure` goes under a heading that says so.
    """

    kind: NoteKind
    text: str
    at: Place | None = None
    ticked: bool = True
    included: bool = False
    source: str = ""
    given: str = ""
    sure: bool = True

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.at.offset if self.at else ''}:{self.text[:200]}"


@dataclass(frozen=True, slots=True)
class Note:
    """`items` is every candidate. `text` is empty when none is included."""

    text: str = ""
    items: tuple[NoteItem, ...] = ()
