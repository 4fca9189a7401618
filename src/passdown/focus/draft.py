"""A session's draft."""

from collections.abc import Sequence
from dataclasses import replace

from passdown.focus.model import COMMAND, PASTE_LIMIT, Choices, Draft, Item, Pin
from passdown.session.model import Session
from passdown.text import one_line, shorten, utf16_length


def draft(session: Session, pins: Sequence[Pin] = (), choices: Choices | None = None, room: int = PASTE_LIMIT) -> Draft:
    choices = choices or Choices()
    items = [Item("pin", one_line(pin.text), pin.scope, pin=pin) for pin in pins]
    items += [Item("goal", shorten(said.text, 200), "your prompt", said.at) for said in session.said[:1]]
    items += [Item("task", one_line(task.text), "task list", task.at) for task in session.tasks if task.open]
    line, ranked = f"{COMMAND}In the summary, keep:", []
    for item in items:
        ticked = choices.ticks.get(item.key, item.ticked)
        included = ticked and utf16_length(longer := f"{line} {item.text}.") <= room
        line = longer if included else line
        ranked.append(replace(item, ticked=ticked, included=included))
    return Draft(choices.edited or line, line, tuple(ranked), edited=choices.edited is not None)
