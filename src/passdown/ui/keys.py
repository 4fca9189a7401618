"""Every action and its keys, by the id that `[keys]` in the config knows it by.

The bindings come from here, and the help, the palette and the last row are built from the bindings.
"""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from textual.binding import Binding, BindingType


class Action(NamedTuple):
    """`word` is for the last row and `line` for the help and the palette. It runs `call`, or else its id."""

    keys: str
    word: str
    line: str
    call: str = ""
    in_palette: bool = True
    priority: bool = False  # It comes before a text field's own use of the key.
    gives_way: bool = False  # It does without a key that the config has given to another action.


_Table = Mapping[str, Action]
_move = partial(Action, in_palette=False)
_in_field = partial(Action, in_palette=False, priority=True)
# An action that is added must give way, or a config that already uses its key would stop working.
_added = partial(Action, gives_way=True)

_COPY_ITEM = {"copy_item": _added("Y", "copy text", "Copy what is under the cursor", "copy_text")}
_BRIEF = {"brief": _added("B", "brief", "Show the brief, to carry across /clear")}
_NOTE = {
    "note": _added("n", "note", "Copy the note that gives back what you said"),
    "send_note": _added("N", "send note", "Put that note into Claude Code's pane"),
}
_BOARD = {"board": _added("b", "board", "Show or leave the board of running sessions")}

