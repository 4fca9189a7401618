"""The restore note: what a handoff and the messages kept with it lack."""

from collections.abc import Iterable, Iterator

from passdown.audit.model import Finding
from passdown.focus.model import Pin
from passdown.ledger.segment import Segment
from passdown.restore.items import Whole, decision_items, message_items, pin_items, rule_items
from passdown.restore.kept import Kept
from passdown.restore.model import Note, NoteItem
from passdown.restore.render import Recall, render
from passdown.text.notes import RESTORE_OPENING
from passdown.transcript.events import Place


def restore_note(
    segment: Segment, pins: Iterable[Pin], findings: Iterable[Finding] | None, whole: Whole, recall: Recall
) -> Note:
    """`findings` are the audit's. With None the summary has not been seen, and only the person's words go back."""
    session, kept, preserved = segment.session, Kept(segment.summary.text), set(segment.summary.preserved)

    def stays(at: Place) -> bool:
        return at.record in preserved

    items = [
        *pin_items(pins),
        *rule_items(session, kept, stays),
        *_finding_items(findings or ()),
        *message_items(session, kept, stays, whole),
        *(() if findings is None else decision_items(session, kept, segment.summary.at)),
    ]
    return render(RESTORE_OPENING, items, recall)


def _finding_items(findings: Iterable[Finding]) -> Iterator[NoteItem]:
    for finding in findings:
        at = Place(finding.line, finding.offset or 0, "", "") if finding.line else None
        if finding.verdict == "contradicted":
            given = f'It says "{finding.text}". {finding.reason}'
            yield NoteItem("claim", finding.text, at, source="contradicted", given=given)
        elif (finding.kind, finding.verdict) == ("task", "missing"):
            yield NoteItem("task", finding.keep or finding.text, at, source="task list")
