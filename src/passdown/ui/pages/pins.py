"""The pins that apply to the target, by scope: to add, reword, move and remove, with undo."""

from collections.abc import Iterator, Sequence
from functools import partial

from passdown.catalog.model import SessionEntry
from passdown.focus.model import Pin, Scope
from passdown.host.repos import path_parts
from passdown.services.pins import PinChange
from passdown.store.store import Store
from passdown.text.display import counted, harmless, one_line
from passdown.ui import keys
from passdown.ui.dialogs.ask import Ask
from passdown.ui.draw.spans import BLANK, Block, Line, fit, note, paragraph, wrap
from passdown.ui.pages.page import Copyable, Page
from passdown.ui.state import AppState
from passdown.ui.widgets.picker import Picker

_WIDEST = 100
_ABOUT = "Pins go into every focus line and, with the hooks, to every agent that starts here."


class PinsPage(Page):
    BINDINGS = keys.bindings(keys.PAGES["pins"])
    HINTS = ("add_pin", "reword_pin", "move_pin", "remove_pin", "undo_pin", "back", "copy_item", "help")

    def __init__(self, state: AppState) -> None:
        self._list = Picker([note("Reading the pins…")], title="Pins")
        self._pins: dict[int, Pin] | None = None
        self._shown_writes, self._snapshot = state.writes, state.snapshot
        super().__init__(state, self._list)

    def update_body(self) -> None:
        state, entry = self.state, self.state.target
        # A change to the store brings a new snapshot, which may equal the last.
        if self._list.changed(entry, state.writes) or state.snapshot is not self._snapshot:
            self._snapshot = state.snapshot
            read, show = partial(_read, state.library.store, entry), partial(self._show, entry, state.writes)
            self.work(state.queues.target, read, show, key="pins", failed=lambda why: self._list.show([note(why)]))

    def _show(self, entry: SessionEntry | None, writes: int, found: tuple[list[Pin], int]) -> None:
        pins, elsewhere = found
        new = [pin.id for pin in pins if self._pins is not None and self._pins.get(pin.id) != pin]
        self._pins = {pin.id: pin for pin in pins}
        blocks = [note(_ABOUT), *_by_scope(entry, pins)]
        if elsewhere:
            blocks += [BLANK, note(f"{counted(elsewhere, 'pin')} for other sessions or projects: passdown pin list")]
        self._list.entitle(f"Pins · {len(pins)} here" if pins else "Pins")
        self._list.show(blocks, keep_place=True)
        # The cursor goes to what the person changed here, and stays put when another passdown changes a pin.
        if writes != self._shown_writes and new and (index := self._list.index_of(new[-1])) is not None:
            self._list.select(index)
        self._shown_writes = writes

    def _selected(self) -> Pin | None:
        """The pin under the cursor, or a word on why there is none."""
        pin = next((pin for pin in (self._pins or {}).values() if pin.id == self._list.key), None)
        if pin is None:
            self.state.complain(f"There is no pin yet. {self.state.key_for('add_pin')} adds one")
        return pin

    def copyable(self) -> Copyable | None:
        pin = self._selected()
        return Copyable("the pin", partial(str, pin.text)) if pin else None

    def on_picker_clicked(self, message: Picker.Clicked) -> None:
        if message.again:
            self.action_reword_pin()

    def action_pins(self) -> None:
        self.action_back()

    def action_reword_pin(self) -> None:
        if pin := self._selected():
            self.app.push_screen(Ask("Reword the pin", partial(self._reword, pin), harmless(pin.text)))

    def _reword(self, pin: Pin, text: str) -> None:
        if text != one_line(pin.text):
            self.state.write(partial(self.state.pin_editor.reword, pin.id, text), partial(self._say_done, "Reworded"))

    def action_move_pin(self) -> None:
        if pin := self._selected():
            self.actions.move_pin(self.state.target, pin)

    def action_remove_pin(self) -> None:
        if pin := self._selected():
            done = partial(self._say_done, f"Removed pin {pin.id}")
            self.state.write(partial(self.state.pin_editor.remove, pin.id), done)

    def action_undo_pin(self) -> None:
        undone: list[PinChange] = []
        self.state.write(
            lambda: undone.append(self.state.pin_editor.undo()), lambda: self.state.say(_undone(undone[0]), "good")
        )

    def _say_done(self, what: str) -> None:
        self.state.say(f"{what}. {self.state.key_for('undo_pin')} undoes that", "good")


def _read(store: Store, entry: SessionEntry | None) -> tuple[list[Pin], int]:
    """The pins that apply, and the number of those that do not."""
    every = store.pins()
    pins = store.pins_for(entry.id, entry.project) if entry else [pin for pin in every if pin.scope == "global"]
    return pins, max(0, len(every) - len(pins))


def _by_scope(entry: SessionEntry | None, pins: Sequence[Pin]) -> Iterator[Block]:
    headings: dict[Scope, tuple[str, str]] = {}
    if entry:
        headings["session"] = ("This session", entry.title)
        headings["project"] = ("This project", "".join(path_parts(entry.project)[-1:]))
    headings["global"] = ("Everywhere", "")
    digits = max((len(str(pin.id)) for pin in pins), default=1)
    for scope, (heading, name) in headings.items():
        yield BLANK
        yield Block(partial(_heading, heading, name))
        blocks = [Block(partial(_draw, pin, digits), pin.id) for pin in pins if pin.scope == scope]
        yield from blocks or [paragraph(("none", "muted"), first=[(" " * (digits + 2), "")])]


def _heading(heading: str, name: str, width: int) -> list[Line]:
    return [fit([(heading, "bold"), (f"  {name}", "muted")], width)]


def _draw(pin: Pin, digits: int, width: int) -> list[Line]:
    """The whole pin, behind the number that `pin list` gives it."""
    lines: list[Line] = []
    for text in harmless(pin.text).split("\n"):
        number = "" if lines else pin.id
        lines += wrap([(text, "")], min(width, _WIDEST), [(f"{number:>{digits}}  ", "accent")])
    return lines


def _undone(change: PinChange) -> str:
    return f"Pin {change.before.id} is back as it was" if change.before else "Took the new pin out again"
