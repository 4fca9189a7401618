"""Telling the person, once, what happened while they looked elsewhere."""

from functools import partial
from typing import TYPE_CHECKING

from passdown.handoff.model import Handoff
from passdown.services.monitor import Snapshot
from passdown.text.display import shorten
from passdown.ui.draw.status import audit_verdict, is_near
from passdown.ui.state import AppState

if TYPE_CHECKING:
    from passdown.audit.model import Audit

_TITLE = 30


class Announcer:
    def __init__(self, state: AppState) -> None:
        self._state, self._say = state, state.say
        self._known: set[str] | None = None
        self._warned: set[tuple[str, int]] = set()
        self._trouble = ""

    def take(self, snapshot: Snapshot) -> None:
        if snapshot.trouble != self._trouble:
            self._trouble = snapshot.trouble
            if snapshot.trouble:
                self._say(snapshot.trouble, "bad")
        if snapshot.indexed:
            self._announce_handoffs(snapshot)
            self._warn(snapshot)

    def _announce_handoffs(self, snapshot: Snapshot) -> None:
        handoffs = snapshot.catalog.handoffs
        if self._known is None:
            self._known = {handoff.id for handoff in handoffs}
        arrived = [handoff for handoff in handoffs if handoff.id not in self._known]
        self._known.update(handoff.id for handoff in arrived)
        if newest := next((h for h in arrived if not h.subagent and not h.archived), None):
            announce = partial(self._announce, newest)
            audit = partial(self._state.audits.of, newest)
            self._state.queues.audit.submit(audit, announce, key="arrival", failed=lambda _: announce(None))

    def _announce(self, handoff: Handoff, audit: "Audit | None") -> None:
        verdict, role = audit_verdict(audit)
        title, role = shorten(handoff.title, _TITLE), role.replace("muted", "") or "accent"
        self._say(f"New handoff in {title}{verdict and ': '}{verdict}", role)

    def _warn(self, snapshot: Snapshot) -> None:
        for session_id, gauge in snapshot.gauges.items():
            near = is_near(gauge, self._state.library.config.warn_percent)
            entry = snapshot.catalog.session(session_id) if near else None
            if entry and (segment := (session_id, len(entry.handoffs))) not in self._warned:
                self._warned.add(segment)
                self._say(f"{shorten(entry.title, _TITLE)} is nearing auto-compaction. Compact it with a focus", "warn")
                return
