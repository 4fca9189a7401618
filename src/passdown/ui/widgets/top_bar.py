"""The target session, its status and its gauge."""

from passdown.ui.desk import Desk
from passdown.ui.draw.spans import Block, Line, fit, spread, width_of
from passdown.ui.draw.status import gauge_line, status
from passdown.ui.widgets.pager import Lines


class TopBar(Lines):
    _facts: object = None

    def take(self, desk: Desk) -> None:
        entry, present, snapshot = desk.target, desk.present(desk.target), desk.snapshot
        running = snapshot.running.get(entry.id) if entry else None
        gauge = present.gauge if present else snapshot.gauges.get(entry.id) if entry else None
        facts = (entry and (entry.title, entry.project), running, gauge)
        if facts == self._facts:
            return
        self._facts = facts
        project = next((p.name for p in snapshot.catalog.projects if entry and p.path == entry.project), "")

        def draw(width: int) -> list[Line]:
            if entry is None:
                return [[("passdown", "bold")]]
            cells = 10 if width >= 76 else 5 if width >= 50 else 0
            right = gauge_line(gauge, desk.library.config.warn_percent, cells) if gauge else []
            if width >= 100 and gauge and gauge.tokens is not None:
                right = [("context ", "muted"), *right]
            state: Line = [("  ", ""), status(running)] if running else []
            name: Line = [(f"{project} › ", "muted"), (entry.title, "bold")]
            state += [("  demo", "muted italic")] * (desk.library.sandboxed and width >= 50)
            room = width - width_of(right) - width_of(state) - 2
            crowded = width_of(name) > room and room - width_of(name[:1]) < 16
            return [spread([*fit(name[1:] if crowded else name, room), *state], right, width)]

        self.show([Block(draw)])
