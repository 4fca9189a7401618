"""The app: it wires the pages to the library."""

import os
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import ThemeProvider

from passdown.services.library import Library
from passdown.services.live.monitor import Monitor, Snapshot
from passdown.ui import keys
from passdown.ui.announcer import Announcer
from passdown.ui.dialogs.palette import Palette
from passdown.ui.internals import DiscreetApp
from passdown.ui.pages.help import Help
from passdown.ui.pages.navigator import Navigator
from passdown.ui.pages.page import Page
from passdown.ui.state import AppState
from passdown.ui.theme import DARK, LIGHT, TERMINAL, recall_theme, remember_theme
from passdown.ui.typeahead import Typeahead

_CLOCK_SECONDS = 60
_FIRST_TITLES_SECONDS = 0.25
_QUIT_SECONDS = 8


class PassdownApp(DiscreetApp):
    CSS_PATH = "app.tcss"
    TITLE = "passdown"
    ALLOW_SELECT = False
    # The pages bind the palette, so that its key can be changed like any other.
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, library: Library, painted: Callable[[], object] = lambda: None) -> None:
        colourless = bool(os.environ.get("NO_COLOR"))
        super().__init__(ansi_color=True if colourless else None)
        self.state = AppState(self, library, self.redraw)
        self._monitor = Monitor(library, self._published)
        self.navigator = Navigator(self.state, self._monitor.show_board)
        self.typeahead = Typeahead(self)
        self._announcer = Announcer(self.state)
        self._latest: Snapshot | None = None
        self._warned_of: object = None
        self._after_painting = painted
        self._heard = threading.Event()
        self.animation_level = "none"
        self.set_keymap(self.state.keymap)
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        theme = recall_theme(library)
        self.theme = self._first_theme = TERMINAL if colourless else theme
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_as = self.theme

    def refresh_css(self, animate: bool = True) -> None:
        """Textual would parse every style a second time for the first theme, which is a tenth of starting."""
        if self._styled_as != self.theme:
            self._styled_as = self.theme
            super().refresh_css(animate)

    def get_default_screen(self) -> Screen[None]:
        return self.navigator

    def on_load(self) -> None:
        """A brief wait for the newest titles is quicker than painting without them and again with them."""
        self._monitor.start()
        self._heard.wait(_FIRST_TITLES_SECONDS)
        if self._latest:
            self.state.take(self._latest)

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda _: self._restyle())
        self.set_interval(_CLOCK_SECONDS, self._tick)
        self.call_after_refresh(self._painted)

    def on_unmount(self) -> None:
        self.stop_threads()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.AppBlur):
            return  # Textual would drop the focus, and the pane being read would fold as the person turns to Claude.
        too_late = isinstance(event, events.InputEvent) and not self.screen_stack  # Typed while quitting.
        if not (too_late or self.typeahead.holds(event)):
            if self.state.notice and isinstance(event, events.Key) and not event.is_forwarded:
                self.state.say("")
            await super().on_event(event)

    def action_leave(self, patience: float = _QUIT_SECONDS) -> None:
        """Quit, once a copy or a send that was asked for has been made."""
        queues, waiting = self.state.queues, list(self.state.waiting.values())
        if waiting and waiting[-1] is not self._warned_of:
            self._warned_of = waiting[-1]
            self.state.complain(f"A send still waits. {self.state.key_for('quit')} again gives it up and quits")
        elif patience > 0 and (queues.target.owed or queues.texts.owed or queues.outside.owed):
            self.set_timer(0.02, partial(self.action_leave, patience - 0.02))
        else:
            self.exit()

    def on_page_composer_wanted(self, message: Page.ComposerWanted) -> None:
        from passdown.ui.pages.composer import Composer  # Late, for the start-up budget.

        self._open_over(message.page, Composer(self.state))

    def on_page_brief_wanted(self, message: Page.BriefWanted) -> None:
        from passdown.ui.pages.brief import BriefPage  # Late, for the start-up budget.

        self._open_over(message.page, BriefPage(self.state, message.entry))

    def on_page_pins_wanted(self, message: Page.PinsWanted) -> None:
        from passdown.ui.pages.pins import PinsPage  # Late, for the start-up budget.

        self._open_over(message.page, PinsPage(self.state))

    def on_page_help_wanted(self, message: Page.HelpWanted) -> None:
        self._open_over(message.page, Help(self.state, message.page.live_keys()))

    def _open_over(self, page: Page, wanted: Page) -> None:
        if page.is_active:  # Two clicks can come before the first has opened it.
            self.push_screen(wanted)

    def stop_threads(self) -> None:
        self.state.queues.target.finish(_QUIT_SECONDS)
        self._monitor.stop()

    def redraw(self) -> None:
        if self.is_running and self.screen_stack:
            page = next(screen for screen in reversed(self.screen_stack) if isinstance(screen, Page))
            if page.is_mounted:
                page.redraw()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        """What the page's keys do, and what has no key."""
        if isinstance(screen, Page):
            for name, (labels, binding) in screen.live_keys().items():
                if keys.ACTIONS[name].in_palette:
                    run = partial(self.run_action, binding.action, screen)
                    yield SystemCommand(binding.tooltip + (f" ({labels[0]})" if labels else ""), "", run)
            yield SystemCommand("Change the theme", "", self.search_themes)
            if self.state.hooks.improvable:
                yield SystemCommand("Install hooks, to give back what is lost", "", screen.actions.install_hooks)

    def search_themes(self) -> None:
        self.push_screen(Palette([ThemeProvider], placeholder="Type a theme's name…"))

    def _published(self, snapshot: Snapshot) -> None:
        # Snapshots that come faster than they are shown merge into the last.
        self._latest = snapshot
        self._heard.set()
        self.state.deliver(self._take_latest)

    def _take_latest(self) -> None:
        snapshot = self._latest
        if snapshot is not None:
            if snapshot is not self.state.snapshot:
                self.state.take(snapshot)
            self._announcer.take(snapshot)

    def _painted(self) -> None:
        self._after_painting()
        self.state.wake()
        self._monitor.carry_on()

    def _tick(self) -> None:
        """Ages move on, and hooks can be installed from outside."""
        self.state.check_hooks()
        self.navigator.sessions.rebuild()
        self.redraw()

    def _restyle(self) -> None:
        for screen in self.screen_stack:
            for widget in screen.query("*"):
                widget.refresh()
        if self.theme != self._first_theme:
            self._first_theme = ""
            self.state.write(partial(remember_theme, self.state.library, self.theme))
