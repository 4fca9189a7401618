"""The keys of the page beneath, as they are bound."""

from collections.abc import Mapping

from textual.binding import Binding

from passdown.ui import keys
from passdown.ui.draw.spans import BLANK, Block, note, paragraph
from passdown.ui.pages.page import Page
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Pager

_SIGNS = (
    ("3≡", "A session with three handoffs"),
    ("~367k", "Where auto-compaction should fire: an estimate"),
    ("↳", "A session that began with another's brief"),
    ("lost", "What was said or done, and is not in the handoff"),
    ("wrong", "What the handoff says, and the transcript does not"),
    ("hooks off", "Nothing goes back by itself. The palette installs the hooks"),
    ("+ hook", "A hook gave that compaction its focus"),
)


class Help(Page):
    HINTS = ("down", "up", "back")

    def __init__(self, state: AppState, live: Mapping[str, tuple[list[str], Binding]]) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Here": [], "Everywhere": [], "Moving": []}
        for name, (labels, binding) in live.items():
            group = "Everywhere" if name in keys.EVERYWHERE else "Moving" if name in keys.MOVING else "Here"
            groups[group].append((" ".join(labels) or "no key", binding.tooltip))
        if "next_pane" in live:
            groups["Here"].insert(0, ("1–9", "Go to a section"))
            groups["Here"].insert(1, ("0 = +", "Go to the focus, Standing, or what was given back"))
            groups["Signs"] = list(_SIGNS)
        width = max(len(label) for rows in groups.values() for label, _ in rows) + 2
        blocks: list[Block] = []
        for title, rows in groups.items():
            lines = [paragraph(line, first=[(f"{label:{width}}", "accent bold")]) for label, line in rows]
            blocks += [paragraph((title, "bold")), *lines, BLANK] if rows else []
        blocks.append(note("Keys can be changed in config.toml."))
        super().__init__(state, Pager(blocks, title="Keys"))

    def action_help(self) -> None:
        self.action_back()