EVERYWHERE: _Table = {
    "copy": Action("y", "copy focus", "Copy the focus line"),
    "compose": Action("c", "compose", "Compose the focus line"),
    "send": Action("s", "send", "Put the line into Claude Code's pane"),
    "send_text": _added("S", "send text", "Put the text under the cursor into that pane"),
    "pins": _added("P", "pins", "Show or leave the page of pins"),
    "back": _move("escape,backspace", "back", "Go back"),
    "help": Action("question_mark", "help", "Show the keys"),
    "palette": _move("ctrl+p", "palette", "Open the command palette"),
    "quit": Action("q", "quit", "Quit", "app.leave"),
}
MOVING: _Table = {
    "down": _move("j,down", "down", "Down", "move(1)"),
    "up": _move("k,up", "up", "Up", "move(-1)"),
    "page_down": _move("pagedown,ctrl+d", "page down", "Down a page", "page(1)"),
    "page_up": _move("pageup,ctrl+u", "page up", "Up a page", "page(-1)"),
    "top": _move("g,home", "top", "To the top"),
    "bottom": _move("G,end", "end", "To the end"),
}
PAGES: Mapping[str, _Table] = {
    "navigator": {
        "open": _move("enter", "open", "Go in: to the panes, then zoom. In You said, to the transcript"),
        "read_on": _added("space", "read on", "Read on: a page, then the next section", in_palette=False),
        "left": _move("h,left", "fold", "Fold, or the pane before"),
        "right": _move("l,right", "unfold", "Unfold, or the next pane"),
        "next_pane": _move("tab", "next", "Next pane", "step_pane(1)"),
        "previous_pane": _move("shift+tab", "previous", "The pane before", "step_pane(-1)"),
        "zoom": Action("z", "zoom", "Zoom the pane or the tree"),
        "older": _move("left_square_bracket,comma", "older", "Older handoff", "step_handoff(-1)"),
        "newer": _move("right_square_bracket,full_stop", "newer", "Newer handoff", "step_handoff(1)"),
        "raw": Action("v", "raw", "Switch between sections and raw text"),
        "copy_text": Action("Y", "copy text", "Copy the section, or the handoff from the tree"),
        **_NOTE,
        "you_said": _added("u", "you said", "Go to what you said, as the agent gets it back"),
        "drop_rule": _added("x", "leave out", "In You said, leave it out of the note, or bring it back"),
        "audit": Action("a", "audit", "Audit the handoff"),
        "diff": Action("d", "diff", "Compare with the handoff before"),
        "transcript": Action("t", "transcript", "Read the transcript"),
        "search": Action("slash", "search", "Search handoffs and all that was said"),
        **_BOARD,
        **_BRIEF,
        "stats": Action("i", "stats", "Show statistics"),
        "follow": Action("f", "follow", "Follow this session, or stop"),
        "pin_text": Action("p", "pin", "Pin your own words, or in You said the message", "pin_words"),
        "resume": Action("r", "resume", "Resume this session"),
    },
    "composer": {
        "tick": Action("space,enter", "tick", "Tick or untick the item"),
        "heading": Action("h", "heading", "Say where you are heading"),
        "edit": Action("e", "edit", "Edit the line by hand"),
        "pin_item": Action("p", "pin", "Pin the item, or unpin it"),
        "new_pin": Action("n", "new pin", "Pin your own words", "pin_words"),
        "reset": Action("r", "reset", "Reset ticks, heading and edit"),
        "copy_clear": Action("x", "/clear", "Copy /clear"),
        "drop_item": _added("D", "drop", "Leave the rule out of the line and the notes"),
        **_BRIEF,
        **_COPY_ITEM,
    },
    "brief": {
        "carry": _added("enter", "carry", "Carry the brief, and put /clear into Claude Code's pane"),
        "carry_copy": _added("x", "copy /clear", "Carry the brief, and copy /clear"),
        "tick_item": _added("space", "tick", "Tick or untick the item"),
        "read_brief": _added("v", "read", "Switch between the items and the brief's text"),
        "copy_brief": _added("Y", "copy", "Copy the brief", "copy_text"),
    },
    "pins": {
        "add_pin": _added("p,n", "add", "Add a pin", "pin_words"),
        "reword_pin": _added("e,enter", "reword", "Reword the pin"),
        "move_pin": _added("m", "move", "Move the pin to the session, the project or everywhere"),
        "remove_pin": _added("x,delete", "remove", "Remove the pin"),
        "undo_pin": _added("u", "undo", "Undo the last change of a pin"),
        **_COPY_ITEM,
    },
    "board": {
        "go_to_pane": _added("enter", "go to", "Go to the session's pane"),
        "show_in_tree": _added("o", "open", "Open the session in the tree"),
        **_BOARD,
        **_BRIEF,
        **_NOTE,
    },
    "audit": {
        "evidence": Action("enter,t", "evidence", "Open the evidence in the transcript"),
        "pin_lost": Action("p", "pin", "Pin the lost item for the next focus"),
        "copy_note": Action("Y", "copy note", "Copy the note that gives back what you said", "copy_text"),
    },
    "diff": {"gained": _added("enter,space", "gained", "Show or fold what the handoff gained"), **_COPY_ITEM},
    "transcript": {
        "unfold": Action("enter,space", "open", "Open or fold the tool call or summary"),
        "next_prompt": _move("right_square_bracket,full_stop", "prompt", "Next prompt", "seek('prompt', 1)"),
        "previous_prompt": _move("left_square_bracket,comma", "prompt", "The prompt before", "seek('prompt', -1)"),
        "next_compaction": _move("right_curly_bracket", "compaction", "Next compaction", "seek('compaction', 1)"),
        "previous_compaction": _move("left_curly_bracket", "compaction", "The one before", "seek('compaction', -1)"),
        "find": Action("slash", "find", "Find words in this transcript"),
        "next_match": _move("n", "next", "Next match", "match(1)"),
        "previous_match": _move("N", "previous", "The match before", "match(-1)"),
        "pin_turn": _added("p", "pin", "Pin the message under the cursor, or a part of it"),
        "copy_turn": Action("Y", "copy turn", "Copy the turn", "copy_text"),
        "tail": Action("f", "follow", "Go to the end and follow it"),
    },
    "search": {
        "result_down": _in_field("down", "results", "Next result", "results('move', 1)"),
        "result_up": _in_field("up", "previous", "The result before", "results('move', -1)"),
        "results_page_down": _in_field("pagedown", "page down", "Down a page", "results('page', 1)"),
        "results_page_up": _in_field("pageup", "page up", "Up a page", "results('page', -1)"),
        "open_result": _in_field("enter", "open", "Open the result"),
        "switch_field": _added("tab,slash", "type", "Switch between the words and the results", in_palette=False),
        "speaker": _added("ctrl+t", "who", "Search everything, only what you said, or only Claude", priority=True),
        "pin_hit": _added("p", "pin", "Pin the message"),
        **_COPY_ITEM,
        "leave": _move("escape", "back", "Go back"),
    },
    "stats": {"scope": Action("tab,i", "scope", "Switch between all projects and this one")},
}
ACTIONS: _Table = {name: row for table in (EVERYWHERE, MOVING, *PAGES.values()) for name, row in table.items()}
DIGITS = "1234567890"
# The keys of the two sections that have no number.
STANDING = "="
GIVEN_BACK = "+"


def bindings(table: _Table) -> list[BindingType]:
    return [
        Binding(a.keys, a.call or id, a.word, priority=a.priority, tooltip=a.line, id=id) for id, a in table.items()
    ]
