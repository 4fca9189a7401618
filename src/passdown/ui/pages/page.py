"""What every page has: the target and its gauge above, the focus line and the keys below."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget

from passdown.catalog.model import SessionEntry
from passdown.errors import PassdownError
from passdown.handoff.model import Handoff
from passdown.ui import keys
from passdown.ui.dialogs.palette import Palette
from passdown.ui.jobs import JobQueue
from passdown.ui.keymap import UNBOUND, label
from passdown.ui.state import AppState
from passdown.ui.widgets.focus_box import FocusBox, WaitingSends
from passdown.ui.widgets.key_bar import Hint, KeyBar
from passdown.ui.widgets.top_bar import TopBar

if TYPE_CHECKING:
    from passdown.ui.actions import Actions

_Result = TypeVar("_Result")

# The columns from which the tree stands beside the panes, in an ordinary terminal and in a short one.
_WIDE = 120
_WIDE_WHEN_SHORT = 80
# The rows below which a terminal is short.
_SHORT = 18
# From this height on, the focus line gets more than one row of text.
_TALL = 32


class Copyable(NamedTuple):
    """`what` names it in a notice. `text` is called off the UI thread."""

    what: str
    text: Callable[[], str]


class Page(Screen[None], inherit_bindings=False):
    """A page never imports one that is built on it. It asks the app for that page with a message."""

    @dataclass
    class ComposerWanted(Message):
        page: "Page"

    @dataclass
    class PinsWanted(Message):
        page: "Page"

    @dataclass
    class HelpWanted(Message):
        page: "Page"

    @dataclass
    class BriefWanted(Message):
        page: "Page"
        entry: SessionEntry

    BINDINGS = keys.bindings(keys.EVERYWHERE)
    AUTO_FOCUS = "Pager"
    # The ids of the keys for the last row, the least needed last but one.
    HINTS: ClassVar[tuple[str, ...]] = ("copy", "back", "help")
    BOXED = False  # Whether the focus line has a title and a few rows, or one row.

    def __init__(self, state: AppState, *body: Widget) -> None:
        super().__init__()
        self.state, self._body = state, body
        self._top_bar, self.focus_box, self._key_bar = TopBar(), FocusBox(), KeyBar()
        self._waiting = WaitingSends()
        self._hints: list[Hint] = []
        self.closed = False

    @property
    def actions(self) -> "Actions":
        from passdown.ui.actions import Actions  # Late, for the start-up budget.

        return Actions(self.app, self.state)

    def update_body(self) -> None:
        """Show what has changed in the state."""

    def fit_body(self) -> None:
        """Suit the terminal's size."""

    def focus_rows(self) -> int:
        if not self.BOXED or self.has_class("-short"):
            return 1
        return 2 if self.app.size.height < _TALL else 3 if self.has_class("-wide") else 4

    def hint_ids(self) -> tuple[str, ...]:
        return self.HINTS

    def hint_words(self) -> Mapping[str, str]:
        """By id, the word of each key that does something else just here."""
        return {}

    def copyable(self) -> Copyable | None:
        """What is under the cursor, or a word on why there is nothing."""
        self.state.complain("There is nothing to copy or send here")
        return None

    def subject(self) -> SessionEntry | None:
        """The session that the brief and the note are for, or a word on why there is none."""
        if self.state.selected is None:
            self.state.complain("There is no session yet")
        return self.state.selected

    def handoff(self) -> Handoff | None:
        """The selected handoff, else that session's last, or a word on why there is none."""
        entry = self.subject()
        last = self.state.snapshot.catalog.last_handoff(entry) if entry else None
        if entry and not last:
            self.state.complain("This session has no handoff yet")
        return last and (self.state.handoff or last)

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
        self._classify(update=False)
        self.fit_body()
        yield self._top_bar
        yield from self._body
        yield self._waiting
        yield self.focus_box
        yield self._key_bar

    def redraw(self) -> None:
        self.update_body()
        self._top_bar.take(self.state)
        self._waiting.take(self.state)
        self.focus_box.take(self.state, self.focus_rows())
        self._key_bar.take(self._hints, self.state.notice)

    def live_keys(self) -> dict[str, tuple[list[str], Binding]]:
        """What works here and now, by id, under the person's keymap."""
        found: dict[str, tuple[list[str], Binding]] = {}
        for key, active in self.active_bindings.items():
            if active.binding.id:
                labels, _ = found.setdefault(active.binding.id, ([], active.binding))
                labels += [] if key.startswith(UNBOUND) else [label(key)]
        return found

    def on_key(self, event: events.Key) -> None:
        if event.key not in self.active_bindings and (event.is_printable or event.key in ("enter", "tab")):
            self.unbound(event)

    def unbound(self, event: events.Key) -> None:
        """A key that is bound to nothing here says so."""
        key, state = label(event.key), self.state
        if any(state.key_for(name) == key for name in keys.PAGES["navigator"]) and "open" not in self.live_keys():
            state.complain(f"{key} does nothing here. {state.key_for('back')} goes back to where it does")
        else:
            state.complain(f"{key} does nothing here. {state.key_for('help')} lists the keys")

    def on_screen_resume(self) -> None:
        self.on_resize()

    def on_descendant_focus(self) -> None:
        self.update_hints()

    def update_hints(self) -> None:
        live, words = self.live_keys(), self.hint_words()
        hinted = ((name, *live[name]) for name in self.hint_ids() if name in live)
        self._hints = [(labels[0], words.get(name, b.description), b.action) for name, labels, b in hinted if labels]
        self._key_bar.take(self._hints, self.state.notice)

    def on_resize(self) -> None:
        self._classify()
        self.fit_body()
        self.update_hints()
        self.state.redraw()

    def _classify(self, *, update: bool = True) -> None:
        width, height = self.app.size
        short = height < _SHORT
        self.set_class(width >= (_WIDE_WHEN_SHORT if short else _WIDE), "-wide", update=update)
        self.set_class(short, "-short", update=update)

    def action_copy(self) -> None:
        self.actions.copy_line()

    def action_send(self) -> None:
        self.actions.send_line()

    def action_copy_text(self) -> None:
        if found := self.copyable():
            self.actions.copy_text(*found)

    def action_send_text(self) -> None:
        if not self.actions.cancel_text() and (found := self.copyable()):
            self.actions.send_text(*found)

    def action_note(self) -> None:
        if handoff := self.handoff():
            self.actions.copy_text(*self.note_of(handoff))

    def action_send_note(self) -> None:
        if not self.actions.cancel_text() and (handoff := self.handoff()):
            self.actions.send_text(*self.note_of(handoff))

    def note_of(self, handoff: Handoff) -> Copyable:
        def text() -> str:
            from passdown.services.restore import restore  # Late, for the start-up budget.

            if note := restore(self.state.library, handoff).text:
                return note
            why = "is a subagent's" if handoff.subagent else "lost nothing that could be given back"
            raise PassdownError(f"That handoff {why}, so it has no note")

        return Copyable("the note", text)

    def action_brief(self) -> None:
        if entry := self.subject():
            entry = self.state.snapshot.catalog.session(entry.id) or entry
            if entry.archived or not entry.path:
                self.state.complain("There is no transcript to make a brief from")
            else:
                self.post_message(self.BriefWanted(self, entry))

    def action_compose(self) -> None:
        if obstacle := self.state.obstacle(self.state.target):
            self.state.complain(obstacle)
        else:
            self.post_message(self.ComposerWanted(self))

    def action_back(self) -> None:
        if self.is_active:  # Two clicks can come before the first has closed it.
            self.app.pop_screen()

    def action_help(self) -> None:
        self.post_message(self.HelpWanted(self))

    def action_palette(self) -> None:
        self.app.push_screen(Palette(placeholder="Type a command…"))

    def action_pins(self) -> None:
        self.post_message(self.PinsWanted(self))

    def action_pin_words(self) -> None:
        self.actions.pin_own_words(self.state.target)
