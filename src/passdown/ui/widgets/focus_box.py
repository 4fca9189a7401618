"""The focus line: in a box of up to three rows, with its target and length, or in one bare row."""

from textual.content import Content

from passdown.focus.model import COMMAND, OPENING
from passdown.text.display import PASTE_LIMIT, counted, shorten, utf16_length
from passdown.ui.draw.spans import Block, Line, fit, joined, spread, width_of, wrap
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Lines

# The line between the name and the length is drawn as the border is.
_RULE = "$foreground 25%"
_HOOKS = {"on": "hooks on", "off": "hooks off", "broken": "hooks need repair"}
_MOST_WAITING = 3


class FocusBox(Lines):
    _facts: tuple[Line, Line, str, str] = ([], [], "", "")

    def take(self, state: AppState) -> None:
        entry, overview = state.target, state.overview(state.target)
        pane = state.snapshot.panes.get(entry.id) if entry else None
        followed = entry and state.following and state.following.session_id == entry.id
        held = shorten(pane.window_name, 16) if pane else "followed" if followed else ""
        name = joined([(f"Focus for {entry.title}" if entry else "Focus", ""), (held, "")])
        text: Line = [(state.obstacle(entry) or "Drafting…", "muted")]
        length, remark = "", _HOOKS.get(state.hooks.state, "")
        if overview:
            draft = overview.drafted.draft
            ask = next((item.text for item in draft.items if item.fixed and draft.line.endswith(item.text)), "")
            text = [(COMMAND, "accent bold"), (draft.line.removeprefix(COMMAND).removesuffix(ask), ""), (ask, "muted")]
            length = f"{'edited · ' * draft.edited}{utf16_length(draft.line)}/{PASTE_LIMIT}"
            if draft.pins_left_out:
                remark = f"! the line lacks {counted(draft.pins_left_out, 'pin')}"
            elif draft.moved_on:
                remark = "! the session has moved on since your edit"
        if self.changed(name, text, length, remark):
            self._facts = (name, text, length, remark)
            self.set_class(remark.startswith("!"), "-warning")
            self.border_subtitle = Content(remark) if remark else None
            self.on_resize()

    def on_resize(self) -> None:
        name, _, length, remark = self._facts
        # With no lower border, a warning has only the upper one.
        if self.screen.has_class("-short") and remark.startswith("!"):
            name = [(remark, "")]
        room = self.outer_size.width - 6
        tail = name[1:] if room > 44 else []
        title = fit(name[:1], room - len(length) - 3 - width_of(tail)) + tail
        ends = spread([*title, (" ", "")], [(f" {length}", "")], room, ("─", _RULE)) if length else title
        self.border_title = Content.assemble(*((part, role if role == _RULE else "") for part, role in ends))
        self.show([Block(self._draw)])

    def _draw(self, width: int) -> list[Line]:
        (_, text, _, remark), height = self._facts, self.size.height
        if height > 1:
            lines = wrap(text, width)
            return (
                [*lines[: height - 1], fit([*lines[height - 1], (" …", "muted")], width)] if lines[height:] else lines
            )
        if len(text) > 1:  # One row is too little to spend on the fixed wording.
            text = [text[0], (text[1][0].replace(OPENING, "…", 1), ""), text[2]]
        bare = not self.gutter.top
        return [spread(text, [("!", "warn bold")] if bare and remark.startswith("!") else [], width)]

    async def on_click(self) -> None:  # type: ignore[override]
        await self.screen.run_action("compose")


class WaitingSends(Lines):
    """A row for each send that waits, and no row otherwise."""

    def take(self, state: AppState) -> None:
        target = state.target
        rows = []
        for session_id, send in list(state.waiting.items())[-_MOST_WAITING:]:
            what = f"◌ {send.what[:1].upper()}{send.what[1:]} waits"
            if target and target.id == session_id:
                rows.append((what, f": {send.reason}", f"{state.cancel_key(send)} cancels"))
            else:
                rows.append((what, f" for {send.entry.title}", ""))

        def draw(width: int) -> list[Line]:
            return [spread([(what, "warn bold"), (why, "warn")], [(key, "muted")], width) for what, why, key in rows]

        if self.changed(rows):
            self.display, self.styles.height = bool(rows), len(rows)
            self.show([Block(draw)])
