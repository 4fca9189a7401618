"""What a draft is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from passdown.transcript.events import Place

COMMAND = "/compact "
OPENING = "In the summary, keep "

ItemKind = Literal["pin", "heading", "goal", "latest", "state", "task", "rule", "problem", "file", "note"]
# The sentence of the line that an item goes into.
Part = Literal[
    "pin", "heading", "task", "backlog", "latest", "earlier", "question", "aim", "plan", "goal", "message", "rule",
    "problem", "state", "file", "branch", "ask",
]  # fmt: skip
Scope = Literal["session", "project", "global"]


class Pin(NamedTuple):
    """`owner` is the session's id or the project's path, and is empty for a global pin."""

    id: int
    text: str
    scope: Scope
    owner: str
    created: float


@dataclass(frozen=True, slots=True)
class Item:
    """`source` says in a few words where it came from. A `ticked` item is `included` if the line has room for it.

    `name` stands for the text in the key, where the text can change as the session goes on.
    """

    kind: ItemKind
    text: str
    source: str
    at: Place | None = None
    ticked: bool = True
    included: bool = False
    pin: Pin | None = None
    name: str = ""

    @property
    def key(self) -> str:
        """What a tick is stored under."""
        return f"{self.kind}:{self.name or self.text}"

    @property
    def fixed(self) -> bool:
        """The ask for Standing cannot be unticked."""
        return self.kind == "note"


@dataclass(frozen=True, slots=True)
class Candidate:
    """An item with its part of the line.

    A request that is only a part of a long message asks for it `in_full`. A short reply has the agent's `question`.
    """

    item: Item
    part: Part
    in_full: bool = False
    question: str = ""


@dataclass(frozen=True, slots=True)
class Choices:
    """What the person did in the composer. `edited_from` is the drafted line that `edited` replaced."""

    ticks: Mapping[str, bool] = field(default_factory=dict)
    heading: str = ""
    edited: str | None = None
    edited_from: str = ""
    edited_at: int = 0  # The transcript's last line at that time.


@dataclass(frozen=True, slots=True)
class Draft:
    """`line` is what gets copied: the person's edit if there is one, else `drafted`. `items` is every candidate."""

    line: str
    drafted: str
    items: tuple[Item, ...]
    edited: bool = False
    moved_on: bool = False
    pins_left_out: int = 0


def name_at(at: Place) -> str:
    """Names a message by its line, so that its tick outlasts a change of wording. A carried one has only an offset."""
    return f"@{at.line or -at.offset}"
