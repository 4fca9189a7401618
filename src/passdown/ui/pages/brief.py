"""The brief: what a fresh session needs, to tick and then to carry across /clear."""

from collections.abc import Callable
from functools import partial

from passdown.catalog.model import SessionEntry
from passdown.errors import PassdownError
from passdown.restore.model import Note, NoteItem
from passdown.services.brief import brief, carry
from passdown.services.restore import bring_back, leave_out
from passdown.text.display import utf16_length
from passdown.text.words import words_of
from passdown.ui import keys
from passdown.ui.draw.handoff import note_blocks
from passdown.ui.draw.spans import BLANK, note, paragraph
from passdown.ui.pages.page import Copyable, Page
from passdown.ui.state import AppState
from passdown.ui.widgets.picker import Picker
from passdown.ui.widgets.tick_list import TickList

_CLEAR = "/clear"
# A message this short, such as "ok" or "yes, go on", is not worth a row. It still goes, and the text shows it.
_TRIVIAL = 3


def _tickable(made: Note) -> list[NoteItem]:
    """What a person might want to keep back, or has. The messages come last, since they may be many."""
    offered = (item for item in made.items if item.given and item.label != "git")
    worth = (item for item in offered if item.kind not in ("message", "state") or len(words_of(item.text)) > _TRIVIAL)
    shown = {item.key for item in worth}
    listed = (item for item in made.items if item.left_out or item.key in shown)
    return sorted(listed, key=lambda item: item.kind == "message")


class BriefPage(Page):
    BINDINGS = keys.bindings(keys.PAGES["brief"])
    HINTS = ("carry", "tick_item", "read_brief", "copy_brief", "back", "carry_copy", "send_text", "help")

    def __init__(self, state: AppState, entry: SessionEntry) -> None:
        self._entry, self._list = entry, TickList([note("Reading the session…")], title=f"Brief of {entry.title}")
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
        """The brief is made on the queue that stores the ticks, so that it has every tick that came before."""
        self._entry = self.state.snapshot.catalog.session(self._entry.id) or self._entry
        if self._list.changed(self._entry, self.state.writes, self._is_live, self.state.hooks):
            self.update_hints()
            work = partial(brief, self.state.library, self._entry.path)
            self.work(
                self.state.queues.target, work, self._show, key="brief", failed=lambda why: self._list.show([note(why)])
            )

    def copyable(self) -> Copyable:
        return Copyable("the brief", self._made(brief))

    def _made(self, make: Callable[..., Note]) -> Callable[[], str]:
        """From the session as it is when this is called."""
        work = partial(make, self.state.library, self._entry.path)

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
            self._list.show_items(_tickable(made), [paragraph((self._plan(), "muted")), BLANK])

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
        item = next((item for item in _tickable(self._brief or Note()) if item.key == self._list.key), None)
        if item is None:
            self.state.complain("There is no item under the cursor")
        elif item.kind == "pin":
            self.state.complain("A pin always goes. To keep it back, remove it from the pins")
        else:
            self.state.write(
                partial(bring_back if item.left_out else leave_out, self.state.library, self._entry.id, item)
            )

    def action_read_brief(self) -> None:
        if self._brief:
            self._as_text = not self._as_text
            self._list.show([])
            self._show(self._brief)

    def action_carry(self, send: bool = True) -> None:
        """A carry lasts an hour, so a send that has to wait carries only when it goes."""
        later, carried = self.state.queues.target.submit, self._made(carry)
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
