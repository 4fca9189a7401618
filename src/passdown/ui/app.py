"""The app: it wires the pages to the library."""

import os
import threading
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.timer import Timer

from passdown.errors import describe_crash
from passdown.services.library import Library
from passdown.services.monitor import Monitor, Snapshot
from passdown.ui import keys
from passdown.ui.announcer import Announcer
from passdown.ui.desk import Desk
from passdown.ui.draw.spans import Span
from passdown.ui.pages.navigator import Navigator
from passdown.ui.pages.page import Page
from passdown.ui.theme import DARK, LIGHT, TERMINAL, Inks, recall_theme, remember_theme
from passdown.ui.typeahead import Typeahead

if TYPE_CHECKING:
    from passdown.ui.errands import Errands

_NOTICE_SECONDS, _WARNING_SECONDS, _CLOCK_SECONDS = 4, 10, 60
_FIRST_TITLES_SECONDS, _QUIT_SECONDS = 0.25, 8


class PassdownApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "passdown"
    ALLOW_SELECT = False
    # The pages bind the palette, so that its key can be changed like any other.
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, library: Library) -> None:
        colourless = bool(os.environ.get("NO_COLOR"))
        super().__init__(ansi_color=True if colourless else None)
        self.desk = Desk(library, self._deliver, self.redraw, self.complain)
        self.notice: Span | None = None
        self.navigator = Navigator()
        self.typeahead = Typeahead(self)
        self.crash = ""
        self._live = Monitor(library, self._published)
        self._announcer = Announcer(self.desk, self.say)
        self._latest: Snapshot | None = None
        self._heard = threading.Event()
        self._notice_timer: Timer | None = None
        self.animation_level = "none"
        self.set_keymap(keys.keymap(library.config))
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        theme = recall_theme(library)
        self.theme = self._first_theme = TERMINAL if colourless else theme
        self.inks = Inks(self.get_css_variables())

    @cached_property
    def errands(self) -> "Errands":
        from passdown.ui.errands import Errands

        return Errands(self)

    def get_default_screen(self) -> Screen[None]:
        return self.navigator

    def on_load(self) -> None:
        """A brief wait for the newest titles is quicker than painting without them and again with them."""
        self._live.start()
        self._heard.wait(_FIRST_TITLES_SECONDS)
        if self._latest:
            self.desk.take(self._latest)

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self._restyle())
        self.set_interval(_CLOCK_SECONDS, self._tick)
        self.call_after_refresh(self._painted)

    def on_unmount(self) -> None:
        self.stop_threads()

    async def on_event(self, event: events.Event) -> None:
        too_late = isinstance(event, events.InputEvent) and not self.screen_stack  # Typed while quitting.
        if not (too_late or self.typeahead.holds(event)):
            if self.notice and isinstance(event, events.Key) and not event.is_forwarded:
                self.say("")
            await super().on_event(event)

    def leave(self, patience: float = _QUIT_SECONDS) -> None:
        """Quit, once a copy or a send that was asked for has been made."""
        if patience > 0 and any(self.desk.lanes[name].owed for name in ("target", "outside")):
            self.set_timer(0.02, partial(self.leave, patience - 0.02))
        else:
            self.exit()

    def stop_threads(self) -> None:
        self.desk.lanes["target"].finish(_QUIT_SECONDS)
        self._live.stop()

    def redraw(self) -> None:
        if self.is_running and self.screen_stack:
            page = next(screen for screen in reversed(self.screen_stack) if isinstance(screen, Page))
            if page.is_mounted:
                page.redraw()

    def say(self, text: str, role: str = "") -> None:
        """Show a notice in the last row, for a while or until the next key."""
        if self._notice_timer:
            self._notice_timer.stop()
        self.notice = (text, f"{role} bold") if text else None
        if text:
            seconds = _WARNING_SECONDS if role in ("warn", "bad", "accent") else _NOTICE_SECONDS
            self._notice_timer = self.set_timer(seconds, partial(self.say, ""))
        self.redraw()

    def complain(self, text: str) -> None:
        self.say(text, "warn")

    def write_raw(self, sequence: str) -> None:
        """Straight to the terminal, in order with what Textual paints."""
        if self._driver:
            self._driver.write(sequence)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        """What the page's keys do, and what has no key."""
        if isinstance(screen, Page):
            for name, (labels, binding) in screen.live_keys().items():
                if name not in keys.MOVING and name not in ("palette", "back"):
                    yield SystemCommand(f"{binding.tooltip} ({labels[0]})", "", partial(screen.run_action, name))
        yield SystemCommand("Change the theme", "", self.action_change_theme)
        if self.desk.hooks in ("off", "broken"):
            yield SystemCommand("Install hooks, to focus automatic compactions too", "", self.errands.install_hooks)

    def _deliver(self, outcome: Callable[[], object]) -> None:
        """From any thread."""

        def run() -> None:
            if self.is_running:
                outcome()

        try:
            self.call_later(run)
        except RuntimeError:
            return  # The event loop has closed.

    def _published(self, snapshot: Snapshot) -> None:
        # Snapshots that come faster than they are shown merge into the last.
        self._latest = snapshot
        self._heard.set()
        self._deliver(self._take_latest)

    def _take_latest(self) -> None:
        snapshot = self._latest
        if snapshot is not None:
            if snapshot is not self.desk.snapshot:
                self.desk.take(snapshot)
            self._announcer.take(snapshot)

    def _painted(self) -> None:
        self.desk.wake()
        self._live.carry_on()

    def _tick(self) -> None:
        """Ages move on, and hooks can be installed from outside."""
        self.desk.check_hooks()
        self.navigator.age()

    def _restyle(self) -> None:
        self.inks = Inks(self.get_css_variables())
        for screen in self.screen_stack:
            for widget in screen.query("*"):
                widget.refresh()
        if self.theme != self._first_theme:
            self._first_theme = ""
            self.desk.write(partial(remember_theme, self.desk.library, self.theme))

    def _fatal_error(self) -> None:
        # Textual's own report prints local variables, which here hold private text.
        self.crash = describe_crash(self._exception) if self._exception else "unknown"
        self._close_messages_no_wait()

    def panic(self, *_: object) -> None:
        self._fatal_error()
