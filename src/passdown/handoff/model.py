"""What is known of a handoff besides its text."""

from typing import NamedTuple

from passdown.transcript.events import Trigger


class Handoff(NamedTuple):
    """Everything but the text. `sections` pairs keys with titles; `time` is `timestamp` in seconds.

    `focus` is what the person typed after /compact, and `hook_focus` what passdown's hook added.
    `restored` is the note that a hook gave back after it. `digest` changes with the text, and is 0 when unknown.
    It is `inherited` when it was copied from another transcript, and has a `source` id if the copy got a new one.
    """

    id: str
    session_id: str
    project: str
    path: str
    title: str
    line: int
    offset: int
    timestamp: str
    time: float
    version: str
    model: str
    trigger: Trigger | None
    focus: str | None
    pre_tokens: int | None
    post_tokens: int | None
    subagent: bool
    sections: tuple[tuple[str, str], ...]
    inherited: bool = False
    hook_focus: str | None = None
    archived: bool = False
    restored: str | None = None
    digest: int = 0
    source: str = ""

    @property
    def has_no_sections(self) -> bool:
        """Whether it has none of the usual sections, as when an error notice was stored for a summary."""
        return all(key == "other" for key, _ in self.sections)

    @property
    def kind(self) -> str:
        """How it came about, in one word."""
        return "focused" if self.focus else self.trigger or "compacted"
