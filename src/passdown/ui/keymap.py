"""The keys that the config has changed."""

from textual.keys import Keys, key_to_character

from passdown.config import Config
from passdown.text.patterns import lazy
from passdown.ui.keys import ACTIONS, DIGITS, EVERYWHERE, MOVING, PAGES

# An action with no key left is bound to a name that no key has, so that the palette still offers it.
UNBOUND = "unbound_"
_SHORT = {"escape": "esc", "pagedown": "pgdn", "pageup": "pgup", "down": "↓", "up": "↑", "left": "←", "right": "→"}
_SHORT |= {"slash": "/", "backslash": "\\", "backspace": "bksp", "plus": "+", "minus": "-"}
# "ctrl+shift+y", of which the group is "y".
_MODIFIED = lazy(r"(?:(?:ctrl|alt|shift)\+)*(.+)")


def label(key: str) -> str:
    """A key as it is written on the keyboard."""
    character = key_to_character(key)
    return _SHORT.get(key) or (character if character and character.strip() and character.isprintable() else key)


def first_key(keymap: dict[str, str], name: str) -> str:
    """The key to name in a message. For an action that has none, it is the palette's."""
    key = keymap.get(name, ACTIONS[name].keys).split(",")[0]
    return first_key(keymap, "palette") if key.startswith(UNBOUND) else label(key)


def keymap(config: Config) -> dict[str, str]:
    """The config's keys, checked: a key that does not exist, or that two actions share, would silently do nothing."""
    if not config.keys:
        return {}
    chosen = {name: [key.strip() for key in keys.split(",")] for name, keys in config.keys.items()}
    for name, keys in chosen.items():
        if name not in ACTIONS:
            raise config.mistake(f"keys.{name}", f"is not a binding id. The ids are {', '.join(ACTIONS)}")
        for key in keys:
            if not _exists(key):
                raise config.mistake(f"keys.{name}", f'has "{key}", which is not a key. Write as "y", "ctrl+y" or "f5"')
    chosen |= _giving_way(chosen)
    for page, table in PAGES.items():
        owners = dict.fromkeys(DIGITS if page == "navigator" else "", "a section's number") | {"ctrl+c": "quit"}
        # The search page has its own keys for moving and leaving, which come first.
        shared = [] if page == "search" else [*EVERYWHERE, *MOVING]
        for name in sorted([*shared, *table], key=lambda name: name in chosen):
            for key in chosen.get(name) or ACTIONS[name].keys.split(","):
                if (owner := owners.setdefault(label(key), name)) != name:
                    raise config.mistake(f"keys.{name}", f'has "{key}", which is taken by {owner}. Move one of them')
    return {name: ",".join(keys) for name, keys in chosen.items()}


def _giving_way(chosen: dict[str, list[str]]) -> dict[str, list[str]]:
    """The keys that are left to each action that gives way, where the config has taken any."""
    left: dict[str, list[str]] = {}
    for table in PAGES.values():
        names = [*EVERYWHERE, *MOVING, *table]
        taken = {label(key) for name in names for key in chosen.get(name, ())}
        for name in names:
            keys = left.get(name, ACTIONS[name].keys.split(","))
            if ACTIONS[name].gives_way and name not in chosen and taken.intersection(map(label, keys)):
                left[name] = [key for key in keys if label(key) not in taken] or [UNBOUND + name]
    return left


def _exists(key: str) -> bool:
    found = _MODIFIED.fullmatch(key)
    return bool(found and (len(found[1]) == 1 or found[1] in set(Keys) or label(found[1]) != found[1]))
