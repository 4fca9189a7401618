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
    """Raises StoreError. The input's `cwd` follows the agent's `cd`, and the variable stays with the session."""
    project = project_of(os.environ.get("CLAUDE_PROJECT_DIR") or given.cwd)
    rows = pins_that_apply(Database(data_dir() / STORE, hurried=True), given.session, project)
    return list(dict.fromkeys(text for _, text, *_ in rows))


def pins_answer(given: HookInput) -> Answer:
    try:
        pins = pin_texts(given)
    except Exception as error:
        return Answer(troubles=(explained(error),))
    text, lines = pins_alone(pins)
    deed = f"gave the {'subagent' if given.is_subagents else 'agent'} your {counted(len(lines), 'pin')}"
    return Answer(text, deed, pins_without_room(len(pins) - len(lines)))
