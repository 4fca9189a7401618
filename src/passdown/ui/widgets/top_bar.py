"""The target session, its status and its gauge."""

from passdown.ui.draw.spans import Block, Line, fit, spread, width_of
from passdown.ui.draw.status import gauge_line, status
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Lines


class TopBar(Lines):
    def take(self, state: AppState) -> None:
        entry, overview, snapshot = state.target, state.overview(state.target), state.snapshot
        row = next((row for row in snapshot.board if entry and row.entry.id == entry.id), None)
        gauge = row.gauge if row else overview.gauge if overview else None
        if not self.changed(entry and (entry.title, entry.project), row and status(row), gauge):
            return
        project = next((p.name for p in snapshot.catalog.projects if entry and p.path == entry.project), "")

        def draw(width: int) -> list[Line]:
            if entry is None:
                return [[("passdown", "bold")]]
            cells = 10 if width >= 76 else 5 if width >= 50 else 0
            right = gauge_line(gauge, state.library.config.warn_percent, cells) if gauge else []
            if width >= 100 and gauge and gauge.tokens is not None:
                right = [("context ", "muted"), *right]
            marks: Line = [("  ", ""), status(row)] if row else []
            name: Line = [(f"{project} › ", "muted"), (entry.title, "bold")]
            marks += [("  demo", "muted italic")] * (state.library.sandboxed and width >= 50)
            room = width - width_of(right) - width_of(marks) - 2
            crowded = width_of(name) > room and room - width_of(name[:1]) < 16
            return [spread([*fit(name[1:] if crowded else name, room), *marks], right, width)]

        self.show([Block(draw)])
