"""A handoff against the one before."""

from itertools import groupby

from passdown.handoff.model import Handoff
from passdown.services.audit import Diff
from passdown.text.times import when
from passdown.ui.draw.handoff import section_name, verdict_tag
from passdown.ui.draw.markdown import inline
from passdown.ui.draw.spans import BLANK, Block, note, paragraph
from passdown.ui.pages.page import Page
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Pager


class DiffPage(Page):
    def __init__(self, state: AppState, handoff: Handoff) -> None:
        self._handoff = handoff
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

    def _show(self, diff: Diff) -> None:
        if diff.before is None:
            self._pager.show([note("This is the session's first handoff, so there is none to compare it with.")])
            return
        blocks: list[Block] = [note(f"From {when(diff.before.time)} to {when(self._handoff.time)}")]
        for section, changes in groupby(diff.changes, lambda change: change.section):
            blocks += [BLANK, paragraph((section_name(section), "bold"))]
            for change in changes:
                tag, role = verdict_tag(change.verdict)
                blocks.append(paragraph(*inline(change.text), first=[(f"{tag:11}", role)]))
        self._pager.show(blocks if diff.changes else [*blocks, BLANK, note("No item changed.")])
