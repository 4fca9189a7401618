"""Every action and its keys, by the id that `[keys]` in the config knows it by.

The bindings come from here, and the help, the palette and the last row are built from the bindings.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from textual.binding import Binding, BindingType
from textual.keys import Keys, key_to_character

from passdown.config import Config


class Action(NamedTuple):
    """`word` is for the last row and `line` for the help and the palette. It runs `call`, or else its id."""

    keys: str
    word: str
    line: str
    call: str = ""
    priority: bool = False  # Whether it comes before a text field's own use of the key.


_Table = Mapping[str, Action]

EVERYWHERE: _Table = {
    "copy": Action("y", "copy", "Copy the focus line"),
    "compose": Action("c", "compose", "Compose the focus line"),
    "send": Action("s", "send", "Put the line into Claude Code's pane"),
    "back": Action("escape,backspace", "back", "Go back"),
    "help": Action("question_mark", "help", "Show the keys"),
    "palette": Action("ctrl+p", "palette", "Open the command palette"),
    "quit": Action("q", "quit", "Quit", "app.leave"),
}
MOVING: _Table = {
    "down": Action("j,down", "down", "Down", "move(1)"),
    "up": Action("k,up", "up", "Up", "move(-1)"),
    "page_down": Action("pagedown,ctrl+d", "page down", "Down a page", "page(1)"),
    "page_up": Action("pageup,ctrl+u", "page up", "Up a page", "page(-1)"),
    "top": Action("g,home", "top", "To the top"),
    "bottom": Action("G,end", "end", "To the end"),
}
PAGES: Mapping[str, _Table] = {
    "navigator": {
        "open": Action("enter", "open", "Go in: to the panes, then zoom"),
        "left": Action("h,left", "fold", "Fold, or the pane before"),
        "right": Action("l,right", "unfold", "Unfold, or the next pane"),
        "next_pane": Action("tab", "next", "Next pane", "step_pane(1)"),
        "previous_pane": Action("shift+tab", "previous", "The pane before", "step_pane(-1)"),
        "zoom": Action("z", "zoom", "Zoom the pane or the tree"),
        "older": Action("left_square_bracket,comma", "older", "Older handoff", "step_handoff(-1)"),
        "newer": Action("right_square_bracket,full_stop", "newer", "Newer handoff", "step_handoff(1)"),
        "raw": Action("v", "raw", "Switch between sections and raw text"),
        "copy_text": Action("Y", "copy text", "Copy the section, or the handoff from the tree"),
        "audit": Action("a", "audit", "Audit the handoff"),
        "diff": Action("d", "diff", "Compare with the handoff before"),
        "transcript": Action("t", "transcript", "Read the transcript"),
        "search": Action("slash", "search", "Search all handoffs"),
        "stats": Action("i", "stats", "Show statistics"),
        "follow": Action("f", "follow", "Follow this session, or stop"),
        "pin_text": Action("p", "pin", "Pin your own words", "pin_words"),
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
    },
    "audit": {
        "evidence": Action("enter,t", "evidence", "Open the evidence in the transcript"),
        "pin_lost": Action("p", "pin", "Pin the lost item for the next focus"),
        "copy_note": Action("Y", "copy note", "Copy a note that gives back what was lost"),
    },
    "transcript": {
        "unfold": Action("enter,space", "open", "Open or fold the tool call or summary"),
        "next_prompt": Action("right_square_bracket,full_stop", "prompt", "Next prompt", "seek('prompt', 1)"),
        "previous_prompt": Action("left_square_bracket,comma", "prompt", "The prompt before", "seek('prompt', -1)"),
        "next_compaction": Action("right_curly_bracket", "compaction", "Next compaction", "seek('compaction', 1)"),
        "previous_compaction": Action(
            "left_curly_bracket", "compaction", "The compaction before", "seek('compaction', -1)"
        ),
        "find": Action("slash", "find", "Find words in this transcript"),
        "next_match": Action("n", "next", "Next match", "match(1)"),
        "previous_match": Action("N", "previous", "The match before", "match(-1)"),
        "copy_turn": Action("Y", "copy turn", "Copy the turn"),
        "tail": Action("f", "follow", "Go to the end and follow it"),
    },
    "search": {
        "result_down": Action("down", "next", "Next result", "results('move(1)')", True),
        "result_up": Action("up", "previous", "The result before", "results('move(-1)')", True),
        "results_page_down": Action("pagedown", "page down", "Down a page", "results('page(1)')", True),
        "results_page_up": Action("pageup", "page up", "Up a page", "results('page(-1)')", True),
        "open_result": Action("enter", "open", "Open the result", "", True),
        "leave": Action("escape", "back", "Go back", "back"),
    },
    "stats": {"scope": Action("tab,i", "scope", "Switch between all projects and this one")},
}
DIGITS = "1234567890"
_ALL: _Table = {name: row for table in (EVERYWHERE, MOVING, *PAGES.values()) for name, row in table.items()}
_SHORT = {"escape": "esc", "pagedown": "pgdn", "pageup": "pgup", "down": "↓", "up": "↑", "left": "←", "right": "→"}
_SHORT |= {"slash": "/", "backslash": "\\", "backspace": "bksp"}
_MODIFIED = re.compile(r"(?:(?:ctrl|alt|shift)\+)*(.+)")


def bindings(table: _Table) -> list[BindingType]:
    return [
        Binding(a.keys, a.call or id, a.word, priority=a.priority, tooltip=a.line, id=id) for id, a in table.items()
    ]


def label(key: str) -> str:
    """A key as it is written on the keyboard."""
    character = key_to_character(key)
    return _SHORT.get(key) or (character if character and character.strip() and character.isprintable() else key)


def keymap(config: Config) -> dict[str, str]:
    """The config's keys, checked: a key that does not exist, or that two actions share, would silently do nothing."""
    chosen = {name: [key.strip() for key in keys.split(",")] for name, keys in config.keys.items()}
    for name, keys in chosen.items():
        if name not in _ALL:
            raise config.mistake(f"keys.{name}", f"is not a binding id. The ids are {', '.join(_ALL)}")
        for key in keys:
            if not _exists(key):
                raise config.mistake(f"keys.{name}", f'has "{key}", which is not a key. Write as "y", "ctrl+y" or "f5"')
    for page, table in PAGES.items():
        owners = dict.fromkeys(DIGITS if page == "navigator" else "", "a section's number") | {"ctrl+c": "quit"}
        shared = [] if page == "search" else [*EVERYWHERE, *MOVING]  # There they are typed into the field.
        for name in sorted([*shared, *table], key=lambda name: name in chosen):
            for key in chosen.get(name) or _ALL[name].keys.split(","):
                if (owner := owners.setdefault(label(key), name)) != name:
                    raise config.mistake(f"keys.{name}", f'has "{key}", which is taken by {owner}. Move one of them')
    return {name: ",".join(keys) for name, keys in chosen.items()}


def _exists(key: str) -> bool:
    found = _MODIFIED.fullmatch(key)
    return bool(found and (len(found[1]) == 1 or found[1] in set(Keys) or label(found[1]) != found[1]))
