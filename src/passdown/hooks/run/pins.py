"""The pins alone. Every start and every subagent asks for them, so this reads only the store and imports little."""

import os

from passdown.hooks.run.answer import Answer, pins_without_room
from passdown.hooks.run.hook_input import HookInput
from passdown.hooks.run.log import explained
from passdown.host.paths import STORE, data_dir
from passdown.host.repos import project_of
from passdown.restore.pins import pins_alone
from passdown.store.database import Database
from passdown.store.pins import pins_that_apply
from passdown.text.display import counted


def pin_texts(given: HookInput) -> list[str]:
    """Oldest first. Raises StoreError."""
    database = Database(data_dir() / STORE, hurried=True)
    rows = {row for folder in _folders(given) for row in pins_that_apply(database, given.session, project_of(folder))}
    return list(dict.fromkeys(text for _, text, *_ in sorted(rows)))


def _folders(given: HookInput) -> list[str]:
    """`cwd` follows the agent's `cd` into a subfolder, where the pins of the folder that it started in still hold."""
    start = os.environ.get("CLAUDE_PROJECT_DIR", "").rstrip("/")
    return [given.cwd, start] if start and given.cwd.startswith(f"{start}/") else [given.cwd]


def pins_answer(given: HookInput) -> Answer:
    try:
        pins = pin_texts(given)
    except Exception as error:
        return Answer(troubles=(explained(error),))
    text, lines = pins_alone(pins)
    deed = f"gave the {'subagent' if given.is_subagents else 'agent'} your {counted(len(lines), 'pin')}"
    return Answer(text, deed, pins_without_room(len(pins) - len(lines)))
