"""What the panes show for a row of the tree, prepared off the UI thread."""

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import partial
from os.path import exists
from typing import TYPE_CHECKING, Any, NamedTuple

from passdown.handoff.model import Handoff
from passdown.host.paths import tilde
from passdown.text.display import counted
from passdown.ui.desk import Desk
from passdown.ui.draw.sheets import Sheet, message_sheet, project_sheets
from passdown.ui.draw.spans import Block, fit
from passdown.ui.widgets.session_tree import Row

if TYPE_CHECKING:
    from passdown.audit.model import Audit

_REMEMBERED = 24


class Shown(NamedTuple):
    subject: Hashable
    heading: Block
    sheets: Sequence[Sheet]


class _Wanted(NamedTuple):
    """Everything that a handoff's sheets depend on."""

    handoff: Handoff
    raw: bool
    pattern: re.Pattern[str] | None
    audit: "Audit | None"


class Preview:
    """`changed` is called when something that was asked for is ready."""

    def __init__(self, desk: Desk, changed: Callable[[], None]) -> None:
        self._desk, self._changed = desk, changed
        self.raw = False
        self.pattern: re.Pattern[str] | None = None
        self._audits: dict[Handoff, Audit] = {}
        self._ready: dict[_Wanted, Sequence[Sheet]] = {}
        self._asked: _Wanted | None = None
        self._last: tuple[object, Sequence[Sheet]] = (None, ())

    def of(self, row: Row | None) -> Shown | None:
        """None while a handoff is being read, which is too brief to be worth clearing the panes for."""
        if row is None:
            return Shown(None, _heading(""), self._cached(("none", self._desk.snapshot.indexed), self._nothing))
        if row.kind == "project":
            handoffs = sum(len(entry.handoffs) for entry in row.project.sessions)
            heading = _heading(row.project.name, f" · {counted(handoffs, 'handoff')}")
            return Shown(row.key, heading, self._cached(row.project, partial(project_sheets, row.project)))
        gone = row.session.archived or row.session.subagent
        if handoff := row.handoff or (row.session.handoffs[-1] if gone and row.session.handoffs else None):
            return self._handoff(row, handoff)
        return self._now(row)

    def read_ahead(self, rows: Sequence[Row]) -> None:
        for number, row in enumerate(rows):
            if row.handoff and (wanted := self._wanted(row.handoff)) not in self._ready:
                keep = partial(self._keep, wanted)
                self._desk.lanes["ahead"].submit(partial(self._prepare, wanted), keep, key=number + 1, failed=str)

    def audit(self, handoff: Handoff) -> None:
        """Work it out, unless the person moves on to another first."""
        lane = self._desk.lanes["audit"]

        def work() -> "Audit | None":
            from passdown.errors import Cancelled

            with suppress(Cancelled):
                return self._desk.audits.of(handoff, lambda: self._asked is None or self._asked.handoff != handoff)
            return None

        def done(audit: "Audit | None") -> None:
            if audit:
                self._audits[handoff] = audit
                _trim(self._audits)
                self._changed()

        if handoff not in self._audits:
            lane.submit(work, done, key="preview", failed=str)

    def _wanted(self, handoff: Handoff) -> _Wanted:
        return _Wanted(handoff, self.raw, self.pattern, self._audits.get(handoff))

    def _handoff(self, row: Row, handoff: Handoff) -> Shown | None:
        wanted = self._wanted(handoff)
        asked, self._asked = self._asked, wanted
        if wanted in self._ready:
            from passdown.ui.draw.handoff import handoff_heading

            self._ready[wanted] = self._ready.pop(wanted)  # The last to be trimmed.
            heading = Block(partial(handoff_heading, handoff, row.session, wanted.audit))
            return Shown((handoff.id, self.raw), heading, self._ready[wanted])

        def keep(sheets: Sequence[Sheet]) -> None:
            self._keep(wanted, sheets)
            self._changed()

        def failed(message: str) -> None:
            keep([message_sheet("Cannot be read", message)])

        if wanted != asked:
            self._desk.lanes["handoff"].submit(partial(self._prepare, wanted), keep, key="open", failed=failed)
        return None

    def _prepare(self, wanted: _Wanted) -> Sequence[Sheet]:
        from passdown.ui.draw.handoff import handoff_sheets, raw_sheets

        text = self._desk.library.text(wanted.handoff)
        if wanted.raw:
            return raw_sheets(text, wanted.pattern, wanted.audit)
        return handoff_sheets(wanted.handoff, text, wanted.pattern, wanted.audit)

    def _keep(self, wanted: _Wanted, sheets: Sequence[Sheet]) -> None:
        self._ready.setdefault(wanted, sheets)
        _trim(self._ready)

    def _now(self, row: Row) -> Shown:
        self._asked, entry, target = None, row.session, self._desk.target
        present, obstacle = self._desk.present(entry), self._desk.obstacle(entry)
        if present is None:
            waiting = partial(
                message_sheet, "Cannot be read" if obstacle else "Now", obstacle or "Reading the session…"
            )
            return Shown(("waiting", entry.id), _heading("Now"), self._cached(obstacle, lambda: [waiting()]))
        from passdown.ui.draw.now import now_heading, now_sheets

        sheets = self._cached(present, partial(now_sheets, present, self._desk.library.config.warn_percent))
        return Shown(
            entry.id, Block(partial(now_heading, entry, present, target is None or target.id == entry.id)), sheets
        )

    def _nothing(self) -> Sequence[Sheet]:
        if not self._desk.snapshot.indexed:
            return [message_sheet("Loading", "Looking for sessions…")]
        paragraphs = (
            *(
                f"`{tilde(root)}` {'holds no transcripts' if exists(root) else 'does not exist'}."
                for root in self._desk.library.roots
            ),
            "Start Claude Code, and its session appears here by itself.",
            "- To look elsewhere: `passdown --projects PATH`\n- To try it on made-up sessions: `passdown demo`",
        )
        return [message_sheet("No sessions yet", *paragraphs)]

    def _cached(self, source: object, make: Callable[[], Sequence[Sheet]]) -> Sequence[Sheet]:
        if source != self._last[0]:
            self._last = (source, make())
        return self._last[1]


def _heading(title: str, rest: str = "") -> Block:
    return Block(lambda width: [fit([(title, "bold"), (rest, "")], width)])


def _trim(cache: dict[Any, Any]) -> None:
    while len(cache) > _REMEMBERED:
        del cache[next(iter(cache))]
