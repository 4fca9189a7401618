"""Every key, by the id that `[keys]` in the config knows it by. An id is also the name of its action."""

import re
from collections.abc import Mapping

from textual.binding import Binding, BindingType
from textual.keys import Keys, key_to_character

from passdown.config import Config

# Each id's keys, its word in the bar, and its line in the help.
_Table = Mapping[str, tuple[str, str, str]]

EVERYWHERE: _Table = {
    "copy": ("y", "copy", "Copy the focus line"),
    "compose": ("c", "compose", "Compose the focus line"),
    "send": ("s", "send", "Put the line into Claude Code's pane"),
    "back": ("escape,backspace", "back", "Go back"),
    "help": ("question_mark", "help", "Show the keys"),
    "palette": ("ctrl+p", "palette", "Open the command palette"),
    "quit": ("q", "quit", "Quit"),
}
MOVING: _Table = {
    "down": ("j,down", "down", "Down"),
    "up": ("k,up", "up", "Up"),
    "page_down": ("pagedown,ctrl+d", "page down", "Down a page"),
    "page_up": ("pageup,ctrl+u", "page up", "Up a page"),
    "top": ("g,home", "top", "To the top"),
    "bottom": ("G,end", "end", "To the end"),
}
PAGES: Mapping[str, _Table] = {
    "navigator": {
        "open": ("enter", "open", "Go in: to the panes, then zoom"),
        "left": ("h,left", "fold", "Fold, or the pane before"),
        "right": ("l,right", "unfold", "Unfold, or the next pane"),
        "next_pane": ("tab", "next", "Next pane"),
        "previous_pane": ("shift+tab", "previous", "The pane before"),
        "zoom": ("z", "zoom", "Zoom the pane or the tree"),
        "older": ("left_square_bracket,comma", "older", "Older handoff"),
        "newer": ("right_square_bracket,full_stop", "newer", "Newer handoff"),
        "raw": ("v", "raw", "Switch between sections and raw text"),
        "copy_text": ("Y", "copy text", "Copy the section, or the handoff from the tree"),
        "audit": ("a", "audit", "Audit the handoff"),
        "diff": ("d", "diff", "Compare with the handoff before"),
        "transcript": ("t", "transcript", "Read the transcript"),
        "search": ("slash", "search", "Search all handoffs"),
        "stats": ("i", "stats", "Show statistics"),
        "follow": ("f", "follow", "Follow this session, or stop"),
        "pin_text": ("p", "pin", "Pin your own words"),
        "resume": ("r", "resume", "Resume this session"),
    },
    "composer": {
        "tick": ("space,enter", "tick", "Tick or untick the item"),
        "heading": ("h", "heading", "Say where you are heading"),
        "edit": ("e", "edit", "Edit the line by hand"),
        "pin_item": ("p", "pin", "Pin the item, or unpin it"),
        "new_pin": ("n", "new pin", "Pin your own words"),
        "reset": ("r", "reset", "Reset ticks, heading and edit"),
        "copy_clear": ("x", "/clear", "Copy /clear"),
    },
    "audit": {
        "evidence": ("enter,t", "evidence", "Open the evidence in the transcript"),
        "pin_lost": ("p", "pin", "Pin the lost item for the next focus"),
        "copy_note": ("Y", "copy note", "Copy a note that gives back what was lost"),
    },
    "transcript": {
        "unfold": ("enter,space", "open", "Open or fold the tool call or summary"),
        "next_prompt": ("right_square_bracket,full_stop", "prompt", "Next prompt"),
        "previous_prompt": ("left_square_bracket,comma", "prompt", "The prompt before"),
        "next_compaction": ("right_curly_bracket", "compaction", "Next compaction"),
        "previous_compaction": ("left_curly_bracket", "compaction", "The compaction before"),
        "find": ("slash", "find", "Find words in this transcript"),
        "next_match": ("n", "next", "Next match"),
        "previous_match": ("N", "previous", "The match before"),
        "copy_turn": ("Y", "copy turn", "Copy the turn"),
        "tail": ("f", "follow", "Go to the end and follow it"),
    },
    "stats": {"scope": ("tab,i", "scope", "Switch between all projects and this one")},
}
DIGITS = "1234567890"
_ALL: _Table = {name: row for table in (EVERYWHERE, MOVING, *PAGES.values()) for name, row in table.items()}
_SHORT = {"escape": "esc", "pagedown": "pgdn", "pageup": "pgup", "down": "↓", "up": "↑", "left": "←", "right": "→"}
_SHORT |= {"slash": "/", "backslash": "\\", "backspace": "bksp"}
_MODIFIED = re.compile(r"(?:(?:ctrl|alt|shift)\+)*(.+)")


def bindings(table: _Table) -> list[BindingType]:
    return [Binding(keys, name, word, tooltip=line, id=name) for name, (keys, word, line) in table.items()]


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
        for name in sorted([*EVERYWHERE, *MOVING, *table], key=lambda name: name in chosen):
            for key in chosen.get(name) or _ALL[name][0].split(","):
                if (owner := owners.setdefault(label(key), name)) != name:
                    raise config.mistake(f"keys.{name}", f'has "{key}", which is taken by {owner}. Move one of them')
    return {name: ",".join(keys) for name, keys in chosen.items()}


def _exists(key: str) -> bool:
    found = _MODIFIED.fullmatch(key)
    return bool(found and (len(found[1]) == 1 or found[1] in set(Keys) or label(found[1]) != found[1]))
