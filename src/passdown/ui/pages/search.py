"""Search, as you type."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from textual.widgets import Input

from passdown.host.repos import path_parts
from passdown.services.search import Excerpt, Match, highlighter
from passdown.text.display import counted
from passdown.text.times import when
from passdown.ui import keys
from passdown.ui.draw.spans import Block, Line, fit, highlighted, note, spread
from passdown.ui.pages.page import Page
from passdown.ui.state import AppState
from passdown.ui.widgets.picker import Picker

# Excerpts are made for this many results around the cursor.
_EXCERPTS = 24


class SearchPage(Page):
    BINDINGS = keys.bindings(keys.PAGES["search"])
    AUTO_FOCUS = "#query"
    HINTS = ("open_result", "result_down", "result_up", "leave")

    def __init__(
        self, state: AppState, open_match: Callable[[Match, int | None, re.Pattern[str] | None], None]
    ) -> None:
        self._open_match = open_match
        self._field = Input(placeholder="Words from a handoff, title, project or focus", id="query")
        self._list = Picker(title="Results")
        self._field.border_title, self._field.cursor_blink, self._list.can_focus = "Search", False, False
        self._query = ""
        self._matches: Sequence[Match] = ()
        self._excerpts: dict[int, Excerpt] = {}
        super().__init__(state, self._field, self._list)

    def update_body(self) -> None:
        catalog, query, search = self.state.snapshot.catalog, self._field.value, self.state.search
        if self._list.changed(query, len(catalog.handoffs), len(catalog.sessions)):
            work = partial(list[Match], search.matches(catalog, query))
            self.work(self.state.queues.search, work, partial(self._found, query), key="matches")

    def on_input_changed(self) -> None:
        self.update_body()

    def on_picker_moved(self) -> None:
        self._excerpt()

    def on_picker_clicked(self) -> None:
        self.action_open_result()

    async def action_results(self, movement: str) -> None:
        await self._list.run_action(movement)

    def action_open_result(self) -> None:
        """Behind any search that is still running, so that Enter opens a result of what was typed."""
        catalog, query, search = self.state.snapshot.catalog, self._field.value, self.state.search
        chosen = self._matches[self._list.cursor] if query == self._query and self._list.cursor is not None else None

        def work() -> tuple[Match, Excerpt] | None:
            match = chosen or next(search.matches(catalog, query), None)
            return (match, search.excerpt(match, query)) if match else None

        def go(found: tuple[Match, Excerpt] | None) -> None:
            if found is None:
                self.state.complain("Nothing matches")
            elif self.is_current:
                self.app.pop_screen()
                self._open_match(found[0], found[1].section, highlighter(query))

        self.work(self.state.queues.search, work, go, key="open")

    def _found(self, query: str, matches: Sequence[Match]) -> None:
        same, self._query, self._matches, self._excerpts = query == self._query, query, matches, {}
        self._list.entitle(counted(len(matches), "result"))
        self._draw(keep_place=same)
        self._excerpt()

    def _excerpt(self) -> None:
        matches, query, search = self._matches, self._query, self.state.search
        start = max(0, (self._list.cursor or 0) - _EXCERPTS)
        wanted = [n for n in range(start, min(len(matches), start + 2 * _EXCERPTS)) if n not in self._excerpts]

        def done(excerpts: dict[int, Excerpt]) -> None:
            if matches is self._matches:
                self._excerpts |= excerpts
                self._draw(keep_place=True)

        if wanted and query.strip():
            self.work(
                self.state.queues.search,
                lambda: {n: search.excerpt(matches[n], query) for n in wanted},
                done,
                key="excerpts",
            )

    def _draw(self, *, keep_place: bool) -> None:
        pattern = highlighter(self._query)
        rows = [
            Block(partial(_result, match, self._excerpts.get(n), pattern), match.handoff.id if match.handoff else n)
            for n, match in enumerate(self._matches)
        ]
        self._list.show(rows or [note("Nothing holds all of those words.")], keep_place=keep_place)


def _result(match: Match, excerpt: Excerpt | None, pattern: re.Pattern[str] | None, width: int) -> list[Line]:
    session, handoff = match.session, match.handoff
    name = highlighted([(f"{''.join(path_parts(session.project)[-1:])} › ", "muted"), (session.title, "bold")], pattern)
    facts = (
        f"{'archived · ' * handoff.archived}#{session.handoffs.index(handoff) + 1} · {when(handoff.time, brief=True)}"
        if handoff
        else "no handoff"
    )
    first = spread(name, [(facts, "muted")], width)
    if handoff is None or pattern is None:
        return [first]
    return [first, fit([("  ", ""), *highlighted([(excerpt.snippet if excerpt else "", "")], pattern)], width)]
