"""The brief: what a fresh session needs, to tick and then to carry across /clear."""

from collections.abc import Callable
from functools import partial

from passdown.catalog.model import SessionEntry
from passdown.errors import PassdownError
from passdown.restore.model import Note
from passdown.services.brief import brief, carry
from passdown.text.display import utf16_length
from passdown.ui import keys
from passdown.ui.draw.handoff import note_blocks
from passdown.ui.draw.spans import BLANK, note, paragraph
from passdown.ui.pages.page import Copyable, Page
from passdown.ui.state import AppState
from passdown.ui.widgets.picker import Picker
from passdown.ui.widgets.tick_list import TickList

_CLEAR = "/clear"


class BriefPage(Page):
    BINDINGS = keys.bindings(keys.PAGES["brief"])
    HINTS = ("carry", "tick_item", "read_brief", "copy_brief", "back", "carry_copy", "send_text", "help")

    def __init__(self, state: AppState, entry: SessionEntry) -> None:
        self._entry, self._list = entry, TickList([note("Reading the session…")], title=f"Brief of {entry.title}")
        self._ticks: dict[str, bool] = {}
        self._order: dict[str, int] = {}
        self._brief: Note | None = None
        self._as_text = False
        super().__init__(state, self._list)

    @property
    def _is_live(self) -> bool:
        return self._entry.id in self.state.snapshot.running

    def hint_ids(self) -> tuple[str, ...]:
        """With nothing to clear, the line above the list says what the key does."""
        return tuple(hint for hint in self.HINTS if self._is_live or not hint.startswith("carry"))

    def update_body(self) -> None:
        self._entry = self.state.snapshot.catalog.session(self._entry.id) or self._entry
        if self._list.changed(self._entry, dict(self._ticks), self._is_live, self.state.hooks):
            self.update_hints()
            work = partial(brief, self.state.library, self._entry.path, dict(self._ticks))
            self.work(
                self.state.queues.texts, work, self._show, key="brief", failed=lambda why: self._list.show([note(why)])
            )

    def copyable(self) -> Copyable:
        return Copyable("the brief", self._made(brief))

    def _made(self, make: Callable[..., Note]) -> Callable[[], str]:
        """From the session as it is when this is called, with the ticks as they are now."""
        work = partial(make, self.state.library, self._entry.path, dict(self._ticks))

        def text() -> str:
            if made := work().text:
                return made
            raise PassdownError("The brief is empty")

        return text

    def _show(self, made: Note) -> None:
        self._brief = made
        self._list.entitle(f"Brief · {utf16_length(made.text):,} characters · {self._entry.title}")
        if not made.items:
            self._list.show([note("This session has nothing to carry yet.")])
        elif self._as_text:
            self._list.show(note_blocks(made.text), keep_place=True)
        else:
            by_tick = sorted(made.items, key=lambda item: not item.ticked)
            ranks = {item.key: self._order.setdefault(item.key, len(self._order)) for item in by_tick}
            self._list.show_items(
                sorted(made.items, key=lambda item: ranks[item.key]), [paragraph((self._plan(), "muted")), BLANK]
            )

    def _plan(self) -> str:
        key = self.state.key_for("carry")
        if not self._is_live:
            return f"It is not running, so {key} takes these to a new session."
        if self.state.hooks.carries:
            return f"{key} sends /clear. The new session begins with these."
        return f"Without the hooks, {key} copies these, to paste after /clear."

    def on_picker_clicked(self, message: Picker.Clicked) -> None:
        if message.again or message.x < 3:
            self.action_tick_item()

    def action_tick_item(self) -> None:
        if item := next(
            (item for item in (self._brief.items if self._brief else ()) if item.key == self._list.key), None
        ):
            self._ticks[item.key] = not self._ticks.get(item.key, item.ticked)
            self.redraw()
        else:
            self.state.complain("There is no item under the cursor")

    def action_read_brief(self) -> None:
        if self._brief:
            self._as_text = not self._as_text
            self._list.show([])
            self._show(self._brief)

    def action_carry(self, send: bool = True) -> None:
        """A send that has to wait carries the brief only when it goes, so that the brief has the last turn too."""
        later, carried = self.state.queues.texts.submit, self._made(carry)
        if not self._is_live:
            self.actions.resume(self._entry, self._made(brief))
        elif not self.state.hooks.carries:
            later(self._made(brief), partial(self.actions.copy, what="the brief", then=". Run /clear, then paste it"))
        elif send:
            self.actions.send(self._entry, _CLEAR, lambda: carried() and _CLEAR, command=True)
            self.action_back()
        else:
            later(
                carried,
                lambda _: self.actions.copy(_CLEAR, _CLEAR, then=". Run it within the hour, and the brief follows"),
            )

    def action_carry_copy(self) -> None:
        self.action_carry(send=False)
