"""A handoff's audit, and its diff against the one before."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import BinaryIO

from passdown.audit.asked import asked_for
from passdown.audit.audit import Circumstances, audit, without_evidence
from passdown.audit.diff import compare, limits_of
from passdown.audit.model import Audit, Change, Finding
from passdown.catalog.model import Catalog
from passdown.errors import Cancelled
from passdown.focus.model import OPENING
from passdown.focus.render import asks_for_standing, without_ask
from passdown.handoff.model import Handoff
from passdown.ledger.segment import Segment
from passdown.services.inheritance import with_inheritance
from passdown.services.library import Library
from passdown.store.database import StoreError
from passdown.text.secrets.masking import masked
from passdown.transcript.evidence import begins_midway, user_side, whole_message
from passdown.transcript.jsonl.reader import is_subagent
from passdown.transcript.jsonl.records import open_transcript
from passdown.transcript.scan.outline import summary_id


@dataclass(frozen=True, slots=True)
class Diff:
    """A handoff's changes since the one `before`. A session's first handoff has neither."""

    before: Handoff | None
    changes: tuple[Change, ...] = ()
    limits: tuple[str, ...] = ()


class Audits:
    """Audits and diffs of a library's handoffs, for any thread. `cancelled` is polled at least once a megabyte."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def of(self, handoff: Handoff, cancelled: Callable[[], bool] = lambda: False) -> Audit:
        try:
            pins = self._library.store.pins_for(handoff.session_id, handoff.project)
            trouble: tuple[str, ...] = ()
        except StoreError as error:
            pins, trouble = [], (f"Pins were not checked: {error}",)
        typed, hooked = handoff.focus or "", handoff.hook_focus or ""
        focus = f"{typed}\n{hooked}".strip()
        asked = [*asked_for(without_ask(typed), drafted=OPENING in typed), *asked_for(hooked, drafted=True)]
        given = Circumstances(
            pins=[pin.text for pin in pins if pin.created < handoff.time],
            focus=focus,
            asked=list(dict.fromkeys(asked)),
            standing=asks_for_standing(focus),
            subagent=handoff.subagent,
            note=handoff.restored or "",
            whole=partial(whole_message, handoff.path),
        )
        found = self._audit(handoff, given, cancelled)
        return replace(found, findings=tuple(map(_without_secrets, found.findings)), limits=found.limits + trouble)

    def diff(self, catalog: Catalog, handoff: Handoff, cancelled: Callable[[], bool] = lambda: False) -> Diff:
        entry = catalog.sessions.get(handoff.path) or self._library.catalog_of(handoff.path).sessions.get(handoff.path)
        siblings = [other for other in (entry.handoffs if entry else ()) if other.subagent == handoff.subagent]
        ids = [other.id for other in siblings]
        earlier = siblings[: ids.index(handoff.id)] if handoff.id in ids else []
        if not earlier:
            return Diff(None)
        before = earlier[-1]
        if segment := self._library.sessions.segment(handoff, cancelled):
            # After a rewind, the last in the file may be one that was abandoned.
            followed = segment.before and summary_id(segment.before)
            before = next((other for other in earlier if other.id == followed), before)
        texts = self._library.text(before), self._library.text(handoff)
        return Diff(before, compare(*texts, segment), limits_of(*texts))

    def _audit(self, handoff: Handoff, given: Circumstances, cancelled: Callable[[], bool]) -> Audit:
        segment = self._library.sessions.segment(handoff, cancelled)
        if segment and segment.has_conversation:
            exchanges = with_inheritance(self._library, handoff.path, segment.session).exchanges
            given = replace(given, inherited=[one.message.text for one in exchanges if one.session])
            try:
                with open_transcript(handoff.path) as file:
                    texts = _user_side(file, segment, cancelled)
                    return audit(segment, replace(given, begins_midway=begins_midway(file), user_side=texts))
            except OSError:
                segment = None
        if segment:
            why = "The session was forked or continued from another, and what this handoff replaced is not in its file"
        elif handoff.subagent and not is_subagent(handoff.path) and not handoff.archived:
            why = "This is a subagent's handoff, and its work cannot be told from other subagents' in this transcript"
        else:
            why = "Its transcript is gone or no longer holds it"
        return without_evidence(self._library.text(handoff), given, why)


def _without_secrets(finding: Finding) -> Finding:
    """A finding's words go to pins and the clipboard. Its `quote` only marks what is on the screen already."""
    if finding.kind == "file":
        return finding
    return replace(finding, text=masked(finding.text), reason=masked(finding.reason), keep=masked(finding.keep))


def _user_side(file: BinaryIO, segment: Segment, cancelled: Callable[[], bool]) -> Iterator[str]:
    for text in user_side(file, segment.start, segment.summary.at.offset):
        if cancelled():
            raise Cancelled
        yield text
