"""The composer: the target's items, to tick, pin and add to."""

from dataclasses import replace
from functools import partial

from passdown.catalog.model import SessionEntry
from passdown.focus.draft import as_command
from passdown.focus.model import COMMAND, Choices, Item
from passdown.services.draft import Drafted
from passdown.services.now import Present
from passdown.text.display import PASTE_LIMIT
from passdown.ui import keys
from passdown.ui.draw.now import advice_block, item_age
from passdown.ui.draw.spans import BLANK, Block, Line, note, paragraph, wrap
from passdown.ui.pages.ask import Ask
from passdown.ui.pages.choose import Choose
from passdown.ui.pages.page import Page
from passdown.ui.state import AppState
from passdown.ui.widgets.picker import Picker

_ONLY_YOU = (
    "Only you can judge two cases for /clear: the next work is unrelated, or this context has gone wrong. "
    "A compaction would carry it along."
)


class Composer(Page):
    BINDINGS = keys.bindings(keys.PAGES["composer"])
    HINTS = ("tick", "copy", "heading", "edit", "pin_item", "back", "reset", "new_pin", "send", "copy_clear", "help")

    def __init__(self, state: AppState) -> None:
        self._list = Picker(title="What the summary should keep")
        self._present: Present | None = None
        self._order: dict[str, int] = {}
        super().__init__(state, self._list)

    def fit_body(self) -> None:
        """Here the whole line shows, where the items still have room."""
        width, height = self.app.size
        line = self._present.drafted.draft.line if self._present else ""
        # Rounded up to fours, so that a tick seldom moves the border.
        rows = -(-len(wrap([(line, "")], width - 4)) // 4) * 4
        self.focus_box.styles.height = None if self.has_class("-short") else min(rows, max(3, height - 24)) + 2

    def update_body(self) -> None:
        present = self.state.present(self.state.target)
        if present is self._present:
            return
        self._present = present
        self.fit_body()
        if present is None:
            self._list.show([note(self.state.obstacle(self.state.target) or "Reading the session…")])
            return
        draft = present.drafted.draft
        # Ticking changes an item's rank, and the list must not jump under the cursor.
        ranks = {item.key: self._order.setdefault(item.key, len(self._order)) for item in draft.items}
        items = sorted(draft.items, key=lambda item: (item.kind != "heading", item.kind != "pin", ranks[item.key]))
        blocks = [Block(partial(_item, item), item.key) for item in items]
        if not present.drafted.choices.heading:
            invitation = paragraph(
                ("Where are you heading next?", "muted italic"),
                first=[("[ ] ", "muted"), ("heading ", "accent")],
                key="heading",
            )
            blocks.insert(0, invitation)
        advice = advice_block(present.advice, f"{self.key_for('copy_clear')} copies it.")
        above = [advice, BLANK]
        if draft.edited:
            moved = ", and the session has moved on since" if draft.moved_on else ""
            above += [paragraph((f"You edited the line{moved}. Reset it for ticks to count again.", "warn")), BLANK]
        if present.drafted.trouble:
            above += [paragraph((present.drafted.trouble, "bad")), BLANK]
        self._list.show([*above, *blocks, BLANK, note(_ONLY_YOU)], keep_place=True)

    def on_picker_clicked(self, message: Picker.Clicked) -> None:
        if message.again or message.x < 3:
            self.action_tick()

    def action_compose(self) -> None:
        self.action_back()

    def action_tick(self) -> None:
        item = self._item()
        if item is None or item.kind == "heading":
            self.action_heading()
        elif item.pin:
            self.state.complain(f"A pin is always kept. {self.key_for('pin_item')} unpins it")
        elif ready := self._ready(unedited=True):

            def toggle(choices: Choices) -> Choices:
                return replace(choices, ticks={**choices.ticks, item.key: not choices.ticks.get(item.key, item.ticked)})

            self.state.choose(ready[0], toggle)

    def action_heading(self) -> None:
        def save(entry: SessionEntry, heading: str) -> None:
            self.state.choose(entry, lambda choices: replace(choices, heading=heading))

        if ready := self._ready(unedited=True):
            then, heading = partial(save, ready[0]), ready[1].choices.heading
            self.app.push_screen(Ask("Where are you heading next?", then, heading, limit=PASTE_LIMIT // 2))

    def action_edit(self) -> None:
        if not (ready := self._ready()):
            return
        entry, drafted = ready
        draft, at = drafted.draft, drafted.session.last.line if drafted.session.last else 0

        def save(line: str) -> None:
            if line != draft.line:
                edited = None if line in (draft.drafted, COMMAND) else line
                self.state.choose(
                    entry, lambda choices: replace(choices, edited=edited, edited_from=draft.drafted, edited_at=at)
                )

        self.app.push_screen(Ask("Edit the line", save, draft.line, limit=PASTE_LIMIT, finish=as_command))

    def action_reset(self) -> None:
        if not (ready := self._ready()):
            return
        entry, made = ready[0], ready[1].choices

        def reset() -> None:
            self.state.choose(entry, lambda _: Choices())
            self.state.say("Back to the drafted line. Pins stay")

        if made.heading or made.edited:
            options = {"Reset them": reset, "Keep them": None}
            self.app.push_screen(Choose("Reset", options, [note("This drops your ticks, heading and edit.")]))
        else:
            reset()

    def action_pin_item(self) -> None:
        item, entry = self._item(), self.state.target
        if item is None or entry is None:
            self.action_pin_words()
        elif item.pin:
            self.actions.unpin(item.pin)
        else:
            self.actions.pin(entry, item.text)

    def action_copy_clear(self) -> None:
        self.actions.copy("/clear", "/clear")

    def _ready(self, *, unedited: bool = False) -> tuple[SessionEntry, Drafted] | None:
        """The target and its draft, or a word on why they cannot be changed."""
        if self._present is None or self.state.target is None:
            self.state.complain(self.state.obstacle(self.state.target) or "The session is still being read")
        elif unedited and self._present.drafted.draft.edited:
            self.state.complain(f"Your edited line would not change. {self.key_for('reset')} resets it")
        else:
            return self.state.target, self._present.drafted
        return None

    def _item(self) -> Item | None:
        items = self._present.drafted.draft.items if self._present else ()
        return next((item for item in items if item.key == self._list.key), None)


def _item(item: Item, width: int) -> list[Line]:
    box = ("[x] ", "good") if item.included else ("[-] ", "warn") if item.ticked else ("[ ] ", "muted")
    facts: Line = [
        ("  left out" if item.ticked and not item.included else "", "warn"),
        # No-break spaces keep the source and age together.
        (" " + " · ".join(filter(None, (f"— {item.source}", item_age(item)))).replace(" ", "\u00a0"), "muted"),
    ]
    return wrap([(item.text, "" if item.ticked else "muted"), *facts], width, [box, (f"{item.kind:8}", "accent")])
