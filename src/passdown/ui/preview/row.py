"""What the panes show for a row of the tree, prepared off the UI thread.

What draws a handoff or a session is imported when first used, since the start-up budget has no room for it.
"""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from os.path import exists
from typing import TYPE_CHECKING, NamedTuple

from textual.cache import LRUCache

from passdown.handoff.model import Handoff
from passdown.host.paths import tilde
from passdown.ui.draw.panes import PaneContent, message_pane
from passdown.ui.draw.project import project_heading
from passdown.ui.draw.spans import Block, fit
from passdown.ui.jobs import ignore
from passdown.ui.preview.project import ProjectPreview
from passdown.ui.preview.record import Records
from passdown.ui.state import AppState
from passdown.ui.widgets.session_tree import Row

if TYPE_CHECKING:
    from passdown.audit.model import Audit

_REMEMBERED = 24
_NO_SESSIONS = (
    "Start Claude Code, and its session appears here by itself.\n\n"
    "- To look elsewhere: `passdown --projects PATH`\n- To try it on made-up sessions: `passdown demo`"
)


class Shown(NamedTuple):
    """It is `loading` while its contents only say that the session is being read."""

    subject: Hashable
    heading: Block
    contents: Sequence[PaneContent]
    loading: bool = False


class _Wanted(NamedTuple):
    """Everything that a handoff's contents depend on."""

    handoff: Handoff
    raw: bool
    pattern: re.Pattern[str] | None
    audit: "Audit | None"


