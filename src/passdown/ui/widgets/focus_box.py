"""The focus line, with its target and length."""

from textual.content import Content

from passdown.focus.model import COMMAND, OPENING
from passdown.text.display import PASTE_LIMIT, counted, utf16_length
from passdown.ui.draw.spans import Block, Line, fit, joined, spread, wrap
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Lines

# The stretch between the name and the length is drawn as the border is.
_RULE = "$foreground 25%"


class FocusBox(Lines):
    _facts: tuple[Line, Line, str, str] = ([], [], "", "")

    def take(self, state: AppState) -> None:
        entry, present = state.target, state.present(state.target)
        pane = state.snapshot.panes.get(entry.id) if entry else None
        held = f"pane {pane.index}" if pane else "followed" if state.following else ""
        name = joined([(f"Focus for {entry.title}" if entry else "Focus", ""), (held, "")])
        text: Line = [(state.obstacle(entry) or "Drafting…", "muted")]
        length, notes = "", [{"on": "hooks on", "off": "hooks off", "broken": "hooks need repair"}.get(state.hooks, "")]
        if present:
            draft = present.drafted.draft
            text = [(COMMAND, "accent bold"), (draft.line.removeprefix(COMMAND), "")]
            length = f"{'edited · ' * draft.edited}{utf16_length(draft.line)}/{PASTE_LIMIT}"
            if draft.pins_left_out:
                notes = [f"! the line lacks {counted(draft.pins_left_out, 'pin')}"]
            elif draft.moved_on:
                notes = ["! the session has moved on since your edit"]
        facts = (name, text, length, notes[0])
        if facts != self._facts:
            self._facts = facts
            self.set_class(notes[0].startswith("!"), "-warning")
            self.border_subtitle = Content(notes[0]) if notes[0] else None
            self.on_resize()

    def on_resize(self) -> None:
        name, text, length, remark = self._facts
        # With no lower border, a warning has only the upper one.
        if self.screen.has_class("-short") and remark.startswith("!"):
            name = [(remark, "")]
        if self.size.height == 1 and len(text) > 1:  # One row is too little to spend on the fixed wording.
            text = [text[0], (text[1][0].replace(OPENING, "…", 1), "")]
        room = self.outer_size.width - 6
        tail = name[1:] if room > 44 else []
        title = fit(name[:1], room - len(length) - 3 - sum(len(part) for part, _ in tail)) + tail
        ends = spread([*title, (" ", "")], [(f" {length}", "")], room, ("─", _RULE)) if length else title
        self.border_title = Content.assemble(*((part, role if role == _RULE else "") for part, role in ends))
        self.show([Block(lambda width: _clipped(wrap(text, width), self.size.height, width))])

    async def on_click(self) -> None:  # type: ignore[override]
        await self.screen.run_action("compose")


def _clipped(lines: list[Line], height: int, width: int) -> list[Line]:
    if len(lines) <= height or height < 1:
        return lines
    return [*lines[: height - 1], fit([*lines[height - 1], (" …", "muted")], width)]
