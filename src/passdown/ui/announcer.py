"""Telling the person, once, what happened while they looked elsewhere."""

from functools import partial
from typing import TYPE_CHECKING

from passdown.handoff.model import Handoff
from passdown.services.live.monitor import Snapshot
from passdown.text.display import shorten
from passdown.ui.draw.status import audit_verdict
from passdown.ui.state import AppState

if TYPE_CHECKING:
    from passdown.audit.model import Audit

_TITLE = 30
# A handoff that has gone is remembered in case its file is only being moved, until this many have.
_MOST_GONE = 1000


class Announcer:
    def __init__(self, state: AppState) -> None:
        self._state = state
        self._known: set[str] | None = None
        self._last: Handoff | None = None
        self._warned: dict[str, int] = {}
        self._trouble = ""

    def take(self, snapshot: Snapshot) -> None:
        if snapshot.trouble != self._trouble:
            self._trouble = snapshot.trouble
            if snapshot.trouble:
                self._state.say(snapshot.trouble, "bad")
        if snapshot.indexed:
            self._announce_handoffs(snapshot)
            self._warn(snapshot)

    def _announce_handoffs(self, snapshot: Snapshot) -> None:
        """The last one is announced again if its note goes back only afterwards."""
        handoffs, last = snapshot.catalog.handoffs, self._last
        if self._known is None:
            self._known = {handoff.id for handoff in handoffs}
        arrived = [h for h in handoffs if h.id not in self._known or (last and h.id == last.id and h.restored)]
        self._known.update(handoff.id for handoff in arrived)
        if len(self._known) > len(handoffs) + _MOST_GONE:
            self._known = {handoff.id for handoff in handoffs}
        if newest := next((h for h in arrived if not h.subagent and not h.archived), None):
            self._last = None if newest.restored else newest
            announce = partial(self._announce, newest)
            audit = partial(self._state.audits.of, newest)
            self._state.queues.audit.submit(audit, announce, key="arrival", failed=lambda _: announce(None))

    def _announce(self, handoff: Handoff, audit: "Audit | None") -> None:
        state, (verdict, role) = self._state, audit_verdict(audit)
        at_hand = state.selected and state.selected.path == handoff.path and state.handoff is None
        offer = f". {state.key_for('note')} copies the note" if at_hand and role == "warn" else ""
        text = f"New handoff in {shorten(handoff.title, _TITLE)}{verdict and ': '}{verdict}{offer}"
        state.say(text, role if role in ("warn", "bad") else "accent")

    def _warn(self, snapshot: Snapshot) -> None:
        """Once for each session between two compactions."""
        self._warned = {key: count for key, count in self._warned.items() if key in snapshot.running}
        for row in snapshot.board:
            if row.near_limit and not row.headless and self._warned.get(row.entry.id) != len(row.entry.handoffs):
                self._warned[row.entry.id] = len(row.entry.handoffs)
                title = shorten(row.entry.title, _TITLE)
                self._state.say(f"{title} is nearing auto-compaction", "warn")
                return
