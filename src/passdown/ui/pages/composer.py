"""The composer: the target's items, to tick, pin and add to."""

from dataclasses import replace
from functools import partial

from passdown.catalog.model import SessionEntry
from passdown.focus.advice import Advice
from passdown.focus.draft import as_command
from passdown.focus.items import LAST_WORDS, LONG_MESSAGE
from passdown.focus.model import COMMAND, Choices, Item
from passdown.ledger.turns import turn_ended
from passdown.services.draft import Drafted
from passdown.services.overview import Overview
from passdown.text.display import PASTE_LIMIT
from passdown.ui import keys
from passdown.ui.dialogs.ask import Ask
from passdown.ui.dialogs.choose import Choose
from passdown.ui.draw.now import advice_block
from passdown.ui.draw.spans import BLANK, Block, note, paragraph
from passdown.ui.pages.page import Copyable, Page
from passdown.ui.state import AppState
from passdown.ui.widgets.picker import Picker
from passdown.ui.widgets.tick_list import TickList

_INVITATION = Item("heading", "Where are you heading next?", "", ticked=False)


class Composer(Page):
    BINDINGS = keys.bindings(keys.PAGES["composer"])
    BOXED = True

    def __init__(self, state: AppState) -> None:
        self._list = TickList(title="What the summary should keep")
        self._overview: Overview | None = None
        self._order: dict[str, int] = {}
        super().__init__(state, self._list)

    def hint_ids(self) -> tuple[str, ...]:
        item = self._item()
        for_rule = ("pin_item", "drop_item") if item and item.kind == "rule" else ()
        hints = ("tick", "copy", *for_rule, "heading", "edit", "pin_item", "back", "send", "reset", "brief", "help")
        return tuple(dict.fromkeys(hints))

    def subject(self) -> SessionEntry | None:
        return self.state.target or super().subject()

    def copyable(self) -> Copyable | None:
        item = self._item()
        return Copyable("the item", lambda: item.text) if item else super().copyable()

    def update_body(self) -> None:
        overview = self.state.overview(self.state.target)
        if overview is self._overview:
            return
        self._overview = overview
        if overview is None:
            self._list.show([note(self.state.obstacle(self.state.target) or "Reading the session…")])
            return
        draft = overview.drafted.draft
        items = self._rows(overview.drafted)
        if not overview.drafted.choices.heading:
            items.insert(0, _INVITATION)
        above = [self._advice(overview.advice), BLANK]
        if draft.edited:
            moved = ", and the session has moved on since" if draft.moved_on else ""
            above += [paragraph((f"You edited the line{moved}. Reset it for ticks to count again.", "warn")), BLANK]
        if overview.drafted.trouble:
            above += [paragraph((overview.drafted.trouble, "bad")), BLANK]
        self._list.show_items(items, above)
        self.update_hints()

    def on_picker_moved(self) -> None:
        self.update_hints()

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
            self.state.complain(f"A pin is always kept. {self.state.key_for('pin_item')} unpins it")
        elif ready := self._changeable(unedited=True):

            def toggle(choices: Choices) -> Choices:
                return replace(choices, ticks={**choices.ticks, item.key: not choices.ticks.get(item.key, item.ticked)})

            self.state.choose(ready[0], toggle)

    def action_heading(self) -> None:
        def save(entry: SessionEntry, heading: str) -> None:
            self.state.choose(entry, lambda choices: replace(choices, heading=heading))

        if ready := self._changeable(unedited=True):
            then, heading = partial(save, ready[0]), ready[1].choices.heading
            self.app.push_screen(Ask("Where are you heading next?", then, heading, limit=PASTE_LIMIT // 2))

    def action_edit(self) -> None:
        if not (ready := self._changeable()):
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
        if not (ready := self._changeable()):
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

    def action_drop_item(self) -> None:
        if ready := self._changeable():
            self.actions.drop(ready[0], self._list.key)

    def action_copy_clear(self) -> None:
        self.actions.copy("/clear", "/clear")

    def _rows(self, drafted: Drafted) -> list[Item]:
        """What a person might tick. The ask for Standing is no choice, and words in mid-turn only narrate."""
        narrating = not turn_ended(drafted.session)
        items = [item for item in drafted.draft.items if not item.fixed]
        items = [item for item in items if item.ticked or not (narrating and item.source == LAST_WORDS)]
        items = [replace(i, text=f"Your long message “{i.text}”") if i.source == LONG_MESSAGE else i for i in items]
        # Ticking changes an item's rank, and the list must not jump under the cursor.
        for item in sorted(items, key=lambda item: (not item.ticked, item.kind != "task")):
            self._order.setdefault(item.key, len(self._order))
        return sorted(items, key=lambda item: (item.kind != "heading", item.kind != "pin", self._order[item.key]))

    def _advice(self, advice: Advice) -> Block:
        """The answer to "compact or clear?", with its reasons."""
        if advice.clear:
            return advice_block(advice, self.state.key_for("brief"))
        return paragraph(("/compact", "accent bold"), (", not /clear", "bold"), f": {', '.join(advice.reasons)}.")

    def _changeable(self, *, unedited: bool = False) -> tuple[SessionEntry, Drafted] | None:
        """The target and its draft, or a word on why they cannot be changed."""
        if self._overview is None or self.state.target is None:
            self.state.complain(self.state.obstacle(self.state.target) or "The session is still being read")
        elif unedited and self._overview.drafted.draft.edited:
            self.state.complain(f"Your edited line would not change. {self.state.key_for('reset')} resets it")
        else:
            return self.state.target, self._overview.drafted
        return None

    def _item(self) -> Item | None:
        return self._overview.item(self._list.key) if self._overview else None
