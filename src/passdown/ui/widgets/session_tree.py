"""Project › session › handoff.

Textual's Tree measures every open row at each change, which a thousand live sessions cannot afford.
"""

import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import partial
from typing import Literal, NamedTuple

from passdown.catalog.model import Project, SessionEntry
from passdown.handoff.model import Handoff
from passdown.services.live.monitor import Snapshot
from passdown.services.live.status import SessionStatus
from passdown.text.display import counted
from passdown.text.times import age, when
from passdown.ui.draw.spans import Block, Line, spread, width_of
from passdown.ui.draw.status import gauge_share, status
from passdown.ui.widgets.picker import Picker

# A project starts unfolded if it was worked on this lately.
_RECENT_SECONDS = 24 * 3600
# From this width on, a row has room for counts and marks.
_ROOMY = 44
_SHORTEST_BRANCH = 10


class Row(NamedTuple):
    """A project's row stands for its first session, and an origin's for the session that a brief came from.

    `folded` is None for a row with nothing under it, and `number` counts a session's handoffs from 1.
    """

    key: tuple[str, str]
    kind: Literal["project", "session", "now", "handoff", "origin"]
    depth: int
    project: Project
    session: SessionEntry
    handoff: Handoff | None = None
    folded: bool | None = None
    number: int = 0


def session_key(entry: SessionEntry) -> str:
    """By id where it can be, so that the cursor stays with a transcript that moves."""
    return entry.path if entry.subagent else entry.id


