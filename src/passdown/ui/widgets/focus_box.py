"""The focus line: under a title in a few rows, or in one bare row."""

from functools import partial
from typing import NamedTuple

from passdown.focus.model import COMMAND, OPENING
from passdown.text.display import PASTE_LIMIT, counted, shorten, utf16_length
from passdown.ui.draw.spans import Block, Line, Span, fit, joined, spread, wrap
from passdown.ui.state import AppState
from passdown.ui.widgets.pager import Lines

_HOOKS = {"on": ("hooks on", "muted"), "off": ("hooks off", "muted"), "broken": ("hooks need repair", "warn")}
_MOST_WAITING = 3
_RULE = ("─", "faint")
# Below this width, one row has no room for anything but the line.
_NARROW = 56


class _Facts(NamedTuple):
    """`whose` names the session and its window. `remark` is a warning about the line, or the state of the hooks."""

    whose: str
    text: Line
    length: str
    remark: Span


class FocusBox(Lines):
    def take(self, state: AppState, rows: int) -> None:
        facts = _facts(state)
        if self.changed(facts, rows):
            self.styles.height = rows
            self.show([Block(partial(_titled, facts, rows - 1) if rows > 1 else partial(_bare, facts))])

    async def on_click(self) -> None:  # type: ignore[override]
        await self.screen.run_action("compose")


def _facts(state: AppState) -> _Facts:
    entry, overview = state.target, state.overview(state.target)
    pane = state.snapshot.panes.get(entry.id) if entry else None
    followed = entry and state.following and state.following.session_id == entry.id
    held = shorten(pane.window_name, 16) if pane else "followed" if followed else ""
    whose = " · ".join(filter(None, (entry and entry.title, held)))
    remark = _HOOKS.get(state.hooks.state, ("", ""))
    if overview is None:
        return _Facts(whose, [(state.obstacle(entry) or "Drafting…", "muted")], "", remark)
    draft = overview.drafted.draft
    ask = next((item.text for item in draft.items if item.fixed and draft.line.endswith(item.text)), "")
    text = [(COMMAND, "accent bold"), (draft.line.removeprefix(COMMAND).removesuffix(ask), ""), (ask, "muted")]
    if draft.pins_left_out:
        remark = (f"! the line lacks {counted(draft.pins_left_out, 'pin')}", "warn")
    elif draft.moved_on:
        remark = ("! the session has moved on since your edit", "warn")
    return _Facts(whose, text, f"{'edited · ' * draft.edited}{utf16_length(draft.line)}/{PASTE_LIMIT}", remark)


def _titled(facts: _Facts, rows: int, width: int) -> list[Line]:
    end = joined([facts.remark if width >= _NARROW or facts.remark[1] == "warn" else ("", ""), (facts.length, "muted")])
    name = [_RULE, (" Focus", "bold"), (f" for {facts.whose} ", "muted")]
    title = spread(name, [(" ", ""), *end, (" ", ""), _RULE], width, _RULE)
    lines = wrap(facts.text if rows > 1 else _without_opening(facts.text), width, [("  ", "")])
    if lines[rows:]:
        lines[rows - 1 :] = [fit([*lines[rows - 1], (" …", "muted")], width)]
    return [title, *lines]


def _bare(facts: _Facts, width: int) -> list[Line]:
    warning = facts.remark[1] == "warn"
    end = [facts.remark] if warning else joined([facts.remark, (facts.length, "muted")])
    if width < _NARROW:
        end = [("!", "warn bold")] if warning else []
    return [spread([(" Focus ", "bold"), *_without_opening(facts.text)], end, width)]


def _without_opening(text: Line) -> Line:
    """One row is too little to spend on the fixed wording."""
    return [(part.replace(OPENING, "…", 1), role) for part, role in text]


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
