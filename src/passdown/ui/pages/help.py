"""The keys of the page beneath, as they are bound."""

from collections.abc import Mapping
from typing import ClassVar

from textual.binding import Binding, BindingType

from passdown.ui import keys
from passdown.ui.draw.spans import BLANK, Block, note, paragraph
from passdown.ui.pages.page import Page
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Pager

_WORDS = (
    ("handoff", "The summary that replaced the conversation at a compaction"),
    ("focus", "The line that tells the next compaction what to keep"),
    ("note", "What you said, given back to the agent after a compaction"),
    ("pin", "Words of yours that go to every agent that starts"),
    ("brief", "What a new session gets, to go on after /clear"),
    ("Standing", "A section that passdown asks for: decisions, and your rules"),
    ("~367k", "Where auto-compaction should fire: an estimate"),
    ("↳", "A session that began with another's brief"),
    ("to check", "What the audit found missing from the handoff, or wrong in it"),
    ("✓ ~ ○", "The handoff has your wording whole, in part or not. It may still have the meaning"),
    ("hooks off", "Nothing goes back by itself. The palette installs the hooks"),
)


class Help(Page):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "read_on")]
    HINTS = ("down", "up", "back")

    def __init__(self, state: AppState, live: Mapping[str, tuple[list[str], Binding]]) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Here": [], "Words": [], "Everywhere": [], "Moving": []}
        for name, (labels, binding) in live.items():
            group = "Everywhere" if name in keys.EVERYWHERE else "Moving" if name in keys.MOVING else "Here"
            groups[group].append((" ".join(labels) or "no key", binding.tooltip))
        if "next_pane" in live:
            groups["Here"].insert(0, ("1–9", "Go to a section"))
            groups["Here"].insert(1, ("0 = +", "Go to a handoff's focus, its Standing, or its note"))
            groups["Words"] = list(_WORDS)
        width = max(len(label) for rows in groups.values() for label, _ in rows) + 2
        blocks: list[Block] = []
        for title, rows in groups.items():
            lines = [paragraph(line, first=[(f"{label:{width}}", "accent bold")]) for label, line in rows]
            blocks += [paragraph((title, "bold")), *lines, BLANK] if rows else []
        blocks.append(note("Keys can be changed in config.toml."))
        self._pager = Pager(blocks, title="Keys")
        super().__init__(state, self._pager)

    def action_read_on(self) -> None:
        self._pager.action_page(1)

    def action_help(self) -> None:
        self.action_back()
