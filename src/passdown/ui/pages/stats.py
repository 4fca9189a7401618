"""Statistics, overall or for one project."""

from functools import partial

from passdown.catalog.model import Project
from passdown.services.stats import Stats, Week, figures, statistics, week_bar
from passdown.text.display import thousands
from passdown.ui import keys
from passdown.ui.draw.spans import BLANK, Block, Line, note, paragraph
from passdown.ui.draw.status import chart
from passdown.ui.pages.page import Page
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Pager

_WEEKS = 8


class StatsPage(Page):
    BINDINGS = keys.bindings(keys.PAGES["stats"])
    HINTS = ("scope", "back", "help")

    def __init__(self, state: AppState, project: Project | None) -> None:
        self._project, self._overall = project, True
        self._pager = Pager(title="Statistics")
        self._figures = [note("Counting…")]
        self._weeks: list[Block] = []
        super().__init__(state, self._pager)

    def update_body(self) -> None:
        catalog, only = self.state.snapshot.catalog, None if self._overall else self._project
        if self._pager.changed(self._overall, len(catalog.handoffs)):
            projects = [project for project in catalog.projects if only is None or project.path == only.path]
            show = partial(self._show, only.name if only else "all projects")
            self.work(
                self.state.queues.search, partial(statistics, projects, self.state.library.text), show, key="stats"
            )

        self._draw()

    def _draw(self) -> None:
        """The target's context stands between the figures and the weeks."""
        entry, overview, context = self.state.target, self.state.overview(self.state.target), []
        if entry and overview and (samples := overview.drafted.session.samples):
            gauge = overview.gauge
            context = [
                BLANK,
                paragraph((f"Context of {entry.title}", "bold")),
                Block(partial(chart, samples, gauge.limit, 3)),
            ]
            if gauge.limit:
                context.append(
                    note(f"It should compact at ~{thousands(gauge.limit)}, an estimate from {gauge.source}.")
                )
        self._pager.show([*self._figures, *context, *self._weeks], keep_place=True)

    def action_scope(self) -> None:
        if self._project is None:
            self.state.complain("There is no project yet")
        else:
            self._overall = not self._overall
            self.redraw()

    def _show(self, name: str, stats: Stats) -> None:
        self._pager.entitle(f"Statistics for {name}")
        self._figures = [paragraph(value, first=[(f"{label:18}", "muted")]) for label, value in figures(stats)]
        key = [("█", "good"), (" typed  ", "muted"), ("▒", "accent"), (" a hook's", "muted")]
        weeks = [Block(partial(_week, week)) for week in reversed(stats.weeks[-_WEEKS:])]
        self._weeks = [BLANK, paragraph(("With a focus, by week  ", "bold"), *key), *weeks] if weeks else []
        self._draw()


def _week(week: Week, width: int) -> list[Line]:
    typed, hooked, rest = week_bar(week, max(4, min(50, width - 23)))
    count = f" {week.focused + week.hook_focused} of {week.compactions}"
    return [[(f"{week.start} ", "muted"), (typed, "good"), (hooked, "accent"), (rest, "faint"), (count, "")]]
