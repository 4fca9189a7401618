"""A handoff's audit."""

from functools import partial

from passdown.audit.model import Audit, Finding
from passdown.catalog.model import SessionEntry
from passdown.handoff.model import Handoff
from passdown.ui import keys
from passdown.ui.draw.handoff import note_blocks, verdict_tag
from passdown.ui.draw.markdown import inline
from passdown.ui.draw.spans import BLANK, Block, Line, note, paragraph, spread, wrap
from passdown.ui.draw.status import audit_verdict
from passdown.ui.pages.page import Copyable, Page
from passdown.ui.pages.transcript import TranscriptPage
from passdown.ui.state import AppState
from passdown.ui.widgets.picker import Picker

_ABOUT_THE_NOTE = "It holds your own words, whatever the handoff kept of them."


class AuditPage(Page):
    BINDINGS = keys.bindings(keys.PAGES["audit"])
    HINTS = ("evidence", "pin_lost", "copy_note", "send_text", "back", "copy", "help")

    def __init__(self, state: AppState, entry: SessionEntry, handoff: Handoff) -> None:
        self._entry, self._handoff = entry, handoff
        self._name_of = (
            f"Audit of handoff {entry.handoffs.index(handoff) + 1}" if handoff in entry.handoffs else "Audit"
        )
        self._list = Picker([note("Reading the transcript…")], title=self._name_of)
        self._audit: Audit | None = None
        super().__init__(state, self._list)

    def hint_ids(self) -> tuple[str, ...]:
        return self.HINTS if self._audit and self._audit.findings else ("copy_note", *Page.HINTS)

    def on_mount(self) -> None:
        work = partial(self.state.audits.of, self._handoff, lambda: self.closed)
        self.work(self.state.queues.audit, work, self._show, failed=lambda message: self._list.show([note(message)]))

    def _show(self, audit: Audit) -> None:
        self._audit = audit
        self._list.entitle(f"{self._name_of} · {audit_verdict(audit)[0] or 'nothing could be checked'}")
        findings = sorted(enumerate(audit.findings), key=lambda pair: (not pair[1].gap, pair[1].restored))
        blocks = [block for n, finding in findings for block in (Block(partial(_finding, finding), n), BLANK)]
        if audit.checked:
            blocks.append(note(f"Checked: {', '.join(audit.checked)}. That does not show that the rest is right."))
        blocks += [paragraph((limit, "warn")) for limit in audit.limits]
        self.update_hints()
        self._list.show(blocks or [note("What it replaced holds nothing to check it against.")])
        if not self._handoff.restored:
            self.work(self.state.queues.texts, self.copyable().text, self._show_note, key="note", failed=str)

    def _show_note(self, text: str) -> None:
        heading = paragraph(("The note", "bold"), (f"  {self.state.key_for('copy_note')} copies it", "muted"))
        self._list.show(
            [*self._list.blocks, BLANK, heading, note(_ABOUT_THE_NOTE), *note_blocks(text)], keep_place=True
        )

    def _finding(self) -> Finding | None:
        if self._audit is None or not isinstance(self._list.key, int):
            self.state.complain("There is no finding to act on")
            return None
        return self._audit.findings[self._list.key]

    def on_picker_clicked(self, message: Picker.Clicked) -> None:
        if message.again:
            self.action_evidence()

    def action_evidence(self) -> None:
        if not (finding := self._finding()):
            return
        if self._handoff.archived:
            self.state.complain("The transcript is gone: only the handoff was archived")
            return
        if finding.offset is None:
            self.state.say("No record bears on it, so this is the compaction itself")
        self.app.push_screen(
            TranscriptPage(self.state, self._entry, self._handoff.offset if finding.offset is None else finding.offset)
        )

    def action_pin_lost(self) -> None:
        if (finding := self._finding()) and finding.keep:
            self.actions.pin_for(self._entry, finding.keep, "session")
        elif finding:
            self.state.complain("Only something that was lost can be pinned")

    def copyable(self) -> Copyable:
        return self.note_of(self._handoff)


def _finding(finding: Finding, width: int) -> list[Line]:
    verdict, role = verdict_tag(finding.verdict)
    where = f"line {finding.line:,}" if finding.line and width > 44 else ""
    margin, head = [("  ", "")], [(f"{verdict} {finding.label}", f"{role} bold" if finding.gap else role)]
    return [
        spread([*head, (" · given back" if finding.restored else "", "good bold")], [(where, "muted")], width),
        *wrap(inline(finding.text, "" if finding.gap else "muted"), width, margin),
        *wrap(inline(finding.reason, "muted"), width, margin),
    ]
