"""A handoff against the one before."""

from collections import Counter
from itertools import groupby

from passdown.audit.model import Change
from passdown.handoff.model import Handoff
from passdown.services.audit import Diff
from passdown.text.times import when
from passdown.ui import keys
from passdown.ui.draw.handoff import section_name, verdict_tag
from passdown.ui.draw.markdown import inline
from passdown.ui.draw.spans import BLANK, Block, note, paragraph
from passdown.ui.pages.page import Copyable, Page
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Pager


class DiffPage(Page):
    BINDINGS = keys.bindings(keys.PAGES["diff"])
    HINTS = ("gained", "copy_item", "back", "help")

    def __init__(self, state: AppState, handoff: Handoff) -> None:
        self._handoff, self._unfolded = handoff, False
        self._diff = Diff(None)
        self._pager = Pager([note("Comparing…")], title="Since the handoff before")
        super().__init__(state, self._pager)

    def on_mount(self) -> None:
        catalog, audits = self.state.snapshot.catalog, self.state.audits
        self.work(
            self.state.queues.audit,
            lambda: audits.diff(catalog, self._handoff, lambda: self.closed),
            self._show,
            failed=lambda why: self._pager.show([note(why)]),
        )

    def copyable(self) -> Copyable | None:
        text = "\n".join(f"- {change.verdict}: {change.text}" for change in self._diff.changes if self._shows(change))
        return Copyable("the changes", lambda: text) if text else super().copyable()

    def action_gained(self) -> None:
        if any(change.verdict == "gained" for change in self._diff.changes):
            self._unfolded = not self._unfolded
            self._show(self._diff)
        else:
            self.state.complain("It gained nothing, so nothing is folded")

    def _shows(self, change: Change) -> bool:
        return self._unfolded or change.verdict != "gained"

    def _show(self, diff: Diff) -> None:
        self._diff = diff
        if diff.before is None:
            self._pager.show([note("This is the session's first handoff, so there is none to compare it with.")])
            return
        self._pager.entitle(f"From {when(diff.before.time)} to {when(self._handoff.time)}")
        blocks: list[Block] = []
        for section, changes in groupby(filter(self._shows, diff.changes), lambda change: change.section):
            blocks.append(paragraph((section_name(section), "bold")))
            for change in changes:
                tag, role = verdict_tag(change.verdict)
                blocks.append(paragraph(*inline(change.text), first=[(f"{tag:11}", role)]))
            blocks.append(BLANK)
        if folded := Counter(section_name(change.section) for change in diff.changes if not self._shows(change)):
            counts = ", ".join(f"{count} in {name}" for name, count in folded.items())
            blocks.append(paragraph((counts, "muted"), first=[(f"{'▸ gained':11}", "accent")]))
        limits = [paragraph((limit, "warn")) for limit in diff.limits]
        self._pager.show([*(blocks or [note("No item changed.")]), *limits], keep_place=True)
