"""What every page has: the target and its gauge above, the focus line and the keys below."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widget import Widget

from passdown.ui import keys
from passdown.ui.desk import Desk
from passdown.ui.widgets.focus_box import FocusBox
from passdown.ui.widgets.key_bar import Hint, KeyBar
from passdown.ui.widgets.top_bar import TopBar

if TYPE_CHECKING:
    from passdown.ui.app import PassdownApp

_Result = TypeVar("_Result")

_WIDE, _WIDE_STRIP, _SHORT, _MEDIUM = 120, 80, 18, 32


class Page(Screen[None], inherit_bindings=False):
    BINDINGS = keys.bindings(keys.EVERYWHERE)
    AUTO_FOCUS = "Pager"
    # The ids of the keys for the last row, the least needed last but one.
    HINTS: ClassVar[tuple[str, ...]] = ("copy", "back", "help")

    def __init__(self) -> None:
        super().__init__()
        self._top_bar, self.focus_box, self._key_bar = TopBar(), FocusBox(), KeyBar()
        self._hints: list[Hint] = []
        self.closed = False

    @property
    def shell(self) -> "PassdownApp":
        return cast("PassdownApp", self.app)

    @property
    def desk(self) -> Desk:
        return self.shell.desk

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def update_body(self) -> None:
        """Show what has changed on the desk."""

    def fit_body(self) -> None:
        """Suit the terminal's size."""

    def hint_ids(self) -> tuple[str, ...]:
        return self.HINTS

    def work(
        self,
        lane: str,
        job: Callable[[], _Result],
        then: Callable[[_Result], object],
        *,
        key: str | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Do a job off the UI thread. Its outcome is dropped if the page has been closed by then."""
        complain = failed or self.shell.complain
        self.desk.lanes[lane].submit(
            job,
            lambda result: self.closed or then(result),
            key=key,
            failed=lambda message: self.closed or complain(message),
        )

    def on_unmount(self) -> None:
        self.closed = True

    def compose(self) -> ComposeResult:
        self._classify()
        yield self._top_bar
        yield from self.body()
        yield self.focus_box
        yield self._key_bar

    def redraw(self) -> None:
        self.update_body()
        self._top_bar.take(self.desk)
        self.focus_box.take(self.desk)
        self._key_bar.take(self._hints, self.shell.notice)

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
        self._hints = [(live[name][0][0], live[name][1].description, name) for name in self.hint_ids() if name in live]
        self._key_bar.take(self._hints, self.shell.notice)

    def on_resize(self, _: events.Resize | None = None) -> None:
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
        self.shell.errands.copy_line()

    def action_send(self) -> None:
        self.shell.errands.send_line()

    def action_compose(self) -> None:
        from passdown.ui.pages.composer import Composer

        if obstacle := self.desk.obstacle(self.desk.target):
            self.shell.complain(obstacle)
        elif self.is_active:
            self.app.push_screen(Composer())

    def action_back(self) -> None:
        if self.is_active:  # Two clicks can come before the first has closed it.
            self.app.pop_screen()

    def action_help(self) -> None:
        from passdown.ui.pages.help import Help

        self.app.push_screen(Help(self.live_keys(), with_digits=self is self.shell.navigator))

    def action_palette(self) -> None:
        from textual.command import CommandPalette

        self.app.push_screen(CommandPalette(placeholder="Type a command…"))

    def action_quit(self) -> None:
        self.shell.leave()
