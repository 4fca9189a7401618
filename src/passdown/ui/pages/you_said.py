"""What can be done in the You said pane: pinning an item, leaving it out, and opening the transcript at it."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from passdown.catalog.model import SessionEntry
from passdown.focus.model import Pin
from passdown.transcript.events import END
from passdown.ui.draw.panes import YOU_SAID
from passdown.ui.draw.said import Said, key_of
from passdown.ui.pages.browser import Browser

if TYPE_CHECKING:
    from passdown.restore.model import NoteItem


class Chosen(NamedTuple):
    """The item under the cursor, the record that it is in, and the session that the record belongs to."""

    item: "NoteItem"
    said: Said
    entry: SessionEntry

    @property
    def is_out(self) -> bool:
        return self.item.left_out or bool(self.item.dropped)


class RecordBrowser(Browser):
    """The browser, with the keys that act on an item of You said."""

    @property
    def in_you_said(self) -> bool:
        return not self.in_tree and self.panes.content is not None and self.panes.content.tab == YOU_SAID

    @property
    def chosen(self) -> Chosen | None:
        row, pane = self.sessions.row, self.panes.pane
        if not (self.in_you_said and row and pane):
            return None
        said = self.preview.records.get(row.handoff or row.session.id)
        item = said.item(pane.key) if said else None
        return Chosen(item, said, row.session) if item and said else None

    def hint_words(self) -> dict[str, str]:
        if (chosen := self.chosen) is None:
            return {}
        word = "unpin" if chosen.item.kind == "pin" else "bring back" if chosen.is_out else "leave out"
        return {"open": "transcript", "drop_rule": word, "raw": "whole note"}

    def action_you_said(self) -> None:
        self.once_shown(self._go_to_record)

    def action_pin_words(self) -> None:
        if (chosen := self.chosen) is None:
            super().action_pin_words()
        elif chosen.item.kind == "pin":
            self.state.say(f"It is pinned already. {self.state.key_for('pins')} shows your pins")
        else:
            self.actions.pin_own_words(chosen.entry, chosen.item.text)

    def action_drop_rule(self) -> None:
        if (chosen := self.chosen) is None:
            self.state.complain(f"Choose a message first. {self.state.key_for('you_said')} goes to You said")
        elif chosen.item.kind == "pin":
            pins = partial(self.state.library.store.pins_for, chosen.entry.id, chosen.entry.project)
            self.work(self.state.queues.target, pins, partial(self._unpin, chosen.item.text))
        elif chosen.item.kind != "rule" or self._move_to_message(chosen):
            self._leave_out_or_bring_back(chosen)

    def action_open(self) -> None:
        if (chosen := self.chosen) is None:
            super().action_open()
            return
        at, earlier = chosen.item.at, (chosen.said.message_of(chosen.item) or chosen.item).session
        holder = self.state.snapshot.catalog.session(earlier) if earlier else None
        if at is None:
            self.state.say(f"A pin is in no transcript. {self.state.key_for('pins')} shows your pins")
        elif at.line:
            self.open_transcript(chosen.entry, at.offset)
        elif holder and not holder.archived:
            self._open_inherited(holder, at.timestamp)
        else:
            self.state.complain("It came with a brief, and the transcript that holds it was not found")

    def open_transcript(self, entry: SessionEntry, offset: int | None) -> None:
        from passdown.ui.pages.transcript import TranscriptPage  # Late, for the start-up budget.

        self.app.push_screen(TranscriptPage(self.state, entry, offset))

    def _open_inherited(self, holder: SessionEntry, timestamp: str) -> None:
        """What a brief carried in knows its time, but not its place in the earlier transcript."""

        def find() -> int | None:
            from passdown.services.conversation import next_turn  # Late, for the start-up budget.

            turn = next_turn(
                holder.path,
                END,
                lambda turn: turn.kind == "prompt" and turn.timestamp == timestamp,
                backwards=True,
                cancelled=lambda: False,
            )
            return turn.offset if turn else None

        self.work(self.state.queues.transcript, find, partial(self.open_transcript, holder), key="jump")

    def _go_to_record(self) -> None:
        index = next((n for n, content in enumerate(self.panes.contents) if content.tab == YOU_SAID), None)
        if index is None:
            self.state.complain("You said is on a session's Now and on its handoffs, while its transcript is there")
            return
        self.action_pane(index)
        if self.sessions.row and (handoff := self.sessions.row.handoff):
            self.preview.study(handoff)

    def _unpin(self, text: str, pins: list[Pin]) -> None:
        if pin := next((pin for pin in pins if pin.text == text), None):
            self.actions.unpin(pin)

    def _move_to_message(self, chosen: Chosen) -> bool:
        """A saved sentence goes from the list when it is left out, and is brought back from its message."""
        message, pane = chosen.said.message_of(chosen.item), self.panes.pane
        if message and pane:
            pane.move_to(pane.index_of(key_of(message)))
        else:
            self.state.complain("Its message is too old to be listed, so there would be no way to bring it back")
        return message is not None

    def _leave_out_or_bring_back(self, chosen: Chosen) -> None:
        from passdown.services.restore import bring_back, leave_out  # Late, for the start-up budget.

        handoff, key = self.state.handoff, self.state.key_for("drop_rule")

        def done() -> None:
            self.state.say("Brought back" if chosen.is_out else f"Left out of the note. {key} brings it back")
            if handoff:
                self.preview.study(handoff)
            else:
                self.preview.records.read_now(chosen.entry)

        change = bring_back if chosen.is_out else leave_out
        self.state.write(partial(change, self.state.library, chosen.entry.id, chosen.item), done)
