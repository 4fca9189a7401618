"""What every page has: the target and its gauge above, the focus line and the keys below."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widget import Widget

from passdown.ui import keys
from passdown.ui.jobs import JobQueue
from passdown.ui.state import AppState
from passdown.ui.widgets.focus_box import FocusBox
from passdown.ui.widgets.key_bar import Hint, KeyBar
from passdown.ui.widgets.top_bar import TopBar

if TYPE_CHECKING:
    from passdown.ui.actions import Actions

_Result = TypeVar("_Result")

_WIDE, _WIDE_STRIP, _SHORT, _MEDIUM = 120, 80, 18, 32


class Page(Screen[None], inherit_bindings=False):
    BINDINGS = keys.bindings(keys.EVERYWHERE)
    AUTO_FOCUS = "Pager"
    # The ids of the keys for the last row, the least needed last but one.
    HINTS: ClassVar[tuple[str, ...]] = ("copy", "back", "help")

    def __init__(self, state: AppState, *body: Widget) -> None:
        super().__init__()
        self.state, self._body = state, body
        self._top_bar, self.focus_box, self._key_bar = TopBar(), FocusBox(), KeyBar()
        self._hints: list[Hint] = []
        self.closed = False

    @property
    def actions(self) -> "Actions":
        from passdown.ui.actions import Actions

        return Actions(self.app, self.state)

    def update_body(self) -> None:
        """Show what has changed in the state."""

    def fit_body(self) -> None:
        """Suit the terminal's size."""

    def hint_ids(self) -> tuple[str, ...]:
        return self.HINTS

    def work(
        self,
        queue: JobQueue,
        job: Callable[[], _Result],
        then: Callable[[_Result], object],
        *,
        key: str | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Do a job off the UI thread. Its outcome is dropped if the page has been closed by then."""
        complain = failed or self.state.complain
        queue.submit(
            job,
            lambda result: self.closed or then(result),
            key=key,
            failed=lambda message: self.closed or complain(message),
        )

    def on_unmount(self) -> None:
        self.closed = True

    def compose(self) -> ComposeResult:
        self._classify()
        self.fit_body()
        yield self._top_bar
        yield from self._body
        yield self.focus_box
        yield self._key_bar

    def redraw(self) -> None:
        self.update_body()
        self._top_bar.take(self.state)
        self.focus_box.take(self.state)
        self._key_bar.take(self._hints, self.state.notice)

    def live_keys(self) -> dict[str, tuple[list[str], Binding]]:
        """What works here and now, by id, under the person's keymap."""
        found: dict[str, tuple[list[str], Binding]] = {}
        for key, active in self.active_bindings.items():
            if active.binding.id:
                found.setdefault(active.binding.id, ([], active.binding))[0].append(keys.label(key))
        return found

    def key_for(self, name: str) -> str:
        return next(iter(self.live_keys().get(name, ([], None))[0]), "")

    def on_screen_resume(self) -> None:
        self.on_resize()

    def on_descendant_focus(self) -> None:
        self.update_hints()

    def update_hints(self) -> None:
        live = self.live_keys()
        self._hints = [
            (labels[0], b.description, b.action) for labels, b in filter(None, map(live.get, self.hint_ids()))
        ]
        self._key_bar.take(self._hints, self.state.notice)

    def on_resize(self) -> None:
        self._classify()
        self.fit_body()
        self.update_hints()
        self.redraw()

    def _classify(self) -> None:
        width, height = self.app.size
        short = height < _SHORT
        self.set_class(width >= (_WIDE_STRIP if short else _WIDE), "-wide")
        self.set_class(short, "-short")
        self.set_class(_SHORT <= height < _MEDIUM, "-medium")

    def action_copy(self) -> None:
        self.actions.copy_line()

    def action_send(self) -> None:
        self.actions.send_line()

    def action_compose(self) -> None:
        from passdown.ui.pages.composer import Composer

        if obstacle := self.state.obstacle(self.state.target):
            self.state.complain(obstacle)
        elif self.is_active:
            self.app.push_screen(Composer(self.state))

    def action_back(self) -> None:
        if self.is_active:  # Two clicks can come before the first has closed it.
            self.app.pop_screen()

    def action_help(self) -> None:
        from passdown.ui.pages.help import Help

        self.app.push_screen(Help(self.state, self.live_keys()))

    def action_palette(self) -> None:
        from textual.command import CommandPalette

        self.app.push_screen(CommandPalette(placeholder="Type a command…"))

    def action_pin_words(self) -> None:
        if self.state.target:
            self.actions.pin_own_words(self.state.target)
        else:
            self.state.complain("There is no session yet")
