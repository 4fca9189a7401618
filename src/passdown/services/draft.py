"""A session's draft, with the pins and choices stored for it."""

from dataclasses import dataclass

from passdown.focus.draft import draft, supplied
from passdown.focus.model import Choices, Draft, Pin
from passdown.focus.render import ASK, HOOK, asks_for_standing
from passdown.host.repos import project_of
from passdown.ledger.session import Session
from passdown.store.database import StoreError
from passdown.store.store import Store
from passdown.text.display import PASTE_LIMIT
from passdown.text.words import holds_words


@dataclass(frozen=True, slots=True)
class Drafted:
    """`trouble` is set when the store could not be read, so that the draft lacks its pins and choices."""

    session: Session
    project: str
    pins: tuple[Pin, ...]
    choices: Choices
    draft: Draft
    trouble: str = ""


@dataclass(frozen=True, slots=True)
class HookFocus:
    """`text` is one line, without the command. `pins` are those that neither it nor the typed focus holds."""

    text: str
    pins: tuple[str, ...]


def drafted(store: Store, session: Session) -> Drafted:
    project = project_of(session.cwd)
    pins, choices, trouble = list[Pin](), Choices(), ""
    # The choices come last, since a damaged row of them must not cost the pins.
    try:
        pins = store.pins_for(session.id, project)
        choices = store.choices(session.id, session.epoch)
    except StoreError as error:
        trouble = str(error)
    result = draft(session, pins, choices)
    return Drafted(session, project, tuple(pins), choices, result, trouble)


def hook_focus(
    store: Store, session: Session, typed: str = "", *, manual: bool = False, ask: bool = True, room: int = PASTE_LIMIT
) -> HookFocus:
    """What the hook adds to a compaction's instructions. It says "the user's" for "my".

    After a `manual` compaction the text stays in the context, so it then names no finished request.
    """
    # A store that cannot be read raises: without the ticks, this could supply just what the person took out.
    pinned, choices = store.pins_for(session.id, project_of(session.cwd)), store.choices(session.id, session.epoch)
    result = draft(session, pinned, choices, room, ask=ask, settled=manual, voice=HOOK)
    if typed:
        text = ASK if ask and not asks_for_standing(typed) else ""
    else:
        text = supplied(session, result, choices, ask=ask, room=room)
    pins = (item.text for item in result.items if item.kind == "pin" and item.ticked)
    return HookFocus(text, tuple(pin for pin in pins if not holds_words(typed or text, pin)))