class SessionTree(Picker):
    def __init__(self, moved: Callable[[], None]) -> None:
        super().__init__(id="tree", title="Sessions")
        self._moved = moved
        self.rows: list[Row] = []
        self._snug = False
        self.open_tasks: Mapping[str, int] = {}
        self._snapshot = Snapshot()
        self._statuses: Mapping[str, SessionStatus] = {}
        self._unfolded: dict[Hashable, bool] = {}

    @property
    def row(self) -> Row | None:
        return None if self.cursor is None else self.rows[self.cursor]

    def cursor_moved(self) -> None:
        """At once and not by a message, so that the cursor and the panes change in the same frame."""
        self._moved()

    def take(self, snapshot: Snapshot) -> None:
        self._snapshot, self._statuses = snapshot, {row.entry.id: row for row in snapshot.board}
        self.rebuild()

    def rebuild(self) -> None:
        running = self._snapshot.running
        projects = sorted(self._snapshot.catalog.projects, key=lambda p: not any(s.id in running for s in p.sessions))
        self.rows, seen = [], set()
        for row in (row for project in projects for row in self._project_rows(project)):
            # A copied transcript has its original's id.
            self.rows.append(row._replace(key=(row.kind, row.session.path)) if row.key in seen else row)
            seen.add(row.key)
        self.fit(snug=self._snug)
        self.show([Block(partial(self._draw, row), row.key) for row in self.rows], keep_place=True)

    def fit(self, *, snug: bool) -> None:
        """A `snug` tree takes no more height than its rows need."""
        self._snug = snug
        # Setting None would make Textual lay the screen out again each time, even when nothing changes.
        self.styles.max_height = max(1, len(self.rows)) + 2 if snug else "100%"

    def reveal(self, entry: SessionEntry, handoff: Handoff | None = None) -> None:
        """Unfold down to a handoff, or to a session's Now, and put the cursor there."""
        parent = self._snapshot.catalog.session(entry.id) or entry
        path = [("project", parent.project), ("session", session_key(parent)), ("session", session_key(entry))]
        if not all(map(self._unfolded.get, path)):
            self._unfolded |= dict.fromkeys(path, True)
            self.rebuild()
        wanted = ("handoff", handoff.id) if handoff else ("now", session_key(entry))
        index = self.index_of(wanted) or self.index_of(path[-1])
        if index is not None:
            self.select(index)

    def open_on(self, entry: SessionEntry) -> None:
        """Start afresh, with only that session unfolded and what it stands under in view."""
        self._unfolded = {}
        self.reveal(entry)
        if self.cursor is not None:
            self.select(self.cursor, context=min(2, self.size.height - 1) if self.size.height else 2)

    def fold(self, folded: bool) -> bool:
        """Returns whether the row changed."""
        if self.row is None or self.row.folded in (None, folded):
            return False
        self._unfolded[self.row.key] = not folded
        self.rebuild()
        return True

    def to_parent(self) -> None:
        if self.cursor is not None:
            depth = self.rows[self.cursor].depth
            self.move_to(next((n for n in range(self.cursor, -1, -1) if self.rows[n].depth < depth), None))

    def footnote(self) -> str:
        catalog = self._snapshot.catalog
        if not self._snapshot.indexed and catalog.unread:
            return f"indexing {catalog.files - catalog.unread:,} of {catalog.files:,}"
        return f"{len(catalog.unreadable)} unreadable" if catalog.unreadable else super().footnote()

    def on_picker_clicked(self, message: Picker.Clicked) -> None:
        if (row := self.row) and (message.again or message.x < row.depth * 2 + 2):
            self.fold(not row.folded)

    def _project_rows(self, project: Project) -> Iterator[Row]:
        running, key = self._snapshot.running, ("project", project.path)
        sessions = sorted(project.sessions, key=lambda entry: entry.id not in running)
        recent = sessions[0].id in running or time.time() - sessions[0].updated < _RECENT_SECONDS
        unfolded = self._unfolded.setdefault(key, recent)
        yield Row(key, "project", 0, project, sessions[0], folded=not unfolded)
        for entry in sessions if unfolded else ():
            yield from self._session_rows(project, entry, 1)

    def _session_rows(self, project: Project, entry: SessionEntry, depth: int) -> Iterator[Row]:
        key = ("session", session_key(entry))
        unfolded = self._unfolded.get(key, False)
        yield Row(key, "session", depth, project, entry, folded=not unfolded)
        if not unfolded:
            return
        if not (entry.archived or entry.subagent):
            yield Row(("now", key[1]), "now", depth + 1, project, entry)
        for number, handoff in reversed(list(enumerate(entry.handoffs, 1))):
            yield Row(("handoff", handoff.id), "handoff", depth + 1, project, entry, handoff, None, number)
        if entry.origin and (origin := self._snapshot.catalog.session(entry.origin)):
            yield Row(("origin", key[1]), "origin", depth + 1, project, origin)
        for subagent in entry.subagents:
            yield from self._session_rows(project, subagent, depth + 1)

    def _draw(self, row: Row, width: int) -> list[Line]:
        arrow = {True: "▸ ", False: "▾ ", None: "  "}[row.folded]
        left, right = self._session_label(row, width) if row.kind == "session" else self._label(row, width)
        left = [("  " * row.depth + arrow, "muted"), *left]
        branch = row.session.branch if row.kind == "session" and not row.session.subagent else ""
        if branch and width - width_of([*left, *right]) > min(len(branch), _SHORTEST_BRANCH) + 2:
            left.append((f"  {branch}", "muted"))
        return [spread(left, right, width)]

    def _label(self, row: Row, width: int) -> tuple[Line, Line]:
        if row.kind == "project":
            return [(row.project.name, "bold")], [(age(max(s.updated for s in row.project.sessions)), "muted")]
        if row.kind == "origin":
            return [("from ", "muted"), (row.session.title, "")], []
        if (handoff := row.handoff) is None:
            count = self.open_tasks.get(row.session.id)
            return [("Now", ""), (f" · {count} open" if count else "", "muted")], []
        marks = " · given back" * bool(handoff.restored and width >= _ROOMY) + " · subagent" * (
            handoff.subagent and not row.session.subagent
        )
        marks += " · archived" * (handoff.archived and not row.session.archived)
        left: Line = [
            (f"Handoff {row.number} ", ""),
            (handoff.kind, "muted"),
            (" · no sections" * handoff.has_no_sections, "bad"),
            (marks, "muted"),
        ]
        return left, [(when(handoff.time, brief=True), "muted")]

    def _session_label(self, row: Row, width: int) -> tuple[Line, Line]:
        entry = row.session
        mark = "agent " if entry.subagent else "↳ " if entry.origin else ""
        left: Line = [(mark, "muted"), (entry.title, "muted" if entry.archived else "")]
        if not entry.subagent and (running := self._statuses.get(entry.id)):
            share = gauge_share(running.gauge, running.near_limit)
            return left, [status(running), (" " * bool(share[0]), ""), share]
        count = len(entry.handoffs) + sum(len(subagent.handoffs) for subagent in entry.subagents)
        held = f"{counted(count, 'handoff')} " if count and row.folded and width >= _ROOMY else ""
        marks = "archived " if entry.archived else held
        return left, [(marks, "muted"), (f"{age(entry.updated):>4}", "muted")]
