"""The conversation itself. Only a window of it is held, which moves with the cursor."""

from collections.abc import Callable
from functools import partial

from passdown.catalog.model import SessionEntry
from passdown.services.conversation import next_turn, window_at
from passdown.services.search.query import highlighter, terms
from passdown.text.secrets.masking import masked
from passdown.text.words import fold
from passdown.transcript.conversation import Turn, Window
from passdown.transcript.events import END
from passdown.ui import keys
from passdown.ui.dialogs.ask import Ask
from passdown.ui.draw.markdown import Marks
from passdown.ui.draw.spans import BLANK, Block, note
from passdown.ui.draw.turns import draw_turn, turn_text
from passdown.ui.pages.page import Copyable, Page
from passdown.ui.state import AppState
from passdown.ui.widgets.turn_list import TurnList


class TranscriptPage(Page):
    BINDINGS = keys.bindings(keys.PAGES["transcript"])
    HINTS = (
        "unfold",
        "previous_prompt",
        "find",
        "pin_turn",
        "tail",
        "back",
        "previous_compaction",
        "copy_turn",
        "send_text",
        "help",
    )

    def __init__(self, state: AppState, entry: SessionEntry, offset: int | None, words: str = "") -> None:
        """It opens at the record at `offset`, or with none follows the end. `words` are highlighted."""
        self._entry, self._start = entry, END if offset is None else offset
        self._list = TurnList(entry.title, self._slide, self._jump)
        self._turns: dict[object, Turn] = {}
        self._unfolded: set[object] = set()
        self._words, self._marks = words, Marks(highlighter(words))
        self._snapshot: object = None
        self._jumps = 0
        super().__init__(state, self._list)

    def hint_ids(self) -> tuple[str, ...]:
        return ("next_match", "previous_match", *self.HINTS) if self._words else self.HINTS

    def on_mount(self) -> None:
        self._snapshot = self.state.snapshot
        self.call_after_refresh(self._jump, self._start, unfold=True)

    def update_body(self) -> None:
        snapshot = self.state.snapshot
        if snapshot is not self._snapshot and self._list.window:
            self._snapshot = snapshot
            if self._entry.path not in snapshot.catalog.sessions:
                self._entry = snapshot.catalog.session(self._entry.id) or self._entry
            if self._list.window.at_end:
                self._slide()

    def on_picker_clicked(self) -> None:
        if (turn := self._turn()) and turn.kind in ("tool", "compaction"):
            self.action_unfold()

    def _turn(self) -> Turn | None:
        return self._turns.get(self._list.key)

    def _chosen(self) -> Turn | None:
        if self._turn() is None:
            self.state.complain("There is no turn here yet")
        return self._turn()

    def _slide(self) -> None:
        """Read the window again around what is in view, which stays where it is."""

        def show(window: Window) -> None:
            if jumps == self._jumps and window != self._list.window:
                self._show(window)
                if self._list.following:
                    self._list.follow()

        jumps, offset = self._jumps, END if self._list.following else self._list.offset_in_view
        self.work(self.state.queues.transcript, partial(window_at, self._entry.path, offset), show, key="slide")

    def _jump(self, offset: int, *, unfold: bool = False) -> None:
        def show(window: Window) -> None:
            if jumps != self._jumps:
                return
            exact = (turn for turn in window.turns if offset in (turn.offset, turn.result_offset))
            turn = next(exact, None) or next((turn for turn in window.turns if turn.offset >= offset), None)
            if turn and unfold and (turn.kind == "tool" or self._marks.pattern):
                self._unfolded.add((turn.offset, turn.part))
            if turn:
                self._jumps += 1  # A slide that was asked for meanwhile is about the place that was left.
            self._list.following = False
            self._show(window)
            if turn is None:
                self._list.follow()
            elif (index := self._list.index_of((turn.offset, turn.part))) is not None:
                self._list.select(index, context=max(1, self._list.size.height // 3))
                self._list.reveal_match(index)

        jumps = self._jumps = self._jumps + 1
        self.work(self.state.queues.transcript, partial(window_at, self._entry.path, offset), show, key="jump")

    def _show(self, window: Window) -> None:
        self._turns = {(turn.offset, turn.part): turn for turn in window.turns}
        blocks: list[Block] = []
        before = "tool"
        for key, turn in self._turns.items():
            if blocks and (turn.kind != "tool" or before in ("prompt", "compaction")):
                blocks.append(BLANK)
            blocks.append(Block(partial(draw_turn, turn, key in self._unfolded, self._marks, self._entry.cwd), key))
            before = turn.kind
        self._list.window = window
        self._list.show(blocks or [note("Nothing has been said yet.")], keep_place=True)

    def _seek(self, wanted: Callable[[Turn], bool], noun: str, *, backwards: bool, unfold: bool = False) -> None:
        def found(turn: Turn | None) -> None:
            if jumps == self._jumps and turn:
                self._jump(turn.offset, unfold=unfold)
            elif jumps == self._jumps:
                self.state.say(f"There is no {noun} {'before' if backwards else 'after'} this")

        def other(turn: Turn) -> bool:
            """Words queued mid-turn are written twice, and shown once."""
            return wanted(turn) and not (here and turn.offset == here.result_offset)

        if here := self._chosen():
            jumps = self._jumps = self._jumps + 1
            work = partial(
                next_turn,
                self._entry.path,
                here.offset,
                other,
                backwards=backwards,
                cancelled=lambda: self.closed or jumps != self._jumps,
            )
            self.work(self.state.queues.transcript, work, found, key="jump")

    def action_unfold(self) -> None:
        if (turn := self._turn()) and turn.kind in ("tool", "compaction") and self._list.window:
            self._unfolded ^= {self._list.key}
            self._list.following = False
            self._show(self._list.window)
            self._list.select(self._list.cursor or 0)
        else:
            self.state.say("Only tool calls and compactions fold")

    def action_seek(self, kind: str, direction: int) -> None:
        self._seek(lambda turn: turn.kind == kind, kind, backwards=direction < 0)

    def action_find(self) -> None:
        def find(words: str) -> None:
            if self._list.window:
                self._words, self._marks = words, Marks(highlighter(words))
                self._show(self._list.window)
                self.update_hints()
                if words:
                    self.action_match(-1 if self._list.following else 1)

        self.app.push_screen(Ask("Find in this transcript", find))

    def action_match(self, direction: int) -> None:
        def holds(turn: Turn) -> bool:
            text = fold(turn_text(turn))
            return all(word in text for word in words)

        if words := [fold(term) for term in terms(self._words)]:
            self._seek(holds, "match", backwards=direction < 0, unfold=True)
        else:
            self.state.complain(f"Nothing is being looked for. {self.state.key_for('find')} finds words")

    def copyable(self) -> Copyable | None:
        turn = self._chosen()
        return turn and Copyable("the turn", partial(turn_text, turn))

    def action_pin_turn(self) -> None:
        if (turn := self._chosen()) and turn.kind in ("prompt", "reply"):
            self.actions.pin_own_words(self._entry, masked(turn.text))
        elif turn:
            self.state.complain("Only a message can be pinned")

    def action_tail(self) -> None:
        self._jump(END)