class Preview:
    def __init__(self, state: AppState) -> None:
        self._state = state
        self._writes = 0
        self._project = ProjectPreview(state)
        self.raw = False
        self.exact_note = False
        self.records = Records(state)
        self._read_for: object = None
        self.pattern: re.Pattern[str] | None = None
        self._audits: LRUCache[Handoff, Audit] = LRUCache(_REMEMBERED)
        self._ready: LRUCache[_Wanted, Sequence[PaneContent]] = LRUCache(_REMEMBERED)
        self._asked: _Wanted | None = None
        self._last: tuple[object, Sequence[PaneContent]] = (None, ())

    def of(self, row: Row | None) -> Shown | None:
        """None while a handoff is being read, which is too brief to be worth clearing the panes for."""
        if self._writes != self._state.writes:  # A pin or a dropped rule changes what counts as lost.
            self._writes = self._state.writes
            self._audits.clear()
        if row is None:
            return Shown(None, _heading(""), self._cached(("none", self._state.snapshot.indexed), self._nothing))
        if row.kind == "project":
            return Shown(row.key, Block(partial(project_heading, row.project)), self._project.contents(row.project))
        self._project.leave()
        gone = row.session.archived or row.session.subagent
        if handoff := row.handoff or (row.session.handoffs[-1] if gone and row.session.handoffs else None):
            return self._handoff(row, handoff)
        return self._now(row)

    def read_ahead(self, rows: Sequence[Row]) -> None:
        for number, row in enumerate(rows):
            if row.handoff and (wanted := self._wanted(row.handoff)) not in self._ready:
                keep = partial(self._ready.set, wanted)
                self._state.queues.ahead.submit(partial(self._prepare, wanted), keep, key=number + 1, failed=ignore)

    def study(self, handoff: Handoff) -> None:
        """Work out its record and its audit, unless the person moves on to another first."""

        def moved_on() -> bool:
            return not self._asked or self._asked.handoff != handoff

        def done(audit: "Audit") -> None:
            self._audits[handoff] = audit
            self._state.redraw()

        if _has_record(handoff):
            self.records.read_handoff(handoff, moved_on)
        if handoff not in self._audits:
            work = partial(self._state.audits.of, handoff, moved_on)
            self._state.queues.audit.submit(work, done, key="preview", failed=ignore)

    def _wanted(self, handoff: Handoff) -> _Wanted:
        return _Wanted(handoff, self.raw, self.pattern, self._audits.get(handoff))

    def _handoff(self, row: Row, handoff: Handoff) -> Shown | None:
        wanted = self._wanted(handoff)
        asked, self._asked = self._asked, wanted
        if wanted in self._ready:
            from passdown.ui.draw.handoff import handoff_heading

            target = self._state.target
            named = target is not None and target.id != row.session.id
            given_back, contents = self.records.given_back(handoff), self._ready[wanted]
            heading = Block(partial(handoff_heading, handoff, row.session, wanted.audit, given_back, named))
            if _has_record(handoff) and not self.raw:
                place = sum(content.leading for content in contents) or len(contents)
                contents = self._with_record(wanted, lambda: self._ready[wanted], handoff, place)
            return Shown((handoff.id, self.raw), heading, contents)

        def keep(contents: Sequence[PaneContent]) -> None:
            self._ready[wanted] = contents
            self._state.redraw()

        def failed(message: str) -> None:
            keep([message_pane("Cannot be read", message)])

        if wanted != asked:
            self._state.queues.handoff.submit(partial(self._prepare, wanted), keep, key="open", failed=failed)
        return None

    def _prepare(self, wanted: _Wanted) -> Sequence[PaneContent]:
        from passdown.ui.draw.handoff import handoff_panes, raw_panes

        text = self._state.library.text(wanted.handoff)
        if wanted.raw:
            return raw_panes(text, wanted.pattern, wanted.audit)
        return handoff_panes(wanted.handoff, text, wanted.pattern, wanted.audit)

    def _now(self, row: Row) -> Shown:
        self._asked, entry, target = None, row.session, self._state.target
        overview, obstacle = self._state.overview(entry), self._state.obstacle(entry)
        if overview is None:
            pane = message_pane("Cannot be read", obstacle) if obstacle else message_pane("Now", "Reading the session…")
            contents = self._cached(obstacle, lambda: [pane])
            return Shown(("waiting", entry.id), _heading("Now"), contents, loading=not obstacle)
        from passdown.ui.draw.now import now_heading, now_panes

        if (overview, self._state.snapshot.stored) != self._read_for:
            self._read_for = (overview, self._state.snapshot.stored)
            self.records.read_now(entry)
        contents = self._with_record(overview, partial(now_panes, overview, self._state.key_for("brief")), entry.id, 1)
        heading = Block(partial(now_heading, entry, overview, target is None or target.id == entry.id))
        return Shown(entry.id, heading, contents)

    def _with_record(
        self, source: object, make: Callable[[], Sequence[PaneContent]], subject: Hashable, place: int
    ) -> Sequence[PaneContent]:
        """The panes that are made from `source`, with You said at that place among them."""

        def together() -> list[PaneContent]:
            key = self._state.key_for("you_said") if isinstance(subject, Handoff) else str(place + 1)
            contents = make()
            return [*contents[:place], self.records.pane(subject, key, exact=self.exact_note), *contents[place:]]

        return self._cached((source, self.records.version(subject), self.exact_note), together)

    def _nothing(self) -> Sequence[PaneContent]:
        if not self._state.snapshot.indexed:
            return [message_pane("Loading", "Looking for sessions…")]
        roots = self._state.library.roots
        empty = (f"`{tilde(root)}` {'holds no transcripts' if exists(root) else 'does not exist'}." for root in roots)
        return [message_pane("No sessions yet", *empty, _NO_SESSIONS)]

    def _cached(self, source: object, make: Callable[[], Sequence[PaneContent]]) -> Sequence[PaneContent]:
        if source != self._last[0]:
            self._last = (source, make())
        return self._last[1]


def _has_record(handoff: Handoff) -> bool:
    return not (handoff.subagent or handoff.archived)


def _heading(title: str, rest: str = "") -> Block:
    return Block(lambda width: [fit([(title, "bold"), (rest, "")], width)])
